//! What the model has cost today, for the spending limits.

use jiff::civil::Date;

use super::{Changes, Store, sql::sql};
use crate::ticket::Customer;

pub struct Spent {
    pub by_customer: i64,
    pub by_all: i64,
}

impl Changes {
    pub fn add_spending(&mut self, day: Date, customer: &Customer, micros: i64) {
        self.0.push(sql!(
            "INSERT INTO spending (day, customer, micros) VALUES ($1, $2, $3), ($1, '', $3)
             ON CONFLICT (day, customer) DO UPDATE SET micros = spending.micros + $3",
            day.to_string(),
            customer.to_string(),
            micros,
        ));
    }

    pub fn forget_spending(&mut self, customer: &Customer) {
        self.0.push(sql!("DELETE FROM spending WHERE customer = $1", customer.to_string()));
    }
}

impl Store {
    pub async fn spent_on(&self, day: Date, customer: &Customer) -> anyhow::Result<Spent> {
        let query = sql!(
            "SELECT customer, micros FROM spending WHERE day = $1 AND customer IN ($2, '')",
            day.to_string(),
            customer.to_string(),
        );
        let rows: Vec<(String, i64)> = self.all(query).await?;
        let total = |of_all| {
            rows.iter().find(|(customer, _)| customer.is_empty() == of_all).map_or(0, |row| row.1)
        };
        Ok(Spent { by_customer: total(false), by_all: total(true) })
    }

    pub async fn drop_spending_before(&self, day: Date) -> anyhow::Result<()> {
        self.write(sql!("DELETE FROM spending WHERE day < $1", day.to_string())).await.map(drop)
    }
}
