//! The console: a buffer of commands that runs between ticks, and the names that they can use.

mod bind;
mod buffer;
mod commands;
mod complete;
mod lua;
mod shadows;
mod syntax;
mod values;
mod variables;

use tidelock_sim::Input;
use tidelock_vfs::Problem;

pub(crate) use self::buffer::Buffer;
use self::commands::COMMANDS;
pub(crate) use self::complete::Completions;
pub(crate) use self::shadows::shadow_warnings;
pub(crate) use self::syntax::without_secrets;
use self::syntax::{split_command, words};
pub(crate) use self::values::sort_options;
pub(crate) use self::variables::{Variable, Variables};
use crate::error::unknown;
use crate::{Error, Host};

/// More wait for the next frame, so that no script of commands can hold the game still.
const MOST_AT_ONCE: usize = 10_000;

/// The commands that do not wait for a join to be complete.
const BEFORE_ARRIVAL: [&str; 4] = ["", "leave", "quit", "status"];

impl Host {
    /// Runs the buffer until it is empty or must wait.
    pub(crate) fn run_commands(&mut self) {
        for _ in 0..MOST_AT_ONCE {
            if self.is_arriving() && !self.buffer.next_word().is_some_and(|word| BEFORE_ARRIVAL.contains(&word)) {
                return;
            }
            let Some(line) = self.buffer.next_line().filter(|_| self.is_running) else { return };
            let (name, arguments, rest) = split_command(&line, |word| self.entry(word).is_some());
            self.buffer.put_back(rest);
            if !name.is_empty() {
                // A command that fails has said why, and the next one runs all the same.
                let _ = self.voice.clone().afresh(|| self.execute(name, arguments));
                self.obey_scripts();
            }
        }
    }

    fn execute(&mut self, name: &str, arguments: &str) -> Result<(), Error> {
        if let Some(command) = COMMANDS.iter().find(|command| command.name() == name) {
            return command.run(self, arguments);
        }
        let words = words(arguments);
        match self.value_of(name) {
            Some(value) if words.is_empty() => self.voice.reply(&format!("{name} = {value}")),
            Some(_) => self.set(name, &words.join(" "))?,
            None if self.entry(name).is_some() => {
                self.refuse_unless_in_charge()?;
                self.apply(Input::Command { name: name.to_owned(), args: words });
            }
            None => return Err(self.voice.fail(self.unknown_name("command or variable", name))),
        }
        Ok(())
    }

    /// Every command, variable and setting.
    fn names(&self) -> Vec<String> {
        self.entries().into_iter().map(|entry| entry.name).collect()
    }

    fn unknown_name(&self, what: &str, name: &str) -> Problem {
        unknown(what, name, self.names().iter().map(String::as_str), "the console's `help` lists what there is")
    }

    /// Only a recording may change the game of a replay, and only the server that of a guest.
    pub(crate) fn refuse_unless_in_charge(&self) -> Result<(), Error> {
        match self.playback {
            Some(_) => Err(self.voice.fail(Problem::error("a replay can be watched, but not changed or saved"))),
            None => self.refuse_as_guest(),
        }
    }
}
