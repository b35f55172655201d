//! A path that is known to be inside `/memories`.

use std::fmt;

use serde::Deserialize;

pub const ROOT: &str = "/memories";
const MAX_BYTES: usize = 256;

/// Has no empty, `.` or `..` part, and no trailing slash.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct MemoryPath(String);

impl TryFrom<String> for MemoryPath {
    type Error = String;

    /// Refuses rather than normalises: with no `%` or `\`, no decoding can turn up a `..` later.
    fn try_from(text: String) -> Result<Self, String> {
        let path = text.strip_suffix('/').unwrap_or(&text);
        let plain = |part: &str| {
            part.contains(|c| c != '.' && c != ' ')
                && !part.contains(|c: char| c.is_control() || matches!(c, '\\' | '%'))
        };
        let inside = match path.strip_prefix(ROOT) {
            Some("") => true,
            Some(rest) => rest.strip_prefix('/').is_some_and(|rest| rest.split('/').all(plain)),
            None => false,
        };
        if inside && path.len() <= MAX_BYTES {
            return Ok(Self(path.to_owned()));
        }
        Err(format!(
            "A path must be inside {ROOT}, at most {MAX_BYTES} bytes long, and without `..`, `\\` or `%`"
        ))
    }
}

impl MemoryPath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0 == ROOT
    }

    /// What `other` adds to this path, if it is this path or lies under it.
    pub fn remainder<'a>(&self, other: &'a str) -> Option<&'a str> {
        other.strip_prefix(&self.0).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl fmt::Display for MemoryPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn refuses_every_way_out() {
        let outside = [
            "/memories/../x",
            r"/memories/..\x",
            "/memories/%2e%2e%2fx",
            "/memoriesx",
            "memories/a",
            "/",
            "/memories//a",
        ];
        for path in outside {
            assert!(MemoryPath::try_from(path.to_owned()).is_err(), "{path}");
        }
        assert_eq!(
            MemoryPath::try_from("/memories/a b/é..md/".to_owned()).unwrap().as_str(),
            "/memories/a b/é..md"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn an_accepted_path_stays_inside_however_it_is_read(text in r"/memories(/|/a|\.\.|\.|\\|%2e|%2f|%25|x|\x00){0,6}") {
            if let Ok(path) = MemoryPath::try_from(text) {
                let decoded = percent_encoding::percent_decode_str(path.as_str()).decode_utf8_lossy().replace('\\', "/");
                let decoded = Path::new(&decoded);
                prop_assert!(decoded.starts_with(ROOT));
                prop_assert!(decoded.components().all(|part| part != Component::ParentDir));
            }
        }
    }
}
