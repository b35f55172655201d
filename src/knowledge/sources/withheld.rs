//! The ways in which a team says that something is not for customers.

const WORDS: [&str; 11] = [
    "draft",
    "drafts",
    "hidden",
    "private",
    "internal",
    "unlisted",
    "unpublished",
    "archived",
    "confidential",
    "noindex",
    "staff",
];

fn words(text: &str) -> Vec<String> {
    text.to_lowercase()
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// For a field of front matter, or a table's cell.
pub fn by_field(name: &str, value: &str) -> bool {
    let (name, value) = (name.to_lowercase(), words(value));
    let says = |any: &[&str]| value.iter().any(|word| any.contains(&word.as_str()));
    match name.as_str() {
        "status" | "state" | "visibility" | "audience" | "access" => says(&WORDS) || says(&["not"]),
        "published" | "publish" | "public" | "visible" => says(&["false", "no", "n", "0"]),
        flag => WORDS.contains(&flag) && says(&["true", "yes", "y", "x", "1"]),
    }
}

fn is_draft(word: &str) -> bool {
    WORDS[..2].contains(&word)
}

/// As in `_drafts/a.md` and `b.draft.md`.
pub fn by_path(path: &str) -> bool {
    path.to_lowercase().split(['/', '.']).any(|part| is_draft(part.trim_start_matches('_')))
}

/// As in `Pricing (draft).md`, but also `Bank drafts.md`, so it must not go unsaid.
pub fn perhaps_by_path(path: &str) -> bool {
    words(path).iter().any(|word| is_draft(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_withholds_however_it_is_put() {
        let withheld = [
            ("Status", "Internal only"),
            ("visibility", "private"),
            ("Internal", "TRUE"),
            ("published", "no"),
            ("status", "Not published"),
        ];
        let shown = [
            ("status", "Published"),
            ("draft", "false"),
            ("title", "Internal transfers"),
            ("public", ""),
        ];
        assert_eq!(withheld.map(|(name, value)| by_field(name, value)), [true; 5]);
        assert_eq!(shown.map(|(name, value)| by_field(name, value)), [false; 4]);
    }
}
