use super::Runtime;
use crate::{
    html::{Audience, Transcript},
    ticket::Ticket,
};

/// In base64. With the text, this stays under the 10 MiB that Discord takes.
const ROOM_FOR_FILES: usize = 8 << 20;

impl Runtime {
    /// It holds the files while they fit, and says of the others that it does not.
    pub async fn transcript(
        &self,
        ticket: &Ticket,
        audience: Audience,
    ) -> anyhow::Result<Transcript> {
        let mut bubbles = audience.bubbles(ticket, &self.store.log(ticket.id).await?);
        let mut room = ROOM_FOR_FILES;
        for bubble in &mut bubbles {
            for file in &bubble.message.files {
                let Some(id) = &file.id else { continue };
                let data =
                    self.store.attachment(ticket.id, id).await?.filter(|data| data.len() <= room);
                room -= data.as_ref().map_or(0, String::len);
                let address =
                    data.map(|data| format!("data:application/octet-stream;base64,{data}"));
                bubble.downloads.push((file.name.clone(), address));
            }
        }
        Ok(Transcript::new(ticket, &bubbles, &audience.wording(ticket))?)
    }
}
