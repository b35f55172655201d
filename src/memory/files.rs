//! The six commands of the memory tool, on one customer's files.
//!
//! The result strings are those in Anthropic's description of `memory_20250818`, which is what
//! the model expects to read.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{mask, path::MemoryPath};

const MAX_FILE_BYTES: usize = 64 << 10;
const MAX_TOTAL_BYTES: usize = 1 << 20;
const MAX_FILES: usize = 200;
const MAX_VIEW_CHARS: usize = 16_000;
const SNIPPET_MARGIN: usize = 2;

#[derive(Debug, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    View { path: MemoryPath, view_range: Option<(i64, i64)> },
    Create { path: MemoryPath, file_text: String },
    StrReplace { path: MemoryPath, old_str: String, new_str: Option<String> },
    Insert { path: MemoryPath, insert_line: i64, insert_text: String },
    Delete { path: MemoryPath },
    Rename { old_path: MemoryPath, new_path: MemoryPath },
}

/// A directory exists as long as a file lies under it.
#[derive(Debug, Default)]
pub struct Files {
    texts: BTreeMap<String, String>,
    touched: BTreeSet<String>,
}

type Outcome = Result<String, String>;

impl Files {
    pub fn new(stored: Vec<(String, String)>) -> Self {
        Self { texts: stored.into_iter().collect(), touched: BTreeSet::new() }
    }

