//! `senses`: who sees and hears what.

use glam::Vec3;
use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Gaze, LayerSet, Life, Presence};

use super::Sim;
use super::entity::{AnyEntity, Entity};
use super::nav::{Point, up_to};
use crate::declare::{Options, Record, Result, alias, describe, namespace};
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// The watchdog cannot end a batch, so it must be short.
const MOST_LISTED: usize = 10_000;
const MOST_PAIRS: usize = 100_000;

/// The keys of one look around.
pub static VIEW: Record = Record {
    name: "Sight",
    doc: "How a watcher looks around. The last four keys are for `senses.see_many`.",
    keys: &[
        ("eye", "vector?", "From where, in the world; by default near the top of its body."),
        ("direction", "vector?", "Of any length; by default its `forward`."),
        ("fov", "number?", "The whole angle of the cone; by default 2 pi, which is all around."),
        ("range", "number?", "How far; by default 100."),
        ("limit", "integer?", "It stops when it has seen so many, which spares rays."),
        ("ignore_layers", "string|string[]?", "The layers of bodies that it sees through."),
        ("watcher", "Entity?", "Who looks."),
        ("candidates", "Entity[]?", "What it looks for."),
        ("seen", "Entity[]?", "Filled with what it sees, nearest first."),
        ("exposures", "number[]?", "Filled with the share of each that shows."),
    ],
};

/// The options of `senses.hear`.
pub static HEARING: Record = Record {
    name: "HearOptions",
    doc: "How a sound carries.",
    keys: &[
        ("source", "Entity?", "What makes it. That neither hears nor muffles it."),
        ("ignore_layers", "string|string[]?", "The layers of bodies that do not muffle it."),
        ("muffle", "number?", "Each body on the way multiplies the radius by this, from 0 to 1; by default 0.5."),
    ],
};

alias!(Sight(Table) = "Sight");
alias!(Sights(Table) = "Sight[]");
alias!(Entities(Table) = "Entity[]");
alias!(Shares(Table) = "number[]");
alias!(HearOptions(Table) = "HearOptions");

/// A table that a script has made, and that results may be written in.
fn is_writable(table: &Table) -> bool {
    !table.is_frozen() && table.metatable().is_none()
}

fn layers_in(options: &Options) -> Result<LayerSet> {
    let except = options.get_or::<Vec<String>>("ignore_layers", Vec::new())?.into_iter().map(Into::into).collect();
    let layers = LayerSet { only: None, except };
    layers.check().map(|()| layers)
}

/// Makes a list hold just these.
fn refill(list: &Table, values: impl Iterator<Item = Value>) {
    let mut count = 0;
    for value in values {
        count += 1;
        list.set_at(count, value);
    }
    let stale = (count + 1..).take_while(|&index| !list.at(index).is_nil()).count();
    (count + 1..=count + stale).rev().for_each(|index| list.set_at(index, Value::Nil));
}

impl Sim {
    /// Those of a list that are alive and online.
    fn presences(&self, name: &str, list: &Table) -> Result<Vec<Presence>> {
        if entity_id(list).is_some() {
            return Err(format!("`{name}` must be a list of entities\nhelp: write {{ entity }}"));
        }
        let (world, mut presences) = (self.world(), Vec::new());
        for (value, number) in list.sequence().zip(1..) {
            if number > MOST_LISTED {
                return Err(format!("`{name}` can have 10,000 entities\nhelp: choose them with `world.near`"));
            }
            let id = value.as_table().and_then(entity_id);
            let id =
                id.ok_or_else(|| format!("item {number} of `{name}`: expected an entity, got {}", describe(&value)))?;
            let slot = world.slot(id).filter(|&slot| world.life(slot) == Life::Alive && world.is_online(slot));
            presences.extend(slot.map(|slot| world.presence(slot)));
        }
        Ok(presences)
    }

    fn gaze(&self, watcher: &Entity, view: &Options) -> Result<Gaze> {
        let world = self.world();
        let (presence, forward) = (world.presence(watcher.slot), world.forward(watcher.slot));
        let most: Option<i64> = view.get("limit")?;
        Ok(Gaze {
            watcher: presence,
            eye: view.get_or("eye", Point(presence.head()))?.0,
            direction: view.get_or::<Vec3>("direction", forward)?.normalize_or(forward),
            fov: up_to("fov", view.get_or("fov", std::f32::consts::TAU)?, 6.3)
                .map_err(|why| why + "\nhelp: it is in radians, as from math.rad(120)")?,
            range: up_to("range", view.get_or("range", 100.0_f64)?.min(1e7) as f32, 1e7)?,
            most: most.map_or(usize::MAX, |most| most.max(0) as usize),
            layers: layers_in(view)?,
        })
    }

