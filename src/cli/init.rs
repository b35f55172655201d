//! `baton init`: writes a settings file to fill in, and says what to do next.

use std::{fs::OpenOptions, io::Write, path::Path};

use anstream::println;
use anyhow::Context;

use crate::channel::{discord::PERMISSIONS, slack::MANIFEST};

const EXAMPLE: &str = include_str!("../../config/baton.example.toml");

#[derive(Clone, clap::Subcommand)]
pub enum Platform {
    /// Also print the link that invites the bot
    Discord {
        /// The application's id, from Discord's developer portal
        application: u64,
    },
    /// Also print the app's manifest
    Slack,
}

pub fn init(file: &Path, platform: Option<Platform>) -> anyhow::Result<()> {
    let mut options = OpenOptions::new();
    // It is about to hold tokens.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let name = file.display();
    let mut created = options
        .write(true)
        .create_new(true)
        .open(file)
        .with_context(|| format!("could not create {name}"))?;
    created.write_all(EXAMPLE.as_bytes())?;

    let section = match platform {
        Some(Platform::Discord { application }) => {
            let scopes = "scope=bot+applications.commands";
            println!("Switch on the bot's Message Content intent, then invite it:\n");
            println!(
                "  https://discord.com/oauth2/authorize?client_id={application}&{scopes}&permissions={}\n",
                PERMISSIONS.bits()
            );
            " and [discord]"
        }
        Some(Platform::Slack) => {
            println!("{MANIFEST}");
            " and [slack]"
        }
        None => "",
    };
    println!("Wrote {name}. Fill in `path` under [knowledge]{section}, then run:\n");
    let option = if file == Path::new(super::USUAL_FILE) {
        String::new()
    } else {
        format!(" --config {name}")
    };
    println!("  baton{option} check\n  baton{option}");
    Ok(())
}
