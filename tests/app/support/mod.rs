pub mod api;
pub mod browser;
#[macro_use]
pub mod chat;
#[macro_use]
pub mod model;
pub mod cluster;
mod model_rules;
pub mod model_wire;
pub mod server;
pub mod services;
pub mod shop;
pub mod simcord;
pub mod slack;
mod slack_api;

use std::{
    process::Child,
    time::{Duration, Instant},
};

pub use server::{Database, Server, Setup};

/// The sample shop's keyword search answers this, asks about that, and does not know the last.
pub const CLEAR: &str = "How do I reset my password?";
pub const VAGUE: &str = "I want a refund";
pub const UNKNOWN: &str = "Zebras yodel quickly";

const PATIENCE: Duration = Duration::from_secs(30);

/// Makes two tests of each `async fn name(database: Database)`.
macro_rules! on_both_databases {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn sqlite() {
                super::$name($crate::support::Database::Sqlite).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL at BATON_TEST_POSTGRES"]
            async fn postgres() {
                super::$name($crate::support::Database::Postgres).await;
            }
        }
    )*};
}

/// Asks until the answer is `Some`.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check().await {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

/// A child process that is killed when the test ends, however it ends.
pub struct Process(pub Child);

impl Process {
    pub fn kill(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    pub fn signal(&self, name: &str) {
        assert!(
            std::process::Command::new("kill")
                .args(["-s", name, &self.0.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Reads its output up to the first line that has `marker`, and discards all that follows.
    pub fn read_until(&mut self, marker: &str) -> String {
        use std::io::BufRead;
        let mut output = std::io::BufReader::new(self.0.stdout.take().unwrap());
        let mut read = String::new();
        while !read.contains(marker) {
            assert!(output.read_line(&mut read).unwrap() > 0, "it stopped after printing {read:?}");
        }
        std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
        read
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Serves on a free port and a thread of its own, so that a test may block. Returns its address.
pub fn serve(router: axum::Router) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let router = router.layer(axum::extract::DefaultBodyLimit::max(32 << 20));
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        })
    });
    url
}

pub fn needed(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}; see docs/development.md"))
}
