//! A statement as plain data, so that it can run on either database, or be run again.

use jiff::Timestamp;
use sqlx::{
    Arguments, Database, Encode, FromRow, PgConnection, SqliteConnection, Type, postgres::PgRow,
    sqlite::SqliteRow,
};

use super::{Changes, Commit};
use crate::ticket::TicketId;

pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T> Row for T where T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{}

/// Builds a [`Statement`] from SQL with `$1`, `$2`, … and a value for each.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::store::sql::Statement::new($text, vec![$($value.into()),*])
    };
}
pub(super) use sql;

pub struct Statement {
    text: &'static str,
    values: Vec<Value>,
    guards: bool,
}

#[derive(PartialEq)]
pub enum Value {
    Int(Option<i64>),
    Text(Option<String>),
}

/// The one place where the two drivers' types are told apart.
pub trait Connection: Send {
    fn execute(&mut self, statement: &Statement) -> impl Future<Output = sqlx::Result<u64>> + Send;
    fn rows<T: Row>(
        &mut self,
        statement: &Statement,
    ) -> impl Future<Output = sqlx::Result<Vec<T>>> + Send;
}

macro_rules! impl_connection {
    ($($connection:ty),*) => {$(
        impl Connection for $connection {
            async fn execute(&mut self, statement: &Statement) -> sqlx::Result<u64> {
                let query = sqlx::query_with(statement.text, statement.arguments::<Db<Self>>()?);
                Ok(query.execute(self).await?.rows_affected())
            }

            async fn rows<T: Row>(&mut self, statement: &Statement) -> sqlx::Result<Vec<T>> {
                let arguments = statement.arguments::<Db<Self>>()?;
                sqlx::query_as_with(statement.text, arguments).fetch_all(self).await
            }
        }
    )*};
}
impl_connection!(SqliteConnection, PgConnection);

type Db<C> = <C as sqlx::Connection>::Database;

impl Statement {
    pub fn new(text: &'static str, values: Vec<Value>) -> Self {
        Self { text, values, guards: false }
    }

    /// Makes the whole commit a conflict unless this statement changes a row.
    pub fn guarding(self) -> Self {
        Self { guards: true, ..self }
    }

    pub async fn fetch<T: Row>(&self, connection: &mut impl Connection) -> sqlx::Result<Vec<T>> {
        connection.rows(self).await
    }

    fn arguments<'a, D: Database>(&'a self) -> sqlx::Result<D::Arguments>
    where
        Option<i64>: Encode<'a, D> + Type<D>,
        Option<&'a str>: Encode<'a, D> + Type<D>,
    {
        let mut arguments = D::Arguments::default();
        for value in &self.values {
            match value {
                Value::Int(number) => arguments.add(*number),
                Value::Text(text) => arguments.add(text.as_deref()),
            }
            .map_err(sqlx::Error::Encode)?;
        }
        Ok(arguments)
    }
}

impl Changes {
    /// Runs the statements in an open transaction, which must be rolled back on a conflict.
    pub(super) async fn apply(&self, connection: &mut impl Connection) -> sqlx::Result<Commit> {
        for statement in &self.0 {
            if connection.execute(statement).await? == 0 && statement.guards {
                return Ok(Commit::Conflict);
            }
        }
        Ok(Commit::Done)
    }
}

/// PostgreSQL cannot store a NUL in text. In JSON, which holds all messages, it is escaped and kept.
fn storable(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "") } else { text }
}

macro_rules! values {
    ($($source:ty => $variant:ident($convert:expr),)*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$source>> for Value {
            fn from(value: Option<$source>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}
values! {
    i64 => Int(i64::from),
    Timestamp => Int(Timestamp::as_millisecond),
    String => Text(storable),
    &str => Text(|text| storable(text.into())),
    TicketId => Text(|id| id.to_string()),
}
