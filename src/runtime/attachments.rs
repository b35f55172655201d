//! Files that customers send.

use base64::{Engine, prelude::BASE64_STANDARD};
use uuid::Uuid;

use super::{Accepted, Error, Runtime};
use crate::{
    memory,
    store::Changes,
    ticket::{Attachment, Input, Rejection, Said, TicketId},
    wording::excerpt,
};

/// In base64 this is under the 10 MB that Anthropic takes for an image.
pub const MAX_FILE_BYTES: usize = 7 << 20;
const MAX_NAME_CHARS: usize = 120;

impl Runtime {
    /// One message from the customer: the file, and any words that go with it.
    pub async fn send_file(
        &self,
        id: TicketId,
        name: &str,
        bytes: &[u8],
        text: &str,
        key: Option<String>,
    ) -> Result<Accepted, Error> {
        if bytes.is_empty() {
            return Err(Rejection::EmptyText.into());
        }
        let name = memory::mask(&excerpt(name, MAX_NAME_CHARS));
        let (file_id, data) = (Uuid::new_v4().simple().to_string(), BASE64_STANDARD.encode(bytes));
        let media_type =
            infer::get(bytes).map_or("application/octet-stream", |kind| kind.mime_type());
        let said = memory::hear(format!("{text}\n[{name}]").trim())?;
        let files =
            vec![Attachment { name, media_type: media_type.into(), id: Some(file_id.clone()) }];
        let runtime = self.clone();
        self.detached(async move {
            let alongside = |changes: &mut Changes| changes.attach(id, &file_id, &data);
            runtime.submit_with(id, Input::Message(Said { files, ..said }), key, &alongside).await
        })
        .await
    }

    pub async fn file(&self, id: TicketId, file: Uuid) -> anyhow::Result<Option<Vec<u8>>> {
        let data = self.store.attachment(id, &file.simple().to_string()).await?;
        Ok(data.map(|data| BASE64_STANDARD.decode(data)).transpose()?)
    }
}
