//! The real binary, on a free port, with a database of its own.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    process::{Command, Output, Stdio},
    sync::Arc,
};

use baton::store::{Older, Store};
use reqwest::Method;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use super::{
    Process,
    api::{Api, Response, text},
    chat::browse,
    needed,
};

pub const TOKEN: &str = "test-token";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Database {
    Sqlite,
    Postgres,
}

/// The address of a new, empty schema.
pub async fn fresh_postgres() -> String {
    let (url, schema) =
        (needed("BATON_TEST_POSTGRES"), format!("test_{}", uuid::Uuid::new_v4().simple()));
    let mut admin = PgConnection::connect(&url).await.unwrap();
    sqlx::query(AssertSqlSafe(format!("CREATE SCHEMA {schema}")))
        .execute(&mut admin)
        .await
        .unwrap();
    let mut url: url::Url = url.parse().unwrap();
    url.query_pairs_mut().append_pair("options", &format!("-c search_path={schema}"));
    url.into()
}

/// Settings and data, which outlive any one process.
#[derive(Clone)]
pub struct Setup {
    folder: Arc<TempDir>,
    variables: BTreeMap<String, String>,
}

impl Setup {
    pub async fn new(database: Database) -> Self {
        let setup =
            Self { folder: Arc::new(tempfile::tempdir().unwrap()), variables: BTreeMap::new() }
                .set("BATON_LISTEN", "127.0.0.1:0")
                .set("BATON_API_TOKEN", TOKEN)
                .set("BATON_KNOWLEDGE__SEARCH", "keyword")
                .set("BATON_LOG", "error");
        match database {
            Database::Sqlite => setup,
            Database::Postgres => setup.set("BATON_DATABASE_URL", fresh_postgres().await),
        }
    }

    pub fn set(mut self, name: &str, value: impl ToString) -> Self {
        self.variables.insert(name.to_owned(), value.to_string());
        self
    }

    pub fn in_another_folder(&self) -> Self {
        Self { folder: Arc::new(tempfile::tempdir().unwrap()), ..self.clone() }
    }

    pub fn with_file(self, toml: &str) -> Self {
        std::fs::write(self.path("baton.toml"), toml).unwrap();
        self.set("BATON_CONFIG", "baton.toml")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The database that a server with these settings uses.
    pub async fn store(&self) -> Store {
        std::fs::create_dir_all(self.path("baton-data")).unwrap();
        match self.variables.get("BATON_DATABASE_URL") {
            Some(url) => Store::postgres(url, Older::Upgrade).await.unwrap(),
            None => Store::sqlite(&self.path("baton-data/baton.db"), Older::Upgrade).await.unwrap(),
        }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("BATON_")) {
            command.env_remove(name);
        }
        command.current_dir(self.folder.path()).envs(&self.variables);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(env!("CARGO_BIN_EXE_baton")).args(arguments).output().unwrap()
    }

    /// What a command that must fail says.
    pub fn failure(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn start(&self) -> Server {
        self.start_as(self.command(env!("CARGO_BIN_EXE_baton")))
    }

    pub fn start_as(&self, mut command: Command) -> Server {
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let banner = process.read_until("Staff desk");
        let mut links = banner
            .split_once("Customer chat")
            .unwrap()
            .1
            .split_whitespace()
            .filter(|word| word.starts_with("http"));
        let url = links.next().unwrap().trim_end_matches('/').to_owned();
        let desk = links.next().unwrap().to_owned();
        Server { api: Api::new(&url), url, desk, process, setup: self.clone() }
    }
}

pub struct Server {
    pub url: String,
    /// The staff link that it printed.
    pub desk: String,
    pub api: Api,
    pub process: Process,
    pub setup: Setup,
}

impl Server {
    pub async fn start(database: Database) -> Self {
        Setup::new(database).await.start()
    }

    /// `kill -9`, then a new process on the same data.
    pub fn crash_and_restart(&mut self) {
        self.process.kill();
        *self = self.setup.start();
    }

    pub fn until_it_exits(mut self) -> std::process::ExitStatus {
        self.process.0.wait().unwrap()
    }

    /// A new session's cookie, for a manager.
    pub async fn manager(&self) -> String {
        let response = browse(Method::GET, &self.sign_in_link("Morgan"), "").send().await.unwrap();
        response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned()
    }

    pub async fn desk_get(&self, path: &str) -> Response {
        Response::of(browse(
            Method::GET,
            &format!("{}/desk{path}", self.url),
            &self.manager().await,
        ))
        .await
    }

    pub async fn desk_page(&self, path: &str) -> String {
        text(&self.desk_get(path).await.expect(200)).to_owned()
    }

    pub async fn desk_post(&self, path: &str, form: &[(&str, &str)]) -> Response {
        Response::of(
            browse(Method::POST, &format!("{}/desk{path}", self.url), &self.manager().await)
                .form(form),
        )
        .await
    }

    pub fn sign_in_link(&self, name: &str) -> String {
        let setup = self.setup.clone().set("BATON_PUBLIC_URL", &self.url);
        String::from_utf8(setup.run(&["sign-in", name, "--role", "manager"]).stdout)
            .unwrap()
            .trim()
            .to_owned()
    }
}
