//! The ways in which a visit ends.

use tidelock_net::transport::plain_text;
use tidelock_vfs::Problem;

use crate::{Error, Host};

const LONGEST_REASON: usize = 300;

impl Host {
    /// Cancels a join, or leaves the server for the title.
    pub(crate) fn leave(&mut self) {
        if !self.is_away() {
            return self.voice.reply("there is no server to leave");
        }
        self.voice.reply(if self.is_arriving() { "joining is cancelled" } else { "left the server" });
        // One who has played in a window gets the main menu, however they came.
        self.travel.is_whole_run &= self.is_arriving() || self.window_renderer.is_none();
        self.end_visit();
    }

    /// Ends a visit that has failed. The listener has heard why.
    pub(super) fn give_up(&mut self, error: Error) {
        self.end_visit();
        if self.travel.is_whole_run {
            self.fail_run(error);
        } else {
            self.travel.failure = error.problems.into_iter().next();
        }
    }

    pub(super) fn see_server_close(&mut self, reason: &str) {
        let news = match plain_text(reason, LONGEST_REASON) {
            reason if reason.is_empty() => "the server has closed".to_owned(),
            reason => format!("the server has closed: {reason}"),
        };
        self.voice.reply(&news);
        self.end_visit();
        self.travel.failure = Some(Problem::note(news));
    }

    fn end_visit(&mut self) {
        if self.travel.is_whole_run {
            // The game and the connection stay for the screenshot and the report.
            self.is_running = false;
        } else {
            self.return_home();
        }
    }

    /// Hangs up. The host's own game goes on if it is still there; else the title comes.
    pub(super) fn return_home(&mut self) {
        self.hang_up();
        self.voice.quote_from(Some(self.game.plan.vfs.clone()));
        if self.is_guest() && self.return_to_title().is_err() {
            // Mods that do not start must not leave the player in a dead world.
            self.is_running &= self.empty_title().is_ok();
        }
    }

    pub(crate) fn hang_up(&mut self) {
        (self.guest, self.travel.lookup, self.travel.is_whole_run) = (None, None, false);
    }
}
