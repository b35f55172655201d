//! MDX as Markdown.

use regex::Captures;

use crate::pattern;

pattern!(
    JSX = r#"(?msx) (?<code> ^[\ \t]*```.*?^[\ \t]*``` | `[^`\n]+` )
        | ^ (?: import\s+(?:[{*'"]|\w+,|\w+\s+from\s+['"]) | export\s+(?:const|let|default|function|async|[{*]) ) .*? (?:\n\n|\z)
        | \{/\*.*?\*/\} | ^:::[^\n]*
        | (?<tag> [\ \t]* </?[A-Z] (?:"[^"]*"|\{[^}]*\}|[^<>])* > )
        | ^[\ \t]+ (?<indented> \p{L} )"#
);
pattern!(TITLE = r#"\s(?:title|label)="([^"\n]+)""#);

/// Imports, comments and components' tags go. What is between the tags stays, under the component's title.
pub fn as_markdown(source: &str) -> String {
    let kept =
        |found: &Captures| match found.name("tag").and_then(|tag| TITLE.captures(tag.as_str())) {
            Some(title) => format!("\n\n### {}\n\n", &title[1]),
            // In MDX, an indent makes no code block.
            None => found
                .name("code")
                .or(found.name("indented"))
                .map_or("", |kept| kept.as_str())
                .to_owned(),
        };
    JSX.replace_all(source, kept).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_words_its_titles_and_its_code_stay() {
        for (mdx, markdown) in [
            (
                "import Tabs from 'x'\n\n<Note kind={a > b}>Run `<App>`.</Note>{/* internal */}",
                "Run `<App>`.",
            ),
            ("Choose to\nexport them as GPX.", "Choose to\nexport them as GPX."),
            (
                "<Accordion title=\"Is it free?\">\n    Yes.\n</Accordion>",
                "### Is it free?\n\n\nYes.",
            ),
        ] {
            assert_eq!(as_markdown(mdx).trim(), markdown);
        }
    }
}
