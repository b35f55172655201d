//! What each platform's text format must provide, and how long text is split.

use text_splitter::{ChunkConfig, ChunkSizer, TextSplitter};
use url::Url;

use crate::{ticket::Platform, wording::web_address};

const FENCE: &str = "```";

pub trait Markup {
    const PLATFORM: Platform;
    /// The longest text of one message, and of a card's body.
    const MESSAGE_LIMIT: usize;
    const CARD_LIMIT: usize;
    const BOLD: &str;
    const ITALIC: &str;
    const STRIKE: &str;

    /// Plain text, so that it is shown as it was typed.
    fn escape(text: &str) -> String;
    fn code(code: &str) -> String;
    fn code_block(code: &str) -> String;
    /// `label` is escaped already.
    fn link_to(label: &str, url: &Url) -> String;

    fn bold(text: &str) -> String {
        format!("{0}{1}{0}", Self::BOLD, Self::escape(text.trim()))
    }

    /// Only web addresses are linked.
    fn link(label: &str, url: Option<&str>) -> String {
        let label = Self::escape(label);
        url.and_then(web_address).map(|url| Self::link_to(&label, &url)).unwrap_or(label)
    }
}

/// Both platforms write it the same way. Slack pings whoever it names, if they can read the post.
pub fn mention(user: &str) -> String {
    format!("<@{user}>")
}

pub struct Utf16;

impl ChunkSizer for Utf16 {
    fn size(&self, chunk: &str) -> usize {
        chunk.encode_utf16().count()
    }
}

/// Splits at the largest breaks that it can. A code block that is cut is closed, and opened again.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    let room = limit - 2 * (FENCE.len() + 1);
    let splitter = TextSplitter::new(ChunkConfig::new(room).with_sizer(Utf16).with_trim(false));
    let mut in_code = false;
    let fenced = |chunk: &str| {
        let opening = if in_code { "```\n" } else { "" };
        in_code ^= chunk.matches(FENCE).count() % 2 == 1;
        format!("{opening}{}{}", chunk.trim_matches('\n'), if in_code { "\n```" } else { "" })
    };
    splitter.chunks(text).filter(|chunk| !chunk.trim().is_empty()).map(fenced).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_cut_code_block_stays_code_and_keeps_its_indent() {
        let parts = split("Run:\n```\nfirst line\n  second line\n```", 30);
        assert_eq!(parts, ["Run:\n```\nfirst line\n```", "```\n  second line\n```"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn splitting_loses_nothing(text in r"([a-z😀]{1,80}[ .\n]{0,2}|\n```\n){0,40}") {
            let parts = split(&text, 100);
            prop_assert!(parts.iter().all(|part| Utf16.size(part) <= 100 && part.matches(FENCE).count() % 2 == 0));
            let visible = |text: &str| text.replace(FENCE, "").split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&parts.concat()), visible(&text));
        }
    }
}
