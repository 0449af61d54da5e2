//! The particles of slots and of bursts.
//!
//! A slot's particle number `n` is born `n / rate` seconds into the game, so an emitter is in full flow whenever it is
//! first drawn. Only its path is remembered, for trails; before that path, it is taken to have come in a straight line.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, PoisonError};

use glam::{Quat, Vec3};
use tidelock_sim::{EffectKind, Emitter, EntityId, Scenery, scatter};

use super::particles::{Birth, particle};
use super::passing::Group;
use super::sky::light_at;
use super::sprites::Sprites;
use super::{Sight, keep_least, patterns, share};
use crate::Frame;
use crate::scene::{PlacedScenery, Scene};

/// The most emitters that are drawn or remembered, and the most points on the path of each.
const MOST_EMITTERS: usize = 512;
const MOST_POINTS: usize = 64;

/// Seconds between two pictures beyond which the second owes nothing to the first.
const LONGEST_GAP: f64 = 0.25;

/// Metres a second above which a slot has been teleported.
const FASTEST: f32 = 500.0;

type Pose = (Vec3, Quat);

/// Particles that come from one place.
struct Source<'a> {
    layers: &'a [Emitter],
    seed: u64,
    pose: Pose,
    flow: Flow<'a>,
}

enum Flow<'a> {
    /// All were born so many seconds ago.
    Burst(f32),
    /// They are born all the time, along a path if the slot has one.
    Steady(Option<&'a Trail>),
}

/// Where an entity's emitter has been.
struct Trail {
    layers: Arc<[Emitter]>,
    /// Times and poses, oldest first; never empty.
    path: VecDeque<(f64, Pose)>,
    /// Its velocity before that.
    velocity: Vec3,
    /// When it began to emit.
    began: f64,
}

/// The emitters that were drawn lately.
#[derive(Default)]
pub(super) struct Trails {
    by_seed: BTreeMap<u64, Trail>,
    /// The last picture, and the last of an earlier moment. Cameras that are drawn to images share a frame's moment.
    latest: Option<Glimpse>,
    earlier: Option<Glimpse>,
}

/// What is remembered of a picture.
#[derive(Clone, Copy)]
struct Glimpse {
    time: f64,
    sight: Sight,
    newest: Option<EntityId>,
}

fn longest_life(layers: &[Emitter]) -> f64 {
    layers.iter().map(|layer| f64::from(layer.life)).fold(0.0, f64::max)
}

impl Trail {
    fn latest(&self) -> (f64, Pose) {
        self.path[self.path.len() - 1]
    }

    fn extend(&mut self, time: f64, pose: Pose) {
        let (then, (place, _)) = self.latest();
        if place.distance(pose.0) > FASTEST * (time - then).max(0.02) as f32 {
            self.path.clear();
            self.velocity = Vec3::ZERO;
        }
        // The last point keeps up with the slot until it is a step beyond the one before, and while the slot is still.
        let step = longest_life(&self.layers) / (MOST_POINTS - 4) as f64;
        let before = self.path.len().checked_sub(2).map(|at| self.path[at]);
        let stays = |(_, earlier): (f64, Pose)| earlier == pose && self.latest().1 == pose;
        if before.is_some_and(|before| then - before.0 < step || time <= then || stays(before)) {
            self.path.pop_back();
        }
        self.path.push_back((time, pose));
        if self.path.len() > MOST_POINTS {
            self.path.pop_front();
        }
    }

    fn pose_at(&self, time: f64) -> Pose {
        let next = self.path.partition_point(|(then, _)| *then <= time);
        let (then, (place, turn)) = self.path[next.saturating_sub(1)];
        match self.path.get(next) {
            Some(_) if next == 0 => (place - self.velocity * (then - time) as f32, turn),
            Some((later, (goal, _))) => (place.lerp(*goal, ((time - then) / (later - then)) as f32), turn),
            None => (place, turn),
        }
    }
}

impl Trails {
    fn follow(&mut self, frame: &Frame, sight: &Sight, slots: &[(&PlacedScenery, &[Emitter])]) {
        let time = frame.time();
        let now = Glimpse { time, sight: *sight, newest: frame.replica.entities.last().map(|entity| entity.id) };
        self.earlier = self.latest.replace(now).filter(|latest| latest.time != time).or(self.earlier);
        let last = self.earlier.filter(|earlier| (0.0..LONGEST_GAP).contains(&(time - earlier.time)));
        // One that has gone stays while its last particles live.
        self.by_seed.retain(|_, trail| last.is_some() && time - trail.latest().0 < longest_life(&trail.layers));
        for (slot, layers) in slots.iter().filter(|(slot, _)| slot.entity.is_some()) {
            let (pose, is_full) = ((slot.position, slot.orientation), self.by_seed.len() >= MOST_EMITTERS * 2);
            match self.by_seed.get_mut(&slot.seed()) {
                Some(trail) if time - trail.latest().0 < LONGEST_GAP => {
                    if *trail.layers != **layers {
                        trail.layers = (*layers).into();
                    }
                    trail.extend(time, pose);
                }
                None if is_full => {}
                _ => {
                    // It is new if the last picture would have shown it.
                    let was_missed =
                        |sight: &Sight| sight.sees(slot.position, 0.0) && sight.distance(slot.position) < 30.0;
                    let is_new = last.is_some_and(|last| slot.entity > last.newest || was_missed(&last.sight));
                    let began = if is_new { time } else { f64::NEG_INFINITY };
                    let (path, velocity) = ([(time, pose)].into(), slot.velocity);
                    self.by_seed.insert(slot.seed(), Trail { layers: (*layers).into(), path, velocity, began });
                }
            }
        }
    }
}

