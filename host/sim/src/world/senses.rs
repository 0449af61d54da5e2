//! Sight and hearing, in batches.

use glam::Vec3;
use rayon::prelude::*;

use crate::{EntityId, LayerSet, Slot, World};

/// Where a body is looked at, in halves of its width and height: the head, both sides and the legs.
const GLIMPSES: [(f32, f32); 4] = [(0.0, 0.8), (-0.7, 0.3), (0.7, 0.3), (0.0, -0.5)];
/// Eyes and ears are this far above a body's centre, in halves of its height.
const HEAD: f32 = 0.8;
/// Further walls muffle nothing more.
const MOST_WALLS: usize = 8;
/// Fewer are not worth waking a thread for.
const TARGETS_FOR_A_THREAD: usize = 32;
const WATCHERS_FOR_A_THREAD: usize = 4;

/// An entity, as the senses know it.
#[derive(Clone, Copy, Debug)]
pub struct Presence {
    /// Which.
    pub id: EntityId,
    /// What it hangs from in the end. Bodies of the same family hide nothing from it, and do not hide it.
    family: EntityId,
    center: Vec3,
    /// Half its sides; zero with no body.
    half: Vec3,
}

impl Presence {
    /// Where its eyes and ears are.
    pub fn head(&self) -> Vec3 {
        self.center + Vec3::Y * self.half.y * HEAD
    }
}

/// One look around.
#[derive(Clone, Debug)]
pub struct Gaze {
    /// Who looks.
    pub watcher: Presence,
    /// From where.
    pub eye: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    /// The whole angle of the cone.
    pub fov: f32,
    /// How far from the eye a centre may be.
    pub range: f32,
    /// It stops when it has seen so many.
    pub most: usize,
    /// Those that hide things.
    pub layers: LayerSet,
}

impl World {
    /// An entity's place and size, as queries see them.
    pub fn presence(&self, slot: Slot) -> Presence {
        let id = self.id(slot);
        let (center, half) = self.physics.outline(id).unwrap_or((self.position(slot), Vec3::ZERO));
        Presence { id, family: self.family_of(id), center, half }
    }

    fn family_of(&self, id: EntityId) -> EntityId {
        self.slot(id).map_or(id, |slot| self.id(self.families.root(slot)))
    }

    fn exposure(&self, gaze: &Gaze, least_cosine: f32, presence: &Presence) -> f32 {
        let across = (presence.center - gaze.eye).cross(Vec3::Y).normalize_or(Vec3::X);
        let width = (across * presence.half).length();
        let is_seen = |&&(right, up): &&(f32, f32)| {
            let point = presence.center + across * width * right + Vec3::Y * presence.half.y * up;
            let passes = |id| [gaze.watcher.family, presence.family].contains(&self.family_of(id));
            (point - gaze.eye).dot(gaze.direction) >= least_cosine * point.distance(gaze.eye)
                && self.physics.count_barriers([gaze.eye, point], 1, &gaze.layers, passes) == 0
        };
        let glimpses = if presence.half == Vec3::ZERO { &GLIMPSES[..1] } else { &GLIMPSES[..] };
        glimpses.iter().filter(is_seen).count() as f32 / glimpses.len() as f32
    }

    /// Those of the candidates that are seen, nearest first, each with the share of it that shows.
    pub fn see(&self, gaze: &Gaze, candidates: &[Presence]) -> Vec<(EntityId, f32)> {
        let least_cosine = if gaze.fov > 0.999 * std::f32::consts::TAU { -2.0 } else { (gaze.fov / 2.0).cos() };
        let near = candidates.iter().map(|presence| (presence.center.distance(gaze.eye), presence));
        let mut near: Vec<_> =
            near.filter(|(distance, it)| *distance <= gaze.range && it.id != gaze.watcher.id).collect();
        near.sort_unstable_by_key(|(distance, presence)| (distance.to_bits(), presence.id));
        near.dedup_by_key(|(_, presence)| presence.id);
        let look = |(_, presence): &(f32, &Presence)| {
            Some((presence.id, self.exposure(gaze, least_cosine, presence))).filter(|(_, exposure)| *exposure > 0.0)
        };
        if gaze.most < near.len() || near.len() < 2 * TARGETS_FOR_A_THREAD {
            return near.iter().filter_map(look).take(gaze.most).collect();
        }
        near.par_iter().with_min_len(TARGETS_FOR_A_THREAD).filter_map(look).collect()
    }

    /// [`see`](Self::see) for many, in parallel. The results are in the same order.
    pub fn see_many(&self, looks: &[(&Gaze, &[Presence])]) -> Vec<Vec<(EntityId, f32)>> {
        looks
            .par_iter()
            .with_min_len(WATCHERS_FOR_A_THREAD)
            .map(|(gaze, presences)| self.see(gaze, presences))
            .collect()
    }

    /// Those of the listeners that hear a sound, loudest first, each with a loudness of at most 1. Each body of those
    /// layers on the way multiplies the sound's radius by `muffle`.
    pub fn hear(
        &self,
        (position, radius): (Vec3, f32),
        source: Option<EntityId>,
        (muffle, layers): (f32, &LayerSet),
        listeners: &[Presence],
    ) -> Vec<(EntityId, f32)> {
        let family = source.map(|id| self.family_of(id));
        let is_near = |it: &&Presence| Some(it.id) != source && it.head().distance(position) < radius;
        let near: Vec<_> = listeners.iter().filter(is_near).collect();
        let listen = |presence: &&Presence| {
            let passes = |id| [family, Some(presence.family)].contains(&Some(self.family_of(id)));
            let most = if muffle < 1.0 { MOST_WALLS } else { 0 };
            let walls = self.physics.count_barriers([position, presence.head()], most, layers, passes);
            let reach = (0..walls).fold(radius, |reach, _| reach * muffle);
            Some((presence.id, 1.0 - presence.head().distance(position) / reach))
                .filter(|(_, loudness)| *loudness > 0.0)
        };
        let mut heard: Vec<_> = near.par_iter().with_min_len(TARGETS_FOR_A_THREAD).filter_map(listen).collect();
        heard.sort_unstable_by_key(|&(id, loudness)| (std::cmp::Reverse(loudness.to_bits()), id));
        heard.dedup();
        heard
    }
}
