//! What is allowed but can hardly be meant. Each thing is said once after a load, and none changes the game.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use tidelock_sim::{BodyKind, Shape, Slot, TICK_RATE, World};
use tidelock_vfs::{Problem, suggest};

use super::Sim;
use super::player::Player;
use crate::declare::describe;
use crate::mistakes::is_slip;
use crate::realm::events::MESSAGE;
use crate::realm::plain::LeftOut;
use crate::vm::{Table, Value};

/// Metres below all ground at which a body has fallen off the world.
const ABYSS: f32 = 200.0;
/// Metres a second. A body that sinks more slowly is not falling.
const FALLING: f32 = 10.0;
/// Ticks between two looks for one. It is found before it is so far from the observers that it goes offline.
const FALL_INTERVAL: u64 = 5 * TICK_RATE as u64;

/// The names that have come up. Scripts and guests can make up any number, so it takes only `MOST`, and no long one.
#[derive(Default)]
struct Seen<const MOST: usize>(RefCell<FxHashSet<String>>);

impl<const MOST: usize> Seen<MOST> {
    const LONGEST: usize = 200;

    fn is_new(&self, name: &str) -> bool {
        let mut names = self.0.borrow_mut();
        !names.contains(name) && names.len() < MOST && name.len() <= Self::LONGEST && names.insert(name.into())
    }
}

/// What has been looked into already.
#[derive(Default)]
pub struct Warnings {
    missing_mods: Seen<1024>,
    events: Seen<1024>,
    messages: Seen<16>,
    shared: Seen<64>,
    has_told_of_fall: Cell<bool>,
}

fn kind_of_body(world: &World, slot: Slot) -> Option<BodyKind> {
    world.body(slot).map(|body| body.kind)
}

/// Whether a height is far below a body.
fn is_far_below(world: &World, height: f32, slot: Slot) -> bool {
    let gap = world.position(slot).y - height - ABYSS;
    gap > 0.0
        && world.body(slot).is_none_or(|body| match &body.shape {
            Shape::Heightfield(field) => field.heights.iter().all(|point| gap + point * field.size.y > 0.0),
            shape => gap > shape.extent().y / 2.0,
        })
}

/// The lowest falling body, if there is ground and it is far below all of that.
fn fallen(world: &World) -> Option<Slot> {
    let is_falling = |&slot: &Slot| {
        world.velocity(slot).y < -FALLING
            && matches!(kind_of_body(world, slot), Some(BodyKind::Dynamic | BodyKind::Character))
    };
    let falling = world.online().map(|(_, slot)| slot).filter(is_falling);
    let lowest = falling.min_by(|a, b| world.position(*a).y.total_cmp(&world.position(*b).y))?;
    let is_ground = |&slot: &Slot| matches!(kind_of_body(world, slot), Some(BodyKind::Static | BodyKind::Kinematic));
    let mut grounds = world.all().map(|(_, slot)| slot).filter(is_ground).peekable();
    grounds.peek()?;
    grounds.all(|ground| is_far_below(world, world.position(lowest).y, ground)).then_some(lowest)
}

impl Sim {
    pub(super) fn warn_of_missing_mod(&self, id: &str) {
        if self.warnings.missing_mods.is_new(id) {
            let message =
                format!("a function of the missing mod `{id}` was called; it returns nothing until that mod is back");
            self.setup.output.problem(self.here(Problem::warning(message)));
        }
    }

    /// The events that any class, component, state or patch has a callback for.
    fn handled_events(&self) -> BTreeSet<String> {
        let mut tables = Vec::new();
        for layer in self.declarations.borrow().all_layers() {
            let states = layer.def.field("states").as_table().map(Table::named_entries).unwrap_or_default();
            for table in states.into_iter().filter_map(|(_, state)| state.into_table()).chain([layer.def.clone()]) {
                tables.extend(table.field("wrap").into_table());
                tables.push(table);
            }
        }
        let keys = tables.iter().flat_map(Table::keys);
        keys.filter_map(|key| key.to_text()?.strip_prefix("on_").map(Into::into)).collect()
    }

    /// Looks into an event that `send` found no callback for. That is usual, so only a slip in a mod's own file is told.
    pub(super) fn warn_of_misspelt_event(&self, event: &str) {
        if !self.warnings.events.is_new(event) || self.callers().next().is_some_and(|(it, _)| it.origin.is_library()) {
            return;
        }
        let (handled, stem) = (self.handled_events(), event.strip_prefix("on_").unwrap_or(event));
        if let Some(meant) = handled.iter().find(|meant| is_slip(stem, meant)).filter(|_| !handled.contains(event)) {
            let problem = Problem::warning(format!("no class has a callback for the event `{event}`"));
            self.setup.output.problem(self.here(problem.help(format!("did you mean `{meant}`?"))));
        }
    }

    pub(super) fn warn_of_unheard_message(&self, name: &str, sender: &Player) {
        if !self.warnings.messages.is_new(name) {
            return;
        }
        let events = self.pending.all().into_iter().filter_map(|it| it.record.get(&self.pending.keys.event).to_text());
        let heard: Vec<String> = events.filter_map(|event| event.strip_prefix(MESSAGE).map(Into::into)).collect();
        let help = match suggest(name, heard.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "handle it with `net.on` in init.lua".into(),
        };
        let problem = Problem::warning(format!("nothing handles the message `{name}`")).help(help);
        self.setup.output.problem(problem.trace(format!("sent by {}", sender.name())));
    }

    /// `holder` is what scripts call the shared table. One with no `owner` blames the mod that wrote the function.
    pub(super) fn warn_of_unshared(&self, holder: &str, owner: Option<usize>, LeftOut { path, value }: LeftOut) {
        if !self.warnings.shared.is_new(&format!("{owner:?} {holder}{path}")) {
            return;
        }
        let proto = if let Value::Function(function) = &value { function.proto() } else { None };
        let source = proto.map(|proto| (self.code.unit_of(&proto), proto.line()));
        let mod_id = owner.or_else(|| source.as_ref()?.0.origin.owner).map(|owner| self.mods[owner].id.clone());
        let of_mod = mod_id.as_ref().map_or(String::new(), |id| format!(" of mod `{id}`"));
        let message = format!("`{holder}{path}`{of_mod} is {}, so clients see `nil`", describe(&value));
        let help = "share tables, strings, numbers, booleans, vectors and entities";
        let mut problem = Problem { mod_id, ..Problem::warning(message).help(help) };
        if let Some((unit, line)) = source.filter(|(unit, _)| unit.origin.is_file() && !unit.origin.is_library()) {
            problem = problem.at(&unit.name, Some(line));
        }
        self.setup.output.problem(problem);
    }

    /// Tells of the first body that falls off the world. What becomes of it is for the game to say.
    pub(super) fn warn_of_fall(&self) {
        if !self.tick.get().is_multiple_of(FALL_INTERVAL) || self.warnings.has_told_of_fall.get() {
            return;
        }
        let world = self.world();
        let Some(slot) = (world.gravity().y < 0.0).then(|| fallen(&world)).flatten() else { return };
        self.warnings.has_told_of_fall.set(true);
        let (entity, at) = (self.describe_entity(&self.table_at(slot)), world.position(slot));
        let message = format!("{entity} has fallen off the world, below X {:.0}, Z {:.0}", at.x, at.z);
        let help = "wall the level in, or destroy or teleport what has too low a `position.y`";
        let owner = &self.mods[self.spawner(&world, slot)].id;
        self.setup.output.problem(Problem::warning(message).help(help).in_mod(owner));
    }
}
