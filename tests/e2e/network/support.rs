//! Servers and clients as real processes, on loopback.

use std::ops::{Deref, DerefMut};
use std::process::Command;

use super::relay::{Relay, Weather};
use crate::support::{Live, PATIENT, Run, Sandbox};

/// Several processes share the machine.
const THREADS: &str = "--threads 2";

/// A server on a port that the system chose. It is also its [`Live`] process.
pub struct Server {
    live: Live,
    /// Such as `127.0.0.1:40123`.
    pub address: String,
}

impl Server {
    /// Runs `tidelock serve LINE`, and waits until it listens.
    #[track_caller]
    pub fn start(sandbox: &Sandbox, line: &str) -> Self {
        Self::of(Self::command(sandbox, "serve", line))
    }

    /// The same for a headless game with a player of its own.
    #[track_caller]
    pub fn listen(sandbox: &Sandbox, line: &str) -> Self {
        Self::of(Self::command(sandbox, "run --headless", line))
    }

    /// The command for [`Self::of`], to which a test can add.
    pub fn command(sandbox: &Sandbox, verb: &str, line: &str) -> Command {
        sandbox.command(&format!("{verb} --bind 127.0.0.1:0 {PATIENT} {THREADS} {line}"))
    }

    /// Runs a command, and waits until it listens.
    #[track_caller]
    pub fn of(command: Command) -> Self {
        let mut live = Live::start(command);
        Self { address: live.says("listening on "), live }
    }

    /// A way to it that delays, reorders and loses packets, and the address at which that begins.
    pub fn bad_link(&self, seed: u64) -> (Relay, String) {
        let relay = Relay::start(self.address.parse().unwrap(), Weather::bad(seed));
        let address = relay.address().to_string();
        (relay, address)
    }

    /// Has someone join, and waits until the server has let them into the game.
    #[track_caller]
    pub fn admit(&mut self, guest: &Guest, line: &str) -> Live {
        let live = guest.join(&self.address, line);
        self.says(&format!("{} joined as ", guest.name));
        live
    }

    /// The value of a Lua expression in the game, as `print` shows it. It may not hold a line end.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> String {
        self.send(&format!("lua print('=>' .. tostring({expression}))"));
        self.prints("=>")
    }

    /// Waits until a Lua expression is true in the game, which must not be paused.
    #[track_caller]
    pub fn until(&mut self, condition: &str) {
        self.send(&format!("lua while not ({condition}) do task.wait(0) end print('it came true')"));
        self.prints("it came true");
    }

    /// Types `quit`, and insists on a clean exit.
    #[track_caller]
    pub fn quit(self) -> Run {
        self.live.quit()
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn finish(self) -> Run {
        self.live.finish()
    }
}

impl Deref for Server {
    type Target = Live;

    fn deref(&self) -> &Live {
        &self.live
    }
}

impl DerefMut for Server {
    fn deref_mut(&mut self) -> &mut Live {
        &mut self.live
    }
}

/// A player's machine, with no mods. It has the same identity each time that it joins.
pub struct Guest {
    pub name: String,
    pub home: Sandbox,
}

impl Guest {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), home: Sandbox::new(&[]) }
    }

    /// Starts `tidelock join ADDRESS --headless LINE`.
    pub fn join(&self, address: &str, line: &str) -> Live {
        self.home.spawn(&format!("join {address} --headless --name '{}' {PATIENT} {THREADS} {line}", self.name))
    }
}
