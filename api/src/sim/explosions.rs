//! `physics.explode`.

use glam::Vec3;
use tidelock_sim::{Explosion, Exposure};
use tidelock_vfs::Problem;

use super::Sim;
use super::physics::read_filter;
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::vm::Table;

/// The list is gone over for each body.
const MOST_IGNORED: usize = 1000;

/// The options of `physics.explode`.
pub static EXPLOSION: Record = Record {
    name: "ExplosionOptions",
    doc: "How hard an explosion is, and what it reaches.",
    keys: &[
        ("impulse", "number?", "Newton seconds at its centre, falling evenly to none at its radius; 0 by default."),
        ("max_speed", "number?", "The most metres a second that it adds to anything; 30 by default."),
        ("cover", "boolean?", "With `false`, it goes through walls."),
        ("ignore", "Entity|Entity[]?", "Entities that it neither reaches nor is stopped by."),
        ("layers", "string|string[]?", "The only layers that it reaches. Others still give cover."),
        ("ignore_layers", "string|string[]?", "Layers that it neither reaches nor is stopped by."),
    ],
};

/// One result of `physics.explode`.
pub static EXPOSURE: Record = Record {
    name: "Exposure",
    doc: "A body that an explosion reached.",
    keys: &[
        ("entity", "Entity", "Whose body."),
        ("exposure", "number", "The share of it that nothing covered: above 0, and up to 1."),
        ("distance", "number", "Metres from the centre to its nearest point."),
        ("point", "vector", "That point."),
        ("direction", "vector", "The way that the blast pushes it, of length 1."),
    ],
};

alias!(ExplosionOptions(Table) = "ExplosionOptions");
alias!(Exposed(Table) = "Exposure");

namespace!(
    pub static FUNCTIONS: Namespace<Sim> = Functions("physics");

    /// Pushes the bodies and ragdolls within a radius, by how exposed and how near each is, and breaks off the parts
    /// that are too weak. Returns them nearest first, without terrain and what is wholly covered. It deals no damage.
    fn explode(sim: &Sim, center: Vec3, radius: f32, options: Option<ExplosionOptions>) -> Result<Vec<Exposed>> {
        sim.in_play("`physics.explode`")?;
        sim.check_nesting()?;
        let options = Options::optional(&EXPLOSION, options.map(|it| it.0))?;
        let explosion = Explosion {
            center,
            radius,
            impulse: options.get_or("impulse", 0.0)?,
            max_speed: options.get_or("max_speed", 30.0)?,
            cover: options.get_or("cover", true)?,
            filter: read_filter(&options)?,
        };
        if explosion.filter.ignore.len() > MOST_IGNORED {
            return Err("an explosion can ignore 1,000 entities\nhelp: use `ignore_layers`".into());
        }
        let aftermath = sim.world_mut().explode(&explosion).map_err(|why| why.to_string())?;
        if aftermath.is_cut {
            let message = "an explosion reaches at most 2,048 bodies and breaks 512 parts, so the furthest were spared";
            sim.setup.output.problem(sim.here(Problem::warning(message).help("give it a smaller radius, or `layers`")));
        }
        for (part, exposure) in &aftermath.broken {
            sim.give_way(exposure.entity, *part, |piece| sim.world_mut().blow(piece.slot, &explosion, exposure));
        }
        let row = |Exposure { entity, share, distance, point, direction }| {
            Some(Exposed(sim.vm.record([
                ("entity", sim.living(entity)?.table.into()),
                ("exposure", f64::from(share).into()),
                ("distance", f64::from(distance).into()),
                ("point", point.into()),
                ("direction", direction.into()),
            ])))
        };
        Ok(aftermath.exposed.into_iter().filter_map(row).collect())
    }
);
