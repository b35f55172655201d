//! Fits text to Discord: escapes what is not meant as Markdown, and splits what is too long.

use linkify::{LinkFinder, LinkKind};
use text_splitter::{ChunkConfig, ChunkSizer, MarkdownSplitter};

/// <https://discord.com/developers/docs/resources/message#create-message>
pub const CONTENT_LIMIT: usize = 2000;

/// Plain text that Discord shows as it was typed. Links are left whole, so that they still work.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
        let is_link = span.kind().is_some();
        for c in span.as_str().chars() {
            let starts_a_line = escaped.is_empty() || escaped.ends_with('\n');
            let special = "[]<>`|*".contains(c)
                || !is_link && ("\\_~".contains(c) || starts_a_line && "#-".contains(c));
            if special {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}

/// A link whose label is plain text. Only web addresses are linked.
pub fn link(label: &str, url: Option<&str>) -> String {
    match url.and_then(crate::wording::web_address) {
        Some(url) => format!("[{}](<{url}>)", escape(label)),
        None => escape(label),
    }
}

struct Utf16;

impl ChunkSizer for Utf16 {
    fn size(&self, chunk: &str) -> usize {
        chunk.encode_utf16().count()
    }
}

pub fn split(markdown: &str) -> Vec<String> {
    let splitter = MarkdownSplitter::new(ChunkConfig::new(CONTENT_LIMIT).with_sizer(Utf16));
    splitter.chunks(markdown).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn markup_and_mentions_stay_text() {
        let typed = "# <@&1> **a_b** [x](https://example.com/a_b)";
        assert_eq!(escape(typed), r"\# \<@&1\> \*\*a\_b\*\* \[x\](https://example.com/a_b)");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn splitting_loses_nothing(text in r"([a-z😀]{1,300}[ .\n]{0,2}){0,40}") {
            let parts = split(&text);
            prop_assert!(parts.iter().all(|part| (1..=CONTENT_LIMIT).contains(&Utf16.size(part))));
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&parts.concat()), visible(&text));
        }
    }
}
