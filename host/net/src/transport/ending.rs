//! Why a connection, a query or a remote command came to nothing.

use std::{fmt, io};

use tidelock_vfs::Problem;

use super::wire::{MOST_COMMAND_BYTES, MOST_REASON_CHARS, Refusal};
use super::{ATTEMPTS, PROTOCOL, plain_text};

/// Why a connection ended or never began. Its text is plain, whatever the server sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every attempt went unanswered.
    NoAnswer,
    /// The password is wrong, or none was given.
    WrongPassword,
    /// The server tries no password from this address for now.
    TooManyGuesses {
        /// Until it does.
        seconds: u32,
    },
    /// The server has no room.
    Full,
    /// The player's key or address is banned.
    Banned,
    /// The server speaks another protocol.
    Version {
        /// Its number; ours is [`PROTOCOL`].
        theirs: u16,
    },
    /// The same identity connected again.
    Replaced,
    /// The server sent the player away, for this reason.
    Dismissed(String),
    /// The server ended in good order, for this reason.
    Closed(String),
    /// The server fell silent.
    TimedOut,
    /// One side broke the protocol.
    Broken(String),
    /// This machine cannot reach the network.
    Socket(String),
    /// The server's remote console is off.
    NoConsole,
    /// A remote command does not fit a packet.
    CommandTooLong,
    /// A remote command was sent, and may have run.
    CommandUnanswered,
}

impl Ending {
    /// The cause, and what to do.
    pub fn problem(&self) -> Problem {
        let help = match self {
            Self::NoAnswer => "check the address, that the server is running and listens beyond its own machine \
                (--bind), and that no firewall blocks its UDP port"
                .to_owned(),
            Self::WrongPassword => "ask whoever runs the server for the password".to_owned(),
            Self::TooManyGuesses { seconds } => format!("try again in {seconds} s"),
            Self::Full => "try again when somebody has left".to_owned(),
            Self::Banned => "only whoever runs the server can lift a ban".to_owned(),
            Self::Version { theirs } if *theirs > PROTOCOL => "update Tidelock".to_owned(),
            Self::Version { .. } => "ask whoever runs the server to update it".to_owned(),
            Self::Replaced => "give each player an identity file of their own, with --identity".to_owned(),
            Self::Dismissed(_) | Self::Closed(_) => return Problem::error(self.to_string()),
            Self::TimedOut | Self::Socket(_) => "check your connection, and try again".to_owned(),
            Self::Broken(_) => "check that both sides run the same version of Tidelock".to_owned(),
            Self::NoConsole => "set `rcon_password` on the server".to_owned(),
            Self::CommandTooLong => "send it as several commands".to_owned(),
            Self::CommandUnanswered => "it may have run: check before you send it again".to_owned(),
        };
        Problem::error(self.to_string()).help(help)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAnswer => write!(f, "the server did not answer, in {ATTEMPTS} attempts"),
            Self::WrongPassword => f.write_str("the password is wrong or missing"),
            Self::TooManyGuesses { .. } => f.write_str("the server has heard too many wrong passwords"),
            Self::Full => f.write_str("the server is full"),
            Self::Banned => f.write_str("you are banned from this server"),
            Self::Version { theirs } => {
                write!(f, "the server runs another version: it speaks protocol {theirs}, and this program {PROTOCOL}")
            }
            Self::Replaced => f.write_str("you have joined this server again from elsewhere"),
            Self::Dismissed(reason) if reason.is_empty() => f.write_str("the server ended the connection"),
            Self::Dismissed(reason) => write!(f, "the server ended the connection: {reason}"),
            Self::Closed(reason) if reason.is_empty() => f.write_str("the server has closed"),
            Self::Closed(reason) => write!(f, "the server has closed: {reason}"),
            Self::TimedOut => f.write_str("the connection timed out: the server stopped answering"),
            Self::Broken(how) => write!(f, "the connection broke: {how}"),
            Self::Socket(error) => write!(f, "cannot reach the network: {error}"),
            Self::NoConsole => f.write_str("the server's remote console is off"),
            Self::CommandTooLong => write!(f, "a remote command may have at most {MOST_COMMAND_BYTES} bytes"),
            Self::CommandUnanswered => f.write_str("the command was sent, but no answer came"),
        }
    }
}

impl std::error::Error for Ending {}

impl From<io::Error> for Ending {
    fn from(error: io::Error) -> Self {
        Self::Socket(error.to_string())
    }
}

impl From<Refusal> for Ending {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::WrongPassword => Self::WrongPassword,
            Refusal::TooManyGuesses { seconds } => Self::TooManyGuesses { seconds },
            Refusal::NoConsole => Self::NoConsole,
            Refusal::Unproven => Self::Broken("the server did not accept the proof of identity".to_owned()),
            Refusal::Full => Self::Full,
            Refusal::Banned => Self::Banned,
            Refusal::Replaced => Self::Replaced,
            Refusal::Dismissed(reason) => Self::Dismissed(plain_text(&reason, MOST_REASON_CHARS)),
            Refusal::Closed(reason) => Self::Closed(plain_text(&reason, MOST_REASON_CHARS)),
        }
    }
}
