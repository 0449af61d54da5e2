//! Explosions.

use glam::Vec3;

use crate::limits::{FORCE_LIMIT, between, usable};
use crate::{Exposure, Filter, Refused, Slot, World};

/// An explosion.
#[derive(Clone, Debug)]
pub struct Explosion {
    /// Where it is.
    pub center: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// Newton seconds at its centre, falling evenly to none at its radius.
    pub impulse: f32,
    /// The most metres a second that it adds to anything.
    pub max_speed: f32,
    /// Whether bodies shield each other.
    pub cover: bool,
    /// What it reaches.
    pub filter: Filter,
}

/// What an explosion did.
#[derive(Clone, Debug)]
pub struct Aftermath {
    /// The bodies that it reached, nearest first and then by id.
    pub exposed: Vec<Exposure>,
    /// The parts that are to break off, by number.
    pub broken: Vec<(u16, Exposure)>,
    /// Whether there were too many of either, so that the furthest were spared.
    pub is_cut: bool,
}

impl Explosion {
    /// The most bodies that one reaches.
    pub(crate) const MOST_BODIES: usize = 2048;
    /// The most parts that it breaks off.
    pub const MOST_PARTS: usize = 512;
}

impl World {
    /// Pushes what an explosion reaches. The caller breaks the parts off, and has [`blow`](Self::blow) push them.
    pub fn explode(&mut self, explosion: &Explosion) -> Result<Aftermath, Refused> {
        let Explosion { center, radius, impulse, max_speed, cover, ref filter } = *explosion;
        usable("center", center)?;
        between("radius", radius, 0.001, 1000.0)
            .and(between("impulse", impulse, 0.0, FORCE_LIMIT / 2.0))
            .and(between("max_speed", max_speed, 0.0, 1000.0))
            .map_err(Refused::Part)?;
        let blast = self.physics.blast(center, radius, cover.then_some(filter));
        let (exposed, mut is_cut) = blast.exposures(filter, Explosion::MOST_BODIES);
        let broken = exposed.iter().flat_map(|exposure| blast.broken_parts(exposure.entity, impulse));
        let mut broken: Vec<_> = broken.take(Explosion::MOST_PARTS + 1).collect();
        is_cut |= broken.len() > Explosion::MOST_PARTS;
        broken.truncate(Explosion::MOST_PARTS);
        exposed.iter().for_each(|exposure| self.blow(self.slots.of(exposure.entity), explosion, exposure));
        Ok(Aftermath { exposed, broken, is_cut })
    }

    /// Gives an entity the push of an explosion.
    pub fn blow(&mut self, slot: Slot, explosion: &Explosion, exposure: &Exposure) {
        let Some((mass, center)) = self.physics.heft(self.id(slot)) else { return };
        let strength = explosion.impulse * exposure.share * (1.0 - exposure.distance / explosion.radius);
        let impulse = exposure.direction * strength.min(mass * explosion.max_speed);
        if impulse != Vec3::ZERO {
            // It presses on the whole near side, which spins a body less than a blow at one point would.
            _ = self.apply_impulse(slot, impulse, Some(center.midpoint(exposure.point)));
        }
    }
}
