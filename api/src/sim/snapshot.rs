//! A captured game, away from any VM.

mod purge;

use std::collections::BTreeMap;

use tidelock_sim::WorldRecord;
use tidelock_store::{FORMAT_VERSION, Graph, Meta, ModRecord, Save, Value, diff_graphs, hash_graph};

/// All that a save holds of a game.
#[derive(Clone)]
pub struct Snapshot {
    /// What the mods' random streams started from.
    pub seed: u64,
    /// The full name of the mode.
    pub mode: Option<String>,
    /// The mods in load order, then the dormant ones.
    pub mods: Vec<ModRecord>,
    /// Entities and bodies.
    pub world: WorldRecord,
    /// The Lua heap.
    pub scripts: Graph,
    /// What each mod wrote in `save_state`.
    pub sidecars: BTreeMap<String, Graph>,
}

fn is_text(graph: &Graph, value: Value, text: &str) -> bool {
    matches!(value, Value::String(id) if graph.string(id) == text.as_bytes())
}

impl Snapshot {
    /// Encodes the world. `saved_at` is in seconds since 1970.
    pub fn into_save(self, saved_at: u64) -> Save {
        let Self { seed, mode, mods, world, scripts, sidecars } = self;
        let (host_version, luau_version) = (env!("CARGO_PKG_VERSION").into(), crate::LUAU_VERSION.into());
        let meta =
            Meta { format: FORMAT_VERSION, host_version, luau_version, tick: world.tick(), seed, mode, saved_at, mods };
        let (world, physics_cache) = world.encode();
        Save { meta, world, physics_cache, scripts, sidecars, thumbnail: None }
    }

    /// Decodes the world.
    pub fn from_save(save: Save) -> Result<Self, String> {
        let Save { meta: Meta { seed, mode, mods, .. }, world, physics_cache, scripts, sidecars, .. } = save;
        Ok(Self { seed, mode, mods, world: WorldRecord::decode(&world, &physics_cache)?, scripts, sidecars })
    }

    /// A hash of the simulation's state. Sidecars are left out, since they only repeat what scripts hold.
    pub fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&hash_graph(&self.scripts)).update(format!("{:?}", self.mode).as_bytes());
        self.world.hash_into(&mut |bytes| _ = hasher.update(bytes));
        hasher.finalize().to_hex()[..32].into()
    }

    /// Where two states first differ: the mod, if it is known, and the value's path with both values.
    pub fn first_difference(&self, other: &Self) -> Option<(Option<String>, String)> {
        let mod_of = |class: &str| class.split_once(':').map(|(id, _)| id.to_owned());
        let differences = diff_graphs(&self.scripts, &other.scripts, 50);
        // A mod's own variable says more than the host's counters do.
        let telling = differences.iter().min_by_key(|found| {
            !matches!(found.path.first().map(|step| step.trim_start_matches('.')), Some("mods" | "entities"))
        });
        if let Some(difference) = telling {
            let path = difference.path_text();
            let step =
                |index: usize| difference.path.get(index).map_or("", |step| step.trim_matches(['.', '[', ']', '"']));
            let owner = match step(0) {
                "mods" | "random" => Some(step(1).to_owned()),
                "entities" => step(1)
                    .parse()
                    .ok()
                    .and_then(|place: usize| mod_of(&self.world.listing().get(place.checked_sub(1)?)?.class)),
                "pending" => step(1).parse().ok().and_then(|place: usize| {
                    let (graph, root) = (&self.scripts, self.scripts.root);
                    let (_, record) = graph.entries(graph.field(root, "pending")).nth(place.checked_sub(1)?)?;
                    self.mods
                        .iter()
                        .map(|found| found.id.clone())
                        .find(|id| is_text(graph, graph.field(record, "_owner"), id))
                }),
                _ => None,
            };
            return Some((owner, format!("{path}: {} against {}", difference.left, difference.right)));
        }
        let world = self.world.first_difference(&other.world).map(|(class, what)| (mod_of(&class), what));
        world.or_else(|| {
            (self.mode != other.mode).then(|| (None, format!("the mode: {:?} against {:?}", self.mode, other.mode)))
        })
    }
}