    /// Paths and their sizes in bytes.
    pub fn sizes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.texts.iter().map(|(path, text)| (path.as_str(), text.len()))
    }

    /// Each path that was written, with its text, or `None` if it is gone.
    pub fn into_changes(mut self) -> Vec<(String, Option<String>)> {
        self.touched
            .into_iter()
            .map(|path| (self.texts.remove(&path), path))
            .map(|(text, path)| (path, text))
            .collect()
    }

    pub fn add_correction(&mut self, line: &str) -> Result<(), String> {
        let path = MemoryPath::try_from("/memories/corrections-by-the-customer.md".to_owned())?;
        let text = format!("{}{line}\n", self.texts.get(path.as_str()).map_or("", String::as_str));
        self.write(&path, &text).map(drop)
    }

    /// A command that fails changes nothing.
    pub fn run(&mut self, command: Command) -> Outcome {
        match command {
            Command::View { path, view_range } => self.view(&path, view_range),
            Command::Create { path, file_text } => {
                self.write(&path, &file_text)?;
                Ok(format!("File created successfully at: {path}"))
            }
            Command::StrReplace { path, old_str, new_str } => {
                self.replace(&path, &old_str, &new_str.unwrap_or_default())
            }
            Command::Insert { path, insert_line, insert_text } => {
                self.insert(&path, insert_line, &insert_text)
            }
            Command::Delete { path } => {
                for file in self.movable(&path)? {
                    self.texts.remove(&file);
                    self.touched.insert(file);
                }
                Ok(format!("Successfully deleted {path}"))
            }
            Command::Rename { old_path, new_path } => self.rename(&old_path, &new_path),
        }
    }

    fn view(&self, path: &MemoryPath, range: Option<(i64, i64)>) -> Outcome {
        let Some(text) = self.texts.get(path.as_str()) else { return self.list(path) };
        let (first, last) = range.unwrap_or((1, -1));
        let lines = text.lines().count();
        if first < 1 || first > lines.max(1) as i64 || (last != -1 && last < first) {
            return Err(format!(
                "Error: Invalid `view_range`. It should be within the lines of the file: [1, {lines}]"
            ));
        }
        let shown = numbered(text, first as usize, usize::try_from(last).unwrap_or(lines));
        Ok(format!("Here's the content of {path} with line numbers:\n{shown}"))
    }

    fn list(&self, directory: &MemoryPath) -> Outcome {
        let mut sizes = BTreeMap::from([(directory.to_string(), 0)]);
        let mut exists = directory.is_root();
        for (path, size) in self.sizes() {
            let Some(rest) = directory.remainder(path) else { continue };
            exists = true;
            let mut item = directory.to_string();
            let visible = rest
                .split('/')
                .skip(1)
                .take(2)
                .take_while(|name| !name.starts_with('.') && *name != "node_modules");
            for name in [""].into_iter().chain(visible) {
                if !name.is_empty() {
                    item = format!("{item}/{name}");
                }
                *sizes.entry(item.clone()).or_default() += size;
            }
        }
        if !exists {
            return Err(format!("{}. Please provide a valid path.", missing(directory)));
        }
        let rows: Vec<_> =
            sizes.into_iter().map(|(path, size)| format!("{}\t{path}", human_size(size))).collect();
        Ok(format!(
            "Here're the files and directories up to 2 levels deep in {directory}, excluding hidden items and node_modules:\n{}",
            capped(rows.join("\n"))
        ))
    }

    fn replace(&mut self, path: &MemoryPath, old: &str, new: &str) -> Outcome {
        let text = self.texts.get(path.as_str());
        let text =
            text.ok_or_else(|| format!("Error: {}. Please provide a valid path.", missing(path)))?;
        let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
        let found = text.match_indices(old).filter(|_| !old.is_empty()).take(20);
        let lines: Vec<_> = found.map(|(offset, _)| line_at(offset)).collect();
        let &[line] = lines.as_slice() else {
            let listed = lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            return Err(match lines.len() {
                0 => format!(
                    "No replacement was performed, old_str `{old}` did not appear verbatim in {path}."
                ),
                _ => format!(
                    "No replacement was performed. Multiple occurrences of old_str `{old}` in lines: {listed}. Please ensure it is unique"
                ),
            });
        };
        let edited = self.write(path, &text.replacen(old, new, 1))?;
        let last = line + new.matches('\n').count() + SNIPPET_MARGIN;
        Ok(format!(
            "The memory file has been edited.\n{}",
            numbered(edited, line.saturating_sub(SNIPPET_MARGIN), last)
        ))
    }

    fn insert(&mut self, path: &MemoryPath, after: i64, new: &str) -> Outcome {
        let text =
            self.texts.get(path.as_str()).ok_or_else(|| format!("Error: {}", missing(path)))?;
        let mut lines: Vec<_> = text.lines().collect();
        let Some(position) = usize::try_from(after).ok().filter(|after| *after <= lines.len())
        else {
            return Err(format!(
                "Error: Invalid `insert_line` parameter: {after}. It should be within the range of lines of the file: [0, {}]",
                lines.len()
            ));
        };
        lines.insert(position, new.strip_suffix('\n').unwrap_or(new));
        self.write(path, &(lines.join("\n") + "\n"))?;
        Ok(format!("The file {path} has been edited."))
    }

    fn rename(&mut self, old: &MemoryPath, new: &MemoryPath) -> Outcome {
        let files = self.movable(old)?;
        if new.is_root() || self.under(new).next().is_some() {
            return Err(format!("Error: The destination {new} already exists"));
        }
        self.check_parents(new)?;
        if old.remainder(new.as_str()).is_some() {
            return Err(format!("Error: {old} cannot be moved into itself"));
        }
        let target =
            |file: &String| MemoryPath::try_from(format!("{new}{}", &file[old.as_str().len()..]));
        let targets = files.iter().map(target).collect::<Result<Vec<_>, _>>()?;
        for (file, target) in files.into_iter().zip(targets) {
            let text = self.texts.remove(&file).unwrap_or_default();
            self.texts.insert(target.to_string(), text);
            self.touched.extend([file, target.to_string()]);
        }
        Ok(format!("Successfully renamed {old} to {new}"))
    }

    fn write(&mut self, path: &MemoryPath, text: &str) -> Result<&str, String> {
        let others = || self.sizes().filter(|(other, _)| *other != path.as_str());
        if path.is_root() || others().any(|(other, _)| path.remainder(other).is_some()) {
            return Err(format!("Error: {path} is a directory"));
        }
        self.check_parents(path)?;
        let text = mask(text);
        if text.len() > MAX_FILE_BYTES {
            return Err(format!("Error: A file can hold at most {}", human_size(MAX_FILE_BYTES)));
        }
        if others().map(|(_, size)| size).sum::<usize>() + text.len() > MAX_TOTAL_BYTES
            || others().count() >= MAX_FILES
        {
            let most = human_size(MAX_TOTAL_BYTES);
            return Err(format!(
                "Error: Memory is full ({most} or {MAX_FILES} files). Delete or shorten a file first"
            ));
        }
        self.touched.insert(path.to_string());
        Ok(self
            .texts
            .entry(path.to_string())
            .and_modify(|old| old.clone_from(&text))
            .or_insert(text))
    }

    fn check_parents(&self, path: &MemoryPath) -> Result<(), String> {
        let mut parents = path.as_str().match_indices('/').map(|(end, _)| &path.as_str()[..end]);
        match parents.find(|parent| self.texts.contains_key(*parent)) {
            Some(file) => Err(format!("Error: {file} is a file, not a directory")),
            None => Ok(()),
        }
    }

    fn under<'a>(&'a self, path: &'a MemoryPath) -> impl Iterator<Item = &'a String> {
        self.texts.keys().filter(|file| path.remainder(file).is_some())
    }

    /// The files that deleting or renaming `path` affects.
    fn movable(&self, path: &MemoryPath) -> Result<Vec<String>, String> {
        if path.is_root() {
            return Err(format!("Error: {path} itself cannot be deleted or renamed"));
        }
        let files: Vec<_> = self.under(path).cloned().collect();
        if files.is_empty() { Err(format!("Error: {}", missing(path))) } else { Ok(files) }
    }
}

