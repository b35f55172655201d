//! The `baton` command.

mod check;
mod database;
mod init;
mod serve;

use std::{io::IsTerminal, path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{config, runtime::passes, ticket::Agent, web};
pub use serve::serve;

/// A support bot that answers from your documents and hands off to people without losing a fact.
///
/// With no settings it serves a sample shop on this machine only. Every setting in the file can
/// also be given as a variable, such as BATON_LISTEN or BATON_KNOWLEDGE__PATH.
#[derive(Parser)]
#[command(name = "baton", version)]
struct Arguments {
    /// A TOML file of settings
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
    /// Write a settings file to fill in: the one that --config names, or baton.toml
    Init {
        #[command(subcommand)]
        platform: Option<init::Platform>,
    },
    /// Test the settings, tokens, permissions and model, and say how to fix each fault
    Check,
    /// Print a one-time link that signs a staff member in to the desk
    SignIn {
        /// The name that customers and colleagues will see
        #[arg(default_value = web::DEFAULT_AGENT)]
        name: String,
    },
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let filter = EnvFilter::try_from_env("BATON_LOG").unwrap_or_else(|_| "warn,baton=info".into());
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    log.with_ansi(std::io::stderr().is_terminal()).with_target(false).init();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("baton: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let file = arguments.config.as_deref();
    let settings = || config::load(file, variables);
    match arguments.command.unwrap_or_default() {
        Command::Serve => serve(settings()?).await,
        Command::Init { platform } => init::init(file.unwrap_or("baton.toml".as_ref()), platform),
        Command::Check => check::check(&settings()?).await,
        Command::SignIn { name } => {
            let settings = settings()?;
            let agent = Agent::named(&name).map_err(crate::runtime::Error::from)?;
            let store = database::open_existing(&settings).await?;
            println!("{}", passes::sign_in_link(&store, &settings, &agent).await?);
            Ok(())
        }
    }
}
