//! `game`: time, modes, services and requests to the host.

use tidelock_store::Slots;
use tidelock_vfs::Problem;

use super::Sim;
use super::behaviour::Callback;
use super::declarations::Kind;
use super::player::Player;
use crate::Request;
use crate::declare::{Record, Result, alias, namespace};
use crate::mistakes::unknown;
use crate::vm::{Table, Value};

/// How many modes may start each other between two ticks.
const MOST_CHANGES: usize = 16;

/// The keys of a mode.
pub static MODE: Record = Record {
    name: "Mode",
    doc: "A game mode, or a patch to one.",
    keys: &[
        ("title", "string?", "Its name in the menu, as text or the key of a translation. It is not inherited."),
        ("description", "string?", "What the menu says of it, in the same way."),
        ("extends", "string?", "The parent mode."),
        (
            "wrap",
            "table<string, function>?",
            "Functions that go around whichever callback would run, and get it first.",
        ),
        ("level", "string|false?", "A level file to load as the mode starts, before `on_start`."),
        ("on_start", "fun()?", "Runs as the mode starts."),
        ("run", "fun()?", "A task that starts after `on_start`, and ends with the mode."),
        ("on_update", "fun(dt: number)?", "Runs each tick, before the entities."),
        ("on_post_update", "fun(dt: number)?", "Runs each tick, after the entities' own."),
        ("on_end", "fun()?", "Runs as another mode replaces it."),
        (
            "on_player_joined",
            "fun(player: Player)?",
            "Runs for each player who arrives, or is there as the mode starts. In a mode with no `on_player_left`, not for one who returns to a living entity.",
        ),
        (
            "on_player_left",
            "fun(player: Player)?",
            "Runs for each player who goes. They keep their entity unless this destroys it.",
        ),
    ],
};

alias!(ModeDef(Table) = "Mode");

/// A mode, as a menu lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModeListing {
    /// Its full name.
    pub name: String,
    /// Its `title`, as written.
    pub title: Option<String>,
    /// Its `description`, as written.
    pub description: Option<String>,
}

impl Sim {
    /// The modes, in the order of their declarations.
    pub(super) fn list_modes(&self) -> Vec<ModeListing> {
        let declarations = self.declarations.borrow();
        let modes = declarations.definitions.iter().filter(|definition| definition.kind == Kind::Mode);
        let listings = modes.map(|mode| {
            let layers = declarations.layers(self, mode).unwrap_or_default();
            let text = |key: &str| {
                let mut own = layers.iter().rev().filter(|(_, part_of)| part_of.name == mode.name);
                own.find_map(|(layer, _)| layer.read::<String>(self, &layer.def, key).ok()?)
            };
            ModeListing { name: mode.name.clone(), title: text("title"), description: text("description") }
        });
        listings.collect()
    }

    /// A callback of the current mode.
    pub(super) fn mode_callback(&self, name: &str) -> Option<Callback> {
        self.classes().modes.get(self.mode.borrow().as_ref()?)?.callback(name).cloned()
    }

    /// Runs one, if the mode has it.
    pub(super) fn call_mode(&self, name: &str, arguments: &[Value]) {
        if let Some(Callback { function, owner }) = self.mode_callback(name) {
            let context = || format!("in `{name}` of mode `{}`", self.mode.borrow().as_deref().unwrap_or_default());
            self.run(owner, &function, arguments, context);
        }
    }

    /// The full name of the mode that a player asked for; with no name, the only one, if there is only one.
    pub(super) fn choose_mode(&self, name: Option<&str>) -> Result<Option<String>> {
        let classes = self.classes();
        let names = || classes.modes.keys().map(String::as_str);
        let Some(name) = name else { return Ok(names().next().filter(|_| names().count() == 1).map(Into::into)) };
        // A bare name means the last mod's mode.
        let of_mod = self.mods.iter().rev().map(|found| format!("{}:{name}", found.id));
        let found = [name.to_owned()].into_iter().chain(of_mod).find(|full| classes.modes.contains_key(full));
        let list = if classes.modes.is_empty() {
            "these mods declare none".into()
        } else {
            format!("the modes are {}", names().collect::<Vec<_>>().join(", "))
        };
        found.map(Some).ok_or_else(|| format!("unknown mode `{name}`; {list}"))
    }

    /// Runs the start of the mode that has just become current.
    pub(super) fn begin_mode(&self) {
        self.load_mode_level();
        self.call_mode("on_start", &[]);
        self.present(false).into_iter().for_each(|player| self.call_mode("on_player_joined", &[player.0.into()]));
        if let Some(run) = self.mode_callback("run") {
            self.spawn_task(run.owner, run.function, &[], |record, keys| {
                record.set(&keys.scope, self.vm.string("mode"))
            });
        }
    }

    /// Changes mode, if a script has asked for that.
    pub(super) fn change_mode(&self) {
        for _ in 0..MOST_CHANGES {
            let Some(next) = self.next_mode.take() else { return };
            let runs = self
                .pending
                .all()
                .into_iter()
                .filter(|task| self.pending.is(&task.record, &self.pending.keys.scope, "mode"));
            runs.for_each(|task| self.pending.cancel(&task.record));
            self.call_mode("on_end", &[]);
            self.reset_contexts();
            self.end_streaming();
            let living = || {
                self.world().all().map(|(id, _)| id).collect::<Vec<_>>().into_iter().filter_map(|id| self.living(id))
            };
            living().for_each(|entity| self.destroy(&entity));
            living().for_each(|spawned_meanwhile| self.remove(&spawned_meanwhile));
            self.world_mut().forget_observers();
            self.cue(tidelock_sim::Cue::Effect(tidelock_sim::EffectCue::Clear));
            self.mode.replace(Some(next));
            self.begin_mode();
        }
        if let Some(mode) = self.next_mode.take() {
            let problem = Problem::error(format!(
                "modes started each other {MOST_CHANGES} times in a row, so `{mode}` was not started"
            ));
            self.setup.output.problem(problem.in_mod(mode.split(':').next().unwrap_or("")));
        }
    }

