//! Remembers what each keyed input led to, so that a repeat gets the same result and does nothing.

use serde::{Deserialize, Serialize};

use super::{Changes, Store, sql::sql};
use crate::ticket::{Rejection, Seq, TicketId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub ticket: TicketId,
    /// Where the input stands in the ticket's log.
    pub seq: Result<Seq, Rejection>,
}

impl Changes {
    pub fn keep_receipt(&mut self, key: &str, receipt: &Receipt) -> anyhow::Result<()> {
        let insert = sql!(
            "INSERT INTO receipts (key, ticket, result) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            key,
            receipt.ticket,
            serde_json::to_string(receipt)?,
        );
        self.0.push(insert.guarding());
        Ok(())
    }
}

impl Store {
    pub async fn receipt(&self, key: &str) -> anyhow::Result<Option<Receipt>> {
        let row = self
            .first::<(String,)>(sql!("SELECT result FROM receipts WHERE key = $1", key))
            .await?;
        Ok(row.map(|(result,)| serde_json::from_str(&result)).transpose()?)
    }
}
