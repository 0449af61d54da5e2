//! The remote console.

use std::net::SocketAddr;

use tidelock_api::Output;
use tidelock_net::transport::{CommandAnswer, plain_text};
use tidelock_vfs::Problem;

use crate::Host;
use crate::console::{Buffer, without_secrets};

const LONGEST_LOGGED: usize = 1024;

impl Host {
    /// Runs commands at once, whatever the local console waits for, and returns all that they said and printed.
    pub(super) fn run_remotely(&mut self, address: SocketAddr, line: &str) -> CommandAnswer {
        self.voice.reply(&format!("rcon {address}> {}", plain_text(&without_secrets(line), LONGEST_LOGGED)));
        let local = std::mem::replace(&mut self.buffer, Buffer::remote(line));
        let errors_before = self.voice.error_count();
        let text = self.voice.clone().overhear(|| {
            let pending = self.pending_saves();
            self.run_commands();
            if !self.buffer.is_empty() && self.is_running {
                self.voice.afresh(|| {
                    self.voice.problem(Problem::error(
                        "the commands after that were not run, because the remote console cannot wait",
                    ))
                });
            }
            // Whoever asks for a save from afar wants to know that it is on the disk.
            if self.pending_saves() > pending {
                let _ = self.await_saves();
            }
        });
        self.buffer = local;
        CommandAnswer { text, has_failed: self.voice.error_count() > errors_before }
    }
}