    fn request(&self, function: &str, request: Request) -> Result {
        self.in_play(function)?;
        if let Request::Save(slot) | Request::Load(slot) = &request {
            Slots::new(std::path::PathBuf::new()).path_of_slot(slot).map_err(|why| why.to_string())?;
        }
        let mut requests = self.requests.borrow_mut();
        if requests.len() >= 16 && request != Request::Quit {
            return Err("there are too many saves and loads waiting for the end of this tick".into());
        }
        if !requests.contains(&request) {
            requests.push(request);
        }
        Ok(())
    }
}

namespace!(
    /// The game as a whole: its time, mode, players, services and saves.
    pub static GAME: Namespace<Sim> = Functions("game");

    /// Declares a game mode, and returns `def`.
    ///
    /// ```lua
    /// game.mode("sprint", {
    ///     title = "Sprint",
    ///     description = "Get as far as you can in half a minute.",
    ///     run = function()
    ///         task.wait(30)
    ///         print("time is up")
    ///     end,
    /// })
    /// ```
    fn mode(sim: &Sim, name: String, def: ModeDef) -> Result<ModeDef> {
        sim.declare(Kind::Mode, &name, def.0, false).map(ModeDef)
    }

    /// Changes a mode, and so those that extend it.
    fn patch(sim: &Sim, mode: String, def: ModeDef) -> Result {
        sim.declare(Kind::Mode, &mode, def.0, true).map(drop)
    }

    /// After this tick: ends the mode and its `run`, destroys all entities, and starts the mode named, which may be
    /// the same. Mods keep their variables.
    fn set_mode(sim: &Sim, name: String) -> Result {
        sim.in_play("`game.set_mode`")?;
        let (name, classes) = (sim.full_name(&name), sim.classes());
        if !classes.modes.contains_key(&name) {
            return Err(unknown("mode", &name, classes.modes.keys().map(String::as_str)));
        }
        sim.next_mode.replace(Some(name));
        Ok(())
    }

    /// Returns the players who are in the game, by id, without the spectators. On a dedicated server there may be none.
    fn players(sim: &Sim) -> Result<Vec<Player>> {
        sim.in_play("`game.players`").map(|()| sim.present(false))
    }

    /// Returns those who only watch, by id.
    fn spectators(sim: &Sim) -> Result<Vec<Player>> {
        sim.in_play("`game.spectators`").map(|()| sim.present(true))
    }

    /// Offers any value to all mods under a name. Where several mods offer one, the last loaded wins.
    fn provide(sim: &Sim, name: String, service: Value) {
        sim.mods[sim.owner()].record.child("services").set_field(&name, service);
    }

    /// Returns what a mod has provided under a name, or `nil`.
    fn service(sim: &Sim, name: String) -> Value {
        let mut offers =
            sim.mods.iter().rev().filter_map(|found| Some(found.record.field("services").into_table()?.field(&name)));
        offers.find(|offer| !offer.is_nil()).into()
    }

    /// Saves the game in a slot, after this tick.
    fn save(sim: &Sim, slot: String) -> Result {
        sim.request("`game.save`", Request::Save(slot))
    }

    /// Loads a slot, after this tick. If that fails, the game goes on.
    fn load(sim: &Sim, slot: String) -> Result {
        sim.request("`game.load`", Request::Load(slot))
    }

    /// Writes a level's TOML, after this tick, as `levels/NAME.toml` of the mod `my_levels` in the first mods folder, and
    /// returns that level's path. A level of that name is kept as `NAME.toml.old`. It is for editors.
    fn write_level(sim: &Sim, name: String, text: crate::vm::Str) -> Result<String> {
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
        if !(1..=64).contains(&name.len()) || !name.chars().all(is_plain) {
            return Err("a level's name has 1 to 64 small letters, digits and `_`".into());
        }
        let text = std::str::from_utf8(text.bytes()).ok().filter(|text| text.len() <= 4 << 20);
        let text = text.ok_or("a level is at most 4 MiB of UTF-8")?.to_owned();
        let path = format!("my_levels/levels/{name}.toml");
        sim.request("`game.write_level`", Request::WriteLevel(name, text)).map(|()| path)
    }

    /// Ends the program, after this tick.
    fn quit(sim: &Sim) -> Result {
        sim.request("`game.quit`", Request::Quit)
    }
);

namespace!(
    pub static GAME_FIELDS: Namespace<Sim> = Fields("game");

    /// 0 at the start; the first tick is 1, and there are 60 a second.
    fn get_tick(sim: &Sim) -> Result<i64> {
        sim.in_play("`game.tick`").map(|()| sim.tick.get() as i64)
    }

    /// Seconds of game time.
    fn get_time(sim: &Sim) -> Result<f64> {
        sim.in_play("`game.time`").map(|()| sim.time())
    }

    /// The full name of the mode.
    fn get_current_mode(sim: &Sim) -> Result<Option<String>> {
        sim.in_play("`game.current_mode`").map(|()| sim.mode.borrow().clone())
    }

    /// The full path of the mode's level, or of the one that `--level` put in its place.
    fn get_level(sim: &Sim) -> Result<Option<String>> {
        sim.in_play("`game.level`").map(|()| sim.mode_level())
    }
);
