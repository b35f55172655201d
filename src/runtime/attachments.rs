//! A customer's message together with the files that it brings.

use base64::{Engine, prelude::BASE64_STANDARD};
use uuid::Uuid;

use super::{Accepted, Error, Runtime};
use crate::{
    memory,
    store::Changes,
    ticket::{Attachment, Colleague, Input, Rejection, Said, TicketId},
    wording::{ENGLISH, excerpt},
};

/// In base64 this is under the 10 MB that Anthropic takes for an image.
pub const MAX_FILE_BYTES: usize = 7 << 20;
const MAX_NAME_CHARS: usize = 120;

pub struct Upload {
    pub(super) said: Said,
    /// Each kept file's id, and its content in base64.
    contents: Vec<(String, String)>,
}

impl Upload {
    /// Each file is named in the text. One without content is said not to have been kept.
    pub fn new(text: &str, files: Vec<(String, Option<Vec<u8>>)>) -> Result<Self, Rejection> {
        let (mut text, mut attachments, mut contents) = (text.to_owned(), vec![], vec![]);
        for (name, bytes) in files {
            let name = memory::mask(&excerpt(&name, MAX_NAME_CHARS));
            let label = if bytes.is_some() { name.clone() } else { ENGLISH.file_not_kept(&name) };
            text = format!("{text}\n[{label}]").trim_start().to_owned();
            let media_type =
                bytes.as_deref().and_then(media_type).unwrap_or("application/octet-stream");
            let content = bytes
                .map(|bytes| (Uuid::new_v4().simple().to_string(), BASE64_STANDARD.encode(bytes)));
            attachments.push(Attachment {
                name,
                media_type: media_type.into(),
                id: content.as_ref().map(|(id, _)| id.clone()),
            });
            contents.extend(content);
        }
        Ok(Self { said: Said { files: attachments, ..memory::hear(&text)? }, contents })
    }

    pub fn posted_at(mut self, time: jiff::Timestamp) -> Self {
        self.said.posted_at = Some(time);
        self
    }

    pub fn by_colleague(mut self, colleague: Option<Colleague>) -> Self {
        self.said.colleague = colleague;
        self
    }

    pub(super) fn store(&self, ticket: TicketId, changes: &mut Changes) {
        self.contents.iter().for_each(|(id, base64)| changes.attach(ticket, id, base64));
    }
}

fn media_type(bytes: &[u8]) -> Option<&'static str> {
    infer::get(bytes)
        .map(|kind| kind.mime_type())
        .or(str::from_utf8(bytes).ok().map(|_| "text/plain"))
}

impl From<Said> for Upload {
    fn from(said: Said) -> Self {
        Self { said, contents: vec![] }
    }
}

impl Runtime {
    pub async fn write(
        &self,
        id: TicketId,
        upload: Upload,
        key: Option<String>,
    ) -> Result<Accepted, Error> {
        let runtime = self.clone();
        self.detached(async move {
            runtime
                .submit_with(id, Input::Message(upload.said.clone()), key, &|changes| {
                    upload.store(id, changes)
                })
                .await
        })
        .await
    }

    pub async fn file(&self, id: TicketId, file: Uuid) -> anyhow::Result<Option<Vec<u8>>> {
        let data = self.store.attachment(id, &file.simple().to_string()).await?;
        Ok(data.map(|data| BASE64_STANDARD.decode(data)).transpose()?)
    }
}
