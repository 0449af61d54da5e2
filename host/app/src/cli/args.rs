//! The command line's grammar. The comments here are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::debug::DebugArgs;

/// A game host whose games are Lua mods. With no command, it does `run`.
#[derive(Debug, Parser)]
#[command(name = "tidelock", version, args_override_self = true)]
#[command(override_usage = "tidelock [run] [MOD]... [OPTIONS]\n       tidelock <COMMAND> ...")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Where mods are; may be repeated [default: ./mods if it exists, else the user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub mods_dir: Vec<PathBuf>,
    /// Where save slots are [default: ./savegames if ./mods exists, else the user's data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub saves_dir: Option<PathBuf>,
    /// Threads for physics, jobs and drawing, the main one included [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Play
    Run {
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        session: SessionArgs,
        /// Write this save on exit: a slot name, or a path ending in .save
        #[arg(long)]
        save: Option<String>,
        /// Write a replay
        #[arg(long, value_name = "FILE")]
        record: Option<PathBuf>,
        /// Let others join at this address; 0.0.0.0:7777 lets other machines in
        #[arg(long, value_name = "ADDRESS:PORT", value_parser = super::serve::address)]
        bind: Option<std::net::SocketAddr>,
    },
    /// Play on a server
    Join {
        #[command(flatten)]
        join: super::join::JoinArgs,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Run a game for others to join, with no player of its own
    Serve(super::serve::ServeArgs),
    /// Find mistakes in mods, without playing
    Check {
        #[command(flatten)]
        mods: ModArgs,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Run the tests in the tests/ folders of mods
    Test(super::test::TestArgs),
    /// Check that saving and loading change nothing in a game
    Verify {
        #[command(flatten)]
        game: GameArgs,
        #[command(flatten)]
        session: SessionArgs,
        /// Ticks between saves
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
        every: u64,
    },
    /// Find the fewest mods that still give an error or a slow tick
    Bisect(super::bisect::BisectArgs),
    /// Play what `--record` wrote, and check it against its hashes
    Replay {
        /// The replay
        file: PathBuf,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Ask a server how it is and who is on it
    Status(StatusArgs),
    /// Run a console command on a server
    Rcon(RconArgs),
    /// Write a working mod, with a test and settings for editors
    New {
        /// Its name, which gives its id; with --editor, an id or a folder
        name: String,
        /// Write only the editor's files, for a mod that exists
        #[arg(long)]
        editor: bool,
    },
    /// Check a mod, and write it as a zip that is the same every time
    Pack {
        /// An id, or a path to a folder, a zip or a .lua file
        #[arg(value_name = "MOD")]
        name: String,
        /// The zip to write [default: ID-VERSION.zip]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Show where mods and saves go, and make those folders
    Folders {
        /// Print only this one's path
        #[arg(value_name = "FOLDER")]
        only: Option<super::folders::Folder>,
    },
    /// List, install, enable and lock mods, and explain their order
    Mods {
        #[command(subcommand)]
        command: Option<ModsCommand>,
    },
    /// Look into saves, without running any mod
    Saves {
        #[command(subcommand)]
        command: Option<SavesCommand>,
    },
    /// Print a script with which a shell completes commands and options
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The options of a command that plays one game.
    pub fn session(&self) -> Option<&SessionArgs> {
        match self {
            Self::Run { session, .. }
            | Self::Join { session, .. }
            | Self::Verify { session, .. }
            | Self::Replay { session, .. } => Some(session),
            Self::Serve(args) => Some(&args.session),
            _ => None,
        }
    }

    /// Whether it plays any game at all.
    pub fn plays(&self) -> bool {
        self.session().is_some() || matches!(self, Self::Test(_) | Self::Bisect(_))
    }

    pub fn has_window(&self) -> bool {
        !matches!(self, Self::Serve(_) | Self::Verify { .. }) && self.session().is_some_and(|session| !session.headless)
    }

    pub fn debug(&self) -> Option<DebugArgs> {
        if let Self::Test(args) = self { Some(args.debug) } else { self.session().map(|session| session.debug) }
    }
}

#[derive(Debug, Default, Args)]
pub(super) struct ModArgs {
    /// Ids, or paths to folders, zips or .lua files; spaces or commas separate them
    #[arg(value_name = "MOD")]
    pub mods: Vec<String>,
    /// A file with one mod a line, a lock file, or Mod Organizer's modlist.txt
    #[arg(long, value_name = "FILE")]
    pub mod_list: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct GameArgs {
    #[command(flatten)]
    pub mods: ModArgs,
    /// The game mode to start
    #[arg(long, value_name = "NAME")]
    pub mode: Option<String>,
    /// The level to start on, in place of the mode's own
    #[arg(long, value_name = "PATH")]
    pub level: Option<String>,
    /// The seed of a new game
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Start from a save: a slot name, or a path ending in .save
    #[arg(long, value_name = "SAVE")]
    pub load: Option<String>,
    /// Feed the player's actions from a file of `TICK ACTION VALUE` lines
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct SessionArgs {
    /// No window; console commands come from standard input
    #[arg(long)]
    pub headless: bool,
    /// Play N more ticks and exit; at full speed when headless, unless on the network
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Set a console variable or a mod's setting; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Run console commands after the start; may be repeated
    #[arg(long, value_name = "CMD; CMD")]
    pub exec: Vec<String>,
    /// Write a picture on exit
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Write all sound to a file, in game time, in place of playing it
    #[arg(long, value_name = "FILE.wav")]
    pub record_sound: Option<PathBuf>,
    /// Write figures and errors on exit
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// Write a trace of phases, callbacks and threads, for Perfetto
    #[arg(long, value_name = "FILE.json")]
    pub trace: Option<PathBuf>,
    /// Exit with status 1 if any script or command failed; a line of log.error is no failure
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub debug: DebugArgs,
}

#[derive(Debug, Args)]
pub(super) struct StatusArgs {
    /// HOST, HOST:PORT or [IPV6]:PORT
    pub address: String,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(super) struct RconArgs {
    /// HOST, HOST:PORT or [IPV6]:PORT
    pub address: String,
    /// The command; its words are joined by spaces
    #[arg(value_name = "COMMAND", required = true, allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// A file whose first line is the password [default: the variable TIDELOCK_RCON_PASSWORD]
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub(super) enum ModsCommand {
    /// Show what would load, in order, and what would not
    List(ModArgs),
    /// Have mods load when none are named
    Enable {
        /// The mods
        #[arg(value_name = "ID", required = true, value_delimiter = ',')]
        ids: Vec<String>,
    },
    /// Have mods load only when they are named or needed
    Disable {
        /// The mods
        #[arg(value_name = "ID", required = true, value_delimiter = ',')]
        ids: Vec<String>,
    },
    /// Put zips or single scripts in the mods folder, in place of older copies
    Install {
        /// Zips, or .lua files
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Install an older version too, or a mod in which `check` finds errors
        #[arg(long)]
        force: bool,
    },
    /// Move mods that are zips or single scripts to .removed in their mods folder
    Remove {
        /// The mods
        #[arg(value_name = "ID", required = true, value_delimiter = ',')]
        ids: Vec<String>,
    },
    /// Pin mods by version and hash, in a file for --mod-list
    Lock {
        #[command(flatten)]
        mods: ModArgs,
        /// The file to write
        #[arg(long, value_name = "FILE", default_value = super::lock::FILE)]
        out: PathBuf,
    },
}

#[derive(Debug, Subcommand)]
pub(super) enum SavesCommand {
    /// List the slots, newest first
    List,
    /// Describe a save
    Show {
        /// A slot name, or a path ending in .save
        save: String,
        /// Show only these mods
        #[arg(value_name = "MOD", value_delimiter = ',')]
        mods: Vec<String>,
        /// Print all the state, as JSON
        #[arg(long)]
        json: bool,
    },
    /// List what differs between two saves
    Diff {
        /// A slot name, or a path ending in .save
        first: String,
        /// Another
        second: String,
        /// The most values to list
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
    /// Remove all that a save holds of some mods
    Purge {
        /// A slot name, or a path ending in .save
        save: String,
        /// The mods [default: the dormant ones]
        #[arg(value_name = "MOD", value_delimiter = ',')]
        mods: Vec<String>,
    },
}

pub(super) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// Reads the arguments, the program's name first.
pub(super) fn parse(mut arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    DebugArgs::supply_port(&mut arguments);
    let mut grammar = Cli::command();
    grammar.build();
    // The command's name goes first, even where options for all commands came before it.
    let mut place = 1;
    while let Some(option) = arguments.get(place).and_then(|it| it.to_str()?.strip_prefix("--")) {
        let (name, has_value) = option.split_once('=').map_or((option, false), |(name, _)| (name, true));
        if !grammar.get_arguments().any(|known| known.is_global_set() && known.get_long() == Some(name)) {
            break;
        }
        place += if has_value { 1 } else { 2 };
    }
    let is_known = |word: &&OsString| {
        grammar.find_subcommand(word).is_some() || ["-h", "--help", "-V", "--version"].iter().any(|flag| word == flag)
    };
    let name = if arguments.get(place).filter(is_known).is_some() { arguments.remove(place) } else { "run".into() };
    arguments.insert(arguments.len().min(1), name);

    let run = grammar.find_subcommand("run").cloned().unwrap_or_default();
    let run_help = run.help_template("Arguments of run:\n{positionals}\n\nOptions of run:\n{options}").render_help();
    let grammar =
        Cli::command().help_template("{about}\n\n{usage-heading} {usage}\n\nCommands:\n{subcommands}{after-help}");
    let grammar = super::examples::add(grammar.after_help(run_help));
    clap::FromArgMatches::from_arg_matches(&grammar.try_get_matches_from(arguments)?)
}
