//! How far each chat channel has been read.

use super::{Store, sql::sql};
use crate::ticket::Platform;

impl Store {
    pub async fn bookmark(
        &self,
        platform: Platform,
        channel: &str,
    ) -> anyhow::Result<Option<String>> {
        let query = sql!(
            "SELECT message FROM bookmarks WHERE platform = $1 AND channel = $2",
            platform.to_string(),
            channel,
        );
        self.value(query).await
    }

    /// It never moves back, or what was erased since would be read again.
    pub async fn set_bookmark(
        &self,
        platform: Platform,
        channel: &str,
        message: &str,
    ) -> anyhow::Result<()> {
        let upsert = sql!(
            "INSERT INTO bookmarks (platform, channel, message) VALUES ($1, $2, $3)
             ON CONFLICT (platform, channel) DO UPDATE SET message = $3
             WHERE CAST($3 AS NUMERIC) > CAST(bookmarks.message AS NUMERIC)",
            platform.to_string(),
            channel,
            message,
        );
        self.write(upsert).await.map(drop)
    }
}
