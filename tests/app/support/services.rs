//! A PostgreSQL and a Redis of a test's own, which it can stop. Each listens only on a socket in its folder.

use std::{
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use super::{Process, needed};

const NOBODY: u32 = 65534;

pub struct Postgres(TempDir);

impl Postgres {
    pub fn start() -> Self {
        let postgres = Self(tempfile::tempdir().unwrap());
        if postgres.0.path().metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&postgres.0, Some(NOBODY), None).unwrap();
        }
        assert!(postgres.run(
            "initdb",
            &["--auth=trust", "--encoding=UTF8", "--username=postgres", "--no-sync"]
        ));
        postgres.crash_and_restart();
        postgres
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@localhost/postgres?host={}", self.0.path().display())
    }

    pub fn crash(&self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    pub fn crash_and_restart(&self) {
        self.crash();
        assert!(
            self.run("pg_ctl", &["start", "-o", &format!("-h '' -k {}", self.0.path().display())])
        );
    }

    /// PostgreSQL refuses to run as root.
    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let mut command = Command::new(format!("{}/{program}", needed("BATON_TEST_POSTGRES_BIN")));
        command
            .uid(self.0.path().metadata().unwrap().uid())
            .current_dir(&self.0)
            .env("PGDATA", self.0.path().join("data"));
        command
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

pub struct Redis {
    process: Option<Process>,
    folder: TempDir,
}

impl Redis {
    pub fn start() -> Self {
        let mut redis = Self { process: None, folder: tempfile::tempdir().unwrap() };
        redis.restart();
        redis
    }

    pub fn url(&self) -> String {
        format!("redis+unix://{}/socket", self.folder.path().display())
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn restart(&mut self) {
        let mut command = Command::new("redis-server");
        command
            .args(["--port", "0", "--unixsocket", "socket", "--save", ""])
            .current_dir(&self.folder)
            .stdout(Stdio::piped());
        self.process
            .insert(Process(command.spawn().expect("redis-server is on PATH")))
            .read_until("to accept connections");
    }
}