fn missing(path: &MemoryPath) -> String {
    format!("The path {path} does not exist")
}

fn numbered(text: &str, first: usize, last: usize) -> String {
    let lines = (1..).zip(text.lines()).filter(|(number, _)| (first..=last).contains(number));
    capped(
        lines.map(|(number, line)| format!("{number:>6}\t{line}")).collect::<Vec<_>>().join("\n"),
    )
}

fn capped(mut view: String) -> String {
    if let Some((end, _)) = view.char_indices().nth(MAX_VIEW_CHARS) {
        view.replace_range(end.., "\n[Cut here. View a range or a subdirectory to read on.]");
    }
    view
}

fn human_size(bytes: usize) -> String {
    match bytes {
        ..1024 => format!("{bytes}B"),
        1024..0x10_0000 => format!("{:.1}K", bytes as f64 / 1024.0),
        _ => format!("{:.1}M", bytes as f64 / 1024.0 / 1024.0),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn run(files: &mut Files, command: Value) -> Outcome {
        files.run(serde_json::from_value(command).unwrap())
    }

    #[test]
    fn each_command_gives_its_documented_result() {
        let (a, b) = ("/memories/a.md", "/memories/notes/deep/b.md");
        let commands = [
            json!({"command": "view", "path": "/memories"}),
            json!({"command": "view", "path": a}),
            json!({"command": "create", "path": a, "file_text": "one\ntwo\none\n"}),
            json!({"command": "create", "path": b, "file_text": "x".repeat(1536)}),
            json!({"command": "create", "path": "/memories/notes", "file_text": ""}),
            json!({"command": "create", "path": "/memories/a.md/c", "file_text": ""}),
            json!({"command": "view", "path": "/memories/"}),
            json!({"command": "str_replace", "path": a, "old_str": "one", "new_str": "1"}),
            json!({"command": "str_replace", "path": a, "old_str": "six", "new_str": "6"}),
            json!({"command": "str_replace", "path": a, "old_str": "\ntwo\none"}),
            json!({"command": "insert", "path": a, "insert_line": 2, "insert_text": "late"}),
            json!({"command": "insert", "path": a, "insert_line": 0, "insert_text": "card 4111111111111111\n"}),
            json!({"command": "view", "path": a}),
            json!({"command": "view", "path": a, "view_range": [2, -1]}),
            json!({"command": "view", "path": a, "view_range": [3, 4]}),
            json!({"command": "rename", "old_path": a, "new_path": b}),
            json!({"command": "rename", "old_path": "/memories/notes", "new_path": "/memories/old"}),
            json!({"command": "delete", "path": "/memories/notes"}),
            json!({"command": "delete", "path": "/memories"}),
            json!({"command": "delete", "path": "/memories/old"}),
        ];
        let mut files = Files::default();
        let results = commands.map(|command| match run(&mut files, command) {
            Ok(text) => format!("ok: {text}"),
            Err(text) => format!("refused: {text}"),
        });
        insta::assert_snapshot!(results.join("\n"));
        let kept: Vec<_> =
            files.into_changes().into_iter().filter(|(_, text)| text.is_some()).collect();
        assert_eq!(kept, [(a.to_owned(), Some("card [card ending 1111]\none\n".to_owned()))]);
    }

    #[test]
    fn files_customers_and_reads_are_capped() {
        let mut files = Files::default();
        let mut create = |n: usize, bytes| {
            run(
                &mut files,
                json!({"command": "create", "path": format!("/memories/{n}"), "file_text": "x".repeat(bytes)}),
            )
        };
        assert!(create(0, MAX_FILE_BYTES + 1).is_err());
        assert!((0..16).all(|n| create(n, MAX_FILE_BYTES).is_ok()));
        assert!(create(16, 1).unwrap_err().contains("Memory is full"));
        assert!(create(15, 1).is_ok());
        let view = run(&mut files, json!({"command": "view", "path": "/memories/0"})).unwrap();
        assert!(view.len() < MAX_VIEW_CHARS + 200 && view.ends_with("to read on.]"));
    }
}