impl Source<'_> {
    /// The share of a layer's particles that are worth drawing from here.
    fn detail(&self, layer: &Emitter, sight: &Sight, wind: f32) -> f32 {
        let (place, mut reach) = (self.pose.0, layer.reach(wind));
        if let Flow::Steady(Some(trail)) = self.flow {
            reach += trail.pose_at(trail.latest().0 - f64::from(layer.life)).0.distance(place);
        }
        let nearest = place.move_towards(sight.view.eye, layer.radius + layer.area.length() / 2.0);
        let pixels = layer.largest() / sight.pixel(nearest);
        if pixels > 0.1 && sight.sees(place, reach) { (pixels / 2.0).clamp(0.25, 1.0) } else { 0.0 }
    }

    fn count(&self, layer: &Emitter) -> f32 {
        match self.flow {
            Flow::Burst(age) if age < layer.life => layer.count as f32,
            Flow::Burst(_) => 0.0,
            Flow::Steady(_) => layer.rate * layer.life,
        }
    }

    /// Gives each living particle's number and age.
    fn each(&self, layer: &Emitter, time: f64, mut born: impl FnMut(u64, f32)) {
        let trail = match self.flow {
            Flow::Burst(age) => return (0..layer.count).for_each(|number| born(number.into(), age)),
            Flow::Steady(trail) => trail,
        };
        let (began, ended) = trail.map_or((f64::NEG_INFINITY, time), |trail| (trail.began, trail.latest().0));
        let (rate, phase) = (f64::from(layer.rate), f64::from(scatter(self.seed, 1)));
        let first = (began.max(time - f64::from(layer.life)) * rate - phase).ceil() as i64;
        for number in first..=(ended * rate - phase).floor() as i64 {
            born(number as u64, (time - (number as f64 + phase) / rate).max(0.0) as f32);
        }
    }

    /// Adds the particles of a layer whose rank is below `kept`.
    fn emit(&self, index: usize, kept: f32, scene: &Scene, frame: &Frame, sprites: &mut Sprites) {
        let (layer, weather, time) = (&self.layers[index], &frame.replica.weather, scene.time);
        let texture = patterns::image(&layer.pattern, frame.assets);
        let layer_seed = self.seed.wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(32) ^ (index as u64) << 48;
        self.each(layer, time, |number, age| {
            let seed = layer_seed.wrapping_add(number);
            let (rank, born) = (scatter(seed, 99), time - f64::from(age));
            if rank >= kept {
                return;
            }
            let pose = match self.flow {
                Flow::Steady(Some(trail)) if layer.trail => trail.pose_at(born),
                _ => self.pose,
            };
            let wind = if layer.wind > 0.0 { weather.wind(born) } else { Vec3::ZERO };
            let Some(mut sprite) = particle(layer, &Birth { seed, age, pose, wind }) else { return };
            let light = if layer.glow { Vec3::ONE } else { light_at(sprite.position, &scene.lights, &scene.lamps) };
            sprite.color *= light.extend(if kept < 1.0 { share(rank, kept, kept * 0.9) } else { 1.0 });
            sprite.texture = texture.clone();
            sprites.add(sprite, rank);
        });
    }
}

pub(super) fn add(scene: &Scene, frame: &Frame, slots: &[PlacedScenery], sprites: &mut Sprites) {
    let (sight, time) = (sprites.sight, scene.time);
    let mut emitters: Vec<_> = (slots.iter())
        .filter_map(|slot| if let Scenery::Emitter(layers) = slot.scenery { Some((slot, &layers[..])) } else { None })
        .filter(|(slot, _)| sight.sees(slot.position, slot.scenery.reach() + slot.velocity.length() * 4.0))
        .collect();
    keep_least(&mut emitters, MOST_EMITTERS, |(slot, _)| sight.distance(slot.position));
    let mut trails = frame.effects.trails.lock().unwrap_or_else(PoisonError::into_inner);
    trails.follow(frame, &sight, &emitters);

    let followed = trails.by_seed.iter().map(|(&seed, trail)| Source {
        layers: &trail.layers,
        seed,
        pose: trail.latest().1,
        flow: Flow::Steady(Some(trail)),
    });
    let loose = emitters.iter().filter(|(slot, _)| !trails.by_seed.contains_key(&slot.seed()));
    let loose = loose.map(|&(slot, layers)| Source {
        layers,
        seed: slot.seed(),
        pose: (slot.position, slot.orientation),
        flow: Flow::Steady(None),
    });
    let bursts = frame.effects.of(Group::Bursts).filter_map(|passing| {
        let EffectKind::Burst(layers) = &passing.effect.kind else { return None };
        Some(Source { layers, seed: !passing.seed, pose: passing.pose(frame)?, flow: Flow::Burst(passing.age(time)) })
    });
    let mut sources: Vec<_> = followed.chain(loose).chain(bursts).collect();
    keep_least(&mut sources, MOST_EMITTERS, |source| sight.distance(source.pose.0));

    let wind = frame.replica.weather.steady_wind(time).length() * 2.0;
    let layers = sources.iter().flat_map(|source| {
        let layers = source.layers.iter().enumerate();
        layers.map(move |(index, layer)| (source, index, source.detail(layer, &sight, wind), source.count(layer)))
    });
    let layers: Vec<_> = layers.filter(|(.., detail, count)| detail * count > 0.0).collect();
    // All are thinned alike, but by no more than four fifths; then the farthest are left out.
    let mut room = sprites.particles as f32;
    let thinning = (room / layers.iter().map(|(.., detail, count)| detail * count).sum::<f32>()).clamp(0.2, 1.0);
    for (source, index, detail, count) in layers {
        let kept = (detail * thinning).min(room / count);
        if kept > 0.001 {
            source.emit(index, kept, scene, frame, sprites);
            room -= kept * count;
        }
    }
}
