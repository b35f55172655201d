//! The ways in which a team says that something is not for customers.

use crate::pattern;

pub const WORDS: [&str; 11] = [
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

/// "Staff only" and `is_draft` are the fields "staff" and "draft".
pub fn bare(name: &str) -> String {
    let name: String =
        name.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
    name.trim_start_matches("is").trim_end_matches("only").to_owned()
}

/// For a field of front matter, or a table's cell.
pub fn by_field(name: &str, value: &str) -> bool {
    let (name, said) = (bare(name), words(value));
    let says = |any: &[&str]| said.iter().any(|word| any.contains(&word.as_str()));
    match name.as_str() {
        "status" | "state" | "visibility" | "audience" | "access" => says(&WORDS) || says(&["not"]),
        "published" | "publish" | "public" | "visible" => says(&["false", "no", "n", "0"]),
        "robots" => by_robots(value),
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

/// Refuses `Pricing (draft).md`, but also `Bank drafts.md`, so it must not go unsaid.
pub fn doubt(path: &str) -> anyhow::Result<()> {
    anyhow::ensure!(
        !words(path).iter().any(|word| is_draft(word)),
        "its name says draft. Rename it to publish it, or move it to a folder named drafts."
    );
    Ok(())
}

pattern!(
    /// A whole part of a name, since "Internal transfers" is for customers.
    FOR_STAFF = r"(?i)(?:^|[/(\[_.]| - )(?:internal(?: use)?(?: only)?|confidential|staff only|do not (?:share|publish))(?:$|[/)\].]| - )"
);

/// For a file among those for customers.
pub fn doubt_that_it_is_public(path: &str) -> anyhow::Result<()> {
    anyhow::ensure!(
        !FOR_STAFF.is_match(path),
        "its name says that it is not for customers. Rename it to publish it, or move it to a source for staff."
    );
    Ok(())
}

pub fn by_sheet_name(name: &str) -> bool {
    WORDS.contains(&bare(name).as_str()) || FOR_STAFF.is_match(name)
}

/// For a page's `robots` tag or header.
pub fn by_robots(rules: &str) -> bool {
    words(rules).iter().any(|rule| rule == "noindex")
        || rules.split(',').any(|rule| rule.trim().eq_ignore_ascii_case("none"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_can_say_that_a_file_is_for_staff() {
        let for_staff = [
            "INTERNAL - do not share.md",
            "internal/a.md",
            "Refunds (staff only).pdf",
            "faq_confidential.csv",
        ];
        let public = ["Internal transfers.md", "international.md", "staff.html"];
        assert_eq!(for_staff.map(|path| doubt_that_it_is_public(path).is_err()), [true; 4]);
        assert_eq!(public.map(|path| doubt_that_it_is_public(path).is_ok()), [true; 3]);
    }

    #[test]
    fn a_field_withholds_however_it_is_put() {
        let withheld = [
            ("Status", "Internal only"),
            ("visibility", "private"),
            ("Internal", "TRUE"),
            ("published", "no"),
            ("status", "Not published"),
            ("staff_only", "true"),
            ("isDraft", "yes"),
            ("robots", "noindex, nofollow"),
        ];
        let shown = [
            ("status", "Published"),
            ("draft", "false"),
            ("title", "Internal transfers"),
            ("public", ""),
        ];
        assert_eq!(withheld.map(|(name, value)| by_field(name, value)), [true; 8]);
        assert_eq!(shown.map(|(name, value)| by_field(name, value)), [false; 4]);
    }
}
