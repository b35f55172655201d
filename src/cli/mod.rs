//! The `baton` command.

mod calibrate;
mod check;
mod copies;
mod database;
mod demo;
mod eval;
mod init;
mod records;
mod route;
mod serve;

use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anstream::println;
use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{
    config,
    handoff::Role,
    knowledge::{Library, Sync},
    runtime::{Curator, passes},
    store::Store,
    ticket::Agent,
    web,
};
pub use serve::serve;

const USUAL_FILE: &str = "baton.toml";
/// Who acted, in the audit log.
const ACTOR: &str = "the command line";

/// A support bot that answers from your documents and hands off to people without losing a fact.
///
/// With no settings it serves a sample shop on this machine only. Every setting in the file can
/// also be given as a variable, such as BATON_LISTEN or BATON_KNOWLEDGE__PATH.
#[derive(Parser)]
#[command(name = "baton", version)]
struct Arguments {
    /// A TOML file of settings. Without it, baton.toml in this folder, if there is one
    #[arg(long, global = true, env = "BATON_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Default, Subcommand)]
enum Command {
    /// Run everything that is configured (the default)
    #[default]
    Serve,
    /// Serve a simulated month from a throwaway database, to see the dashboard at work
    Demo,
    /// Write a settings file to fill in: the one that --config names, or baton.toml
    Init {
        #[command(subcommand)]
        platform: Option<init::Platform>,
    },
    /// Test the settings, tokens, permissions and model, and say how to fix each fault
    Check {
        /// List every entry that customers can be shown, not only the first few
        #[arg(long)]
        all: bool,
    },
    /// Learn from labelled questions, and fit the thresholds for answering and asking to them
    Calibrate {
        /// Lines of {"text", "expect"}, or a table with those columns. It replaces the last such file. Without one, the stored examples are used
        file: Option<PathBuf>,
    },
    /// Score labelled questions with the code that live tickets use
    Eval(eval::Arguments),
    /// Print a one-time link that signs a staff member in to the desk
    SignIn {
        /// The name that customers and colleagues will see
        #[arg(default_value = web::DEFAULT_AGENT)]
        name: String,
        /// agent, manager or admin. Without it they keep their role, and a new name is an agent
        #[arg(long)]
        role: Option<Role>,
    },
    /// Explain which routing rule a ticket would hit
    Route(route::Arguments),
    /// Print the dashboard's figures
    Stats(records::Stats),
    /// Print all that is stored about a customer, as JSON
    Export(records::Whom),
    /// Erase a customer's text, files and memory for good. Anonymous counts stay
    Erase(records::Whom),
    /// Write a consistent copy of the SQLite database, also while serving
    Backup {
        /// It must not exist yet
        file: PathBuf,
    },
    /// Copy the SQLite database in data_dir into the empty PostgreSQL at database_url, and verify it
    Migrate,
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let filter = EnvFilter::try_from_env("BATON_LOG").unwrap_or_else(|_| "warn,baton=info".into());
    // It would log a server's whole address, which may hold a key.
    let filter = filter.add_directive("rmcp=off".parse().expect("a literal directive is valid"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match logs_as_json() {
        true => log.json().flatten_event(true).init(),
        false => log.with_ansi(std::io::stderr().is_terminal()).with_target(false).init(),
    }
    // The clients for MCP and Redis take their cryptography from the process.
    #[expect(deprecated, reason = "ring is what serenity uses, and one is enough")]
    rustls::crypto::ring::default_provider().install_default().ok();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("baton: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn logs_as_json() -> bool {
    std::env::var("BATON_LOG_FORMAT").is_ok_and(|format| format.eq_ignore_ascii_case("json"))
}

#[tokio::main]
async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let file = arguments.config.as_deref();
    let usual = Path::new(USUAL_FILE);
    let settings = || config::load(file.or(usual.exists().then_some(usual)), variables);
    match arguments.command.unwrap_or_default() {
        Command::Serve => serve(settings()?).await,
        Command::Init { platform } => init::init(file.unwrap_or(usual), platform),
        Command::Check { all } => check::check(&settings()?, all).await,
        Command::Calibrate { file } => calibrate::calibrate(&settings()?, file.as_deref()).await,
        Command::Eval(given) => eval::eval(&settings()?, given).await,
        Command::Demo => demo::demo(settings()?).await,
        Command::Stats(given) => records::stats(settings()?, given).await,
        Command::Export(whom) => records::export(settings()?, whom).await,
        Command::Erase(whom) => records::erase(settings()?, whom).await,
        Command::Backup { file } => copies::back_up(&settings()?, &file).await,
        Command::Migrate => copies::migrate(&settings()?).await,
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Arguments::command(), "baton", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
        Command::Route(given) => route::route(&settings()?, given).await,
        Command::SignIn { name, role } => {
            let settings = settings()?;
            let agent = Agent::named(&name).map_err(crate::runtime::Error::from)?;
            let store = database::open_existing(&settings).await?;
            println!("{}", passes::sign_in_link(&store, &settings, ACTOR, &agent, role).await?);
            Ok(())
        }
    }
}

/// Synced, and with all that it has been taught.
async fn library(settings: &config::Settings, store: &Store) -> anyhow::Result<Library> {
    let library = Library::open(&settings.knowledge, Some(&settings.data_dir)).await?;
    Curator { library: &library, store, settings }.prepare(Sync::Starting).await?;
    Ok(library)
}