    fn list_sensed(&self, sensed: &[(EntityId, f32)], entities: Table, shares: Table) -> (Entities, Shares) {
        refill(&entities, sensed.iter().map(|&(id, _)| self.table_of(id).into()));
        refill(&shares, sensed.iter().map(|&(_, share)| f64::from(share).into()));
        (Entities(entities), Shares(shares))
    }

    fn sensed(&self, sensed: &[(EntityId, f32)]) -> (Entities, Shares) {
        self.list_sensed(sensed, self.vm.table_with_room(sensed.len(), 0), self.vm.table_with_room(sensed.len(), 0))
    }
}

namespace!(
    /// Sight and hearing. Characters, ragdolls and triggers hide nothing, nor does what either end is attached to.
    /// Entities that are destroyed or offline are passed over.
    pub static SENSES: Namespace<Sim> = Functions("senses");

    /// Returns those of the candidates that the watcher sees, nearest first, and the share of each that shows.
    ///
    /// ```lua
    /// world.class("person", { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 } })
    /// events.on("start", function()
    ///     local guard, thief = world.spawn("person"), world.spawn("person", { position = vector.create(0, 0, -9) })
    ///     local seen, exposures = senses.see(guard, { fov = math.rad(120), range = 40 }, world.all("person"))
    ///     assert(seen[1] == thief and exposures[1] == 1)
    /// end)
    /// ```
    fn see(sim: &Sim, watcher: Entity, view: Sight, candidates: Entities) -> Result<(Entities, Shares)> {
        let gaze = sim.gaze(&watcher, &Options::new(&VIEW, view.0.into())?)?;
        let candidates = sim.presences("candidates", &candidates.0)?;
        let seen = sim.world().see(&gaze, &candidates);
        Ok(sim.sensed(&seen))
    }

    /// Looks around for many watchers, on all threads. It fills each view's `seen` and `exposures`, and reuses those
    /// tables. A watcher that is destroyed sees nothing.
    fn see_many(sim: &Sim, views: Sights) -> Result {
        sim.in_play("`senses.see_many`")?;
        // Views may share their candidates.
        let (mut lists, mut pairs) = (FxHashMap::default(), 0);
        let mut read = |view: Value| -> Result<_> {
            let keys = Options::new(&VIEW, view.clone())?;
            let table = view.into_table().filter(is_writable).ok_or("it must not be frozen, or have a metatable")?;
            let (watcher, list) = (keys.get_in::<_, AnyEntity>(sim, "watcher")?, keys.get::<Table>("candidates")?);
            if let std::collections::hash_map::Entry::Vacant(unread) = lists.entry(list.address()) {
                unread.insert(sim.presences("candidates", &list)?);
            }
            pairs += 1 + lists[&list.address()].len();
            if pairs > MOST_PAIRS {
                return Err("one batch can have 100,000 pairs of a watcher and a candidate\nhelp: look in turns".into());
            }
            let gaze = sim.living(watcher.id).map(|watcher| sim.gaze(&watcher, &keys)).transpose()?;
            Ok((table, gaze, list))
        };
        let views = views.0.sequence().zip(1..).map(|(view, at)| read(view).map_err(|why| format!("view {at}: {why}")));
        let views = views.collect::<Result<Vec<_>>>()?;
        let looks = views.iter().filter_map(|(_, gaze, list)| Some((gaze.as_ref()?, &lists[&list.address()][..])));
        let mut results = sim.world().see_many(&looks.collect::<Vec<_>>()).into_iter();
        for (view, gaze, _) in &views {
            let [seen, exposures] = ["seen", "exposures"].map(|key| {
                let list = view.field(key).into_table().filter(is_writable).unwrap_or_else(|| sim.vm.table());
                view.set_field(key, list.clone());
                list
            });
            sim.list_sensed(&gaze.as_ref().and_then(|_| results.next()).unwrap_or_default(), seen, exposures);
        }
        Ok(())
    }

    /// Returns those of the listeners that hear a sound, loudest first, and the loudness for each: 1 at the sound, and
    /// falling evenly to 0 at `radius`, which walls shorten.
    fn hear(
        sim: &Sim,
        position: Point,
        radius: f32,
        listeners: Entities,
        options: Option<HearOptions>,
    ) -> Result<(Entities, Shares)> {
        sim.in_play("`senses.hear`")?;
        let (mut source, mut muffle, mut layers) = (None::<AnyEntity>, 0.5, LayerSet::default());
        if let Some(options) = options {
            let options = Options::new(&HEARING, options.0.into())?;
            (source, layers) = (options.get_in(sim, "source")?, layers_in(&options)?);
            muffle = up_to("muffle", options.get_or("muffle", muffle)?, 1.0)?;
        }
        let (sound, listeners) =
            ((position.0, up_to("radius", radius, 1e7)?), sim.presences("listeners", &listeners.0)?);
        let heard = sim.world().hear(sound, source.map(|source| source.id), (muffle, &layers), &listeners);
        Ok(sim.sensed(&heard))
    }
);
