//! The fields that a site generator reads from the top of a file.

use super::withheld;
use crate::pattern;

pattern!(
    BLOCK = r"(?s)\A(?:\s|<!--[^>]*-->)*(?:---|\+\+\+)[ \t]*\n(.*?)\n(?:---|\+\+\+)[ \t]*(?:\n|\z)"
);
pattern!(
    /// Its name, its value, and the lines on which a list runs on.
    FIELD = r#"(?m)^([A-Za-z_ -]+?)[ \t]*[:=][ \t]*["']?(.*?)["']?[ \t]*(?: #.*)?$((?:\n[ \t-].*)*)"#
);

/// The title that it gives, and what follows it. `None` for a draft, and whatever else it keeps from readers.
pub fn split(source: &str) -> Option<(Option<String>, &str)> {
    let Some(block) = BLOCK.captures(source) else { return Some((None, source)) };
    let mut title = None;
    for field in FIELD.captures_iter(&block[1]) {
        if withheld::by_field(&field[1], &format!("{}{}", &field[2], &field[3])) {
            return None;
        } else if field[1].eq_ignore_ascii_case("title") && !field[2].is_empty() {
            title = Some(field[2].to_owned());
        }
    }
    Some((title, &source[block[0].len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_a_title_or_withholds_the_page() {
        assert_eq!(
            split("---\ntitle: \"Set up\"\ntags:\n- staff\n---\nText"),
            Some((Some("Set up".into()), "Text"))
        );
        for withheld in
            ["---\naudience:\n  - internal\n---\n", "<!-- lint -->\n+++\nstaff-only = true\n+++\n"]
        {
            assert_eq!(split(withheld), None, "{withheld}");
        }
    }
}
