//! `chat`: what players say, and what they are told.

use tidelock_sim::{ChatLine, PlayerId};
use tidelock_vfs::Problem;

use super::Sim;
use super::player::Player;
use crate::declare::{FromLua, Options, Record, Result, Typed, namespace};
use crate::mistakes::split_help;
use crate::vm::{Str, Value};

/// How many lines may wait for the end of a tick, each counted once for every player that it is addressed to.
const MOST_LINES: usize = 4096;
/// More than any window shows of a line.
const MOST_BYTES: usize = 2048;

/// What the `chat` event gives its handlers.
pub static LINE: Record = Record {
    name: "ChatLine",
    doc: "A line of chat on its way. The handlers of `chat` change it in place, each after the one before.",
    keys: &[
        ("player", "Player?", "Who said it; `nil` for the console of a dedicated server."),
        ("name", "string?", "The name that is shown before it: at first the player's."),
        ("text", "string?", "What was said. Set it to `nil` to drop the line."),
        ("to", "Player|Player[]?", "The only players who get it; with `nil`, all."),
    ],
};

/// One player, or a list of them.
pub struct Audience(Vec<PlayerId>);

impl Typed for Audience {
    fn lua_type() -> String {
        "Player|Player[]".into()
    }
}

impl FromLua<Sim> for Audience {
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        let players = match value.as_table().filter(|table| table.metatable().is_none()) {
            Some(_) => Vec::<Player>::from_lua(sim, value)?,
            None => vec![Player::from_lua(sim, value)?],
        };
        let mut ids: Vec<_> = players.iter().filter_map(Player::id).collect();
        ids.sort_unstable();
        ids.dedup();
        Ok(Self(ids))
    }
}

fn start_of(text: &Str) -> String {
    String::from_utf8_lossy(&text.bytes()[..text.bytes().len().min(MOST_BYTES)]).into_owned()
}

impl Sim {
    /// Offers a line to the mods, and passes on what they leave of it.
    pub(super) fn hear_chat(&self, speaker: Option<PlayerId>, text: &str) {
        let player = speaker.and_then(|id| self.player(id));
        if speaker.is_some() && player.is_none() {
            return;
        }
        let line = self.vm.table();
        line.set_field("text", self.vm.string(text));
        if let Some(player) = player {
            line.set_field("name", player.record().field("name"));
            line.set_field("player", player.0);
        }
        // What the handlers say in answer comes after the line.
        let said_before = self.chat.borrow().len();
        self.emit("chat", &[line.clone().into()]);
        let answers = self.chat.borrow_mut().split_off(said_before);
        if let Err(why) = self.pass_on(line.into()) {
            // It may have been meant for a few, so it goes to nobody.
            let (why, help) = split_help(&why);
            let message = format!("a handler of `chat` left a line that cannot be sent: {why}");
            self.setup
                .output
                .problem(Problem::error(message).help(help.unwrap_or("a line has `name`, `text` and `to`")));
        }
        self.chat.borrow_mut().extend(answers);
    }

    fn pass_on(&self, line: Value) -> Result {
        let line = Options::new(&LINE, line)?;
        if !line.get::<Value>("text")?.is_true() {
            return Ok(());
        }
        let from = line.get::<Option<Str>>("name")?.as_ref().map(start_of);
        self.post(ChatLine { from, text: start_of(&line.get("text")?) }, line.get_in(self, "to")?)
    }

    fn post(&self, line: ChatLine, to: Option<Audience>) -> Result {
        let is_here = |id: &PlayerId| self.player(*id).is_some();
        let to = to.map_or_else(|| vec![None], |to| to.0.into_iter().filter(is_here).map(Some).collect());
        let mut waiting = self.chat.borrow_mut();
        if waiting.len() + to.len() > MOST_LINES {
            return Err("more than 4,096 lines of chat were sent in one tick".into());
        }
        waiting.extend(to.into_iter().map(|player| (player, line.clone())));
        Ok(())
    }
}

namespace!(
    /// The lines that the host shows over the game. The `chat` event has what players type.
    pub static CHAT: Namespace<Sim> = Functions("chat");

    /// Shows a line of plain text to everyone, or only to some players. It raises no `chat` event.
    ///
    /// ```lua
    /// events.on("player_joined", function(player) chat.say("Welcome, " .. player.name, player) end)
    /// ```
    fn say(sim: &Sim, text: Str, to: Option<Audience>) -> Result {
        sim.in_play("`chat.say`")?;
        sim.post(ChatLine { from: None, text: start_of(&text) }, to)
    }
);
