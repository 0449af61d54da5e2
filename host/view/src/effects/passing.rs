//! The effects that are under way.

use std::collections::VecDeque;
use std::sync::Mutex;

use glam::{Quat, Vec3};
use tidelock_sim::{Effect, EffectCue, EffectKind, TICK_RATE, orientation};

use super::emitters::Trails;
use crate::{Frame, LooseModel};

/// The kinds of effect, each with a limit of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Bursts,
    Decals,
    Beams,
    Flashes,
    Models,
    Outlines,
}

/// For each [`Group`], its name and how many it holds.
const LIMITS: [(&str, usize); 6] =
    [("bursts", 512), ("decals", 512), ("beams", 1024), ("flashes", 256), ("models", 512), ("debug shapes", 4096)];

/// An effect that has started.
pub(super) struct Passing {
    pub effect: Effect,
    pub seed: u64,
    start: f64,
    end: f64,
    /// For a model, where it has come to.
    model: Option<LooseModel>,
}

impl Passing {
    pub fn age(&self, time: f64) -> f32 {
        (time - self.start).max(0.0) as f32
    }

    /// The share of its time that is still to come.
    pub fn left(&self, time: f64) -> f32 {
        (1.0 - self.age(time) / self.effect.duration.max(1e-6)).max(0.0)
    }

    /// Where it is in the world, unless it was stuck to an entity that has gone or is hidden.
    pub fn pose(&self, frame: &Frame) -> Option<(Vec3, Quat)> {
        let Effect { position, orientation, entity, .. } = self.effect;
        let Some(id) = entity else { return Some((position, orientation)) };
        let entity = frame.replica.entity(id).filter(|_| !frame.presentation.hidden.contains(&id))?;
        let (origin, turn) = entity.pose(frame.blend);
        Some((origin + turn * position, turn * orientation))
    }

    fn move_model(&mut self, time: f64) {
        let (age, effect) = (self.age(time), &self.effect);
        if let (Some(loose), EffectKind::Model { velocity, spin, gravity, .. }) = (&mut self.model, &effect.kind) {
            loose.position = effect.position + *velocity * age - Vec3::Y * (gravity * age * age / 2.0);
            loose.orientation = effect.orientation * orientation(*spin * age);
        }
    }
}

/// The effects that are under way.
#[derive(Default)]
pub struct Effects {
    /// By [`Group`], oldest first.
    groups: [VecDeque<Passing>; 6],
    started: u64,
    /// No effect ends before this time.
    next_end: f64,
    has_overflowed: [bool; 6],
    warnings: Vec<String>,
    /// Only drawing knows where slots are, so it keeps this.
    pub(super) trails: Mutex<Trails>,
}

impl Effects {
    /// Starts an effect, at `time` seconds of game time.
    pub fn start(&mut self, cue: &EffectCue, time: f64) {
        let EffectCue::Start(effect) = cue else {
            self.trails = Mutex::default();
            return self.groups.iter_mut().for_each(VecDeque::clear);
        };
        let (mut end, mut loose) = (time + f64::from(effect.duration), None);
        let group = match &effect.kind {
            EffectKind::Burst(_) => Group::Bursts,
            EffectKind::Decal { .. } => Group::Decals,
            EffectKind::Beam { .. } => Group::Beams,
            EffectKind::Flash(_) => Group::Flashes,
            EffectKind::Model { model, .. } => {
                let Effect { position, orientation, .. } = **effect;
                loose =
                    Some(LooseModel { model: model.clone(), position, orientation, is_held: false, slots_so_far: 0 });
                Group::Models
            }
            EffectKind::Outline { .. } => {
                // It ends as a tick arrives, so one that a script repeats each tick neither blinks nor doubles.
                let rate = f64::from(TICK_RATE);
                let ticks = (f64::from(effect.duration) * rate).round().max(1.0);
                end = ((time * rate - 1e-6).ceil() + ticks - 1.0 + 1e-6) / rate;
                Group::Outlines
            }
        };
        let (list, (name, most)) = (&mut self.groups[group as usize], LIMITS[group as usize]);
        if list.len() >= most {
            list.pop_front();
            // Decals are meant to pile up and give way.
            if group != Group::Decals && !std::mem::replace(&mut self.has_overflowed[group as usize], true) {
                self.warnings.push(format!("more than {most} {name} are showing at once, so the oldest end early"));
            }
        }
        self.started += 1;
        self.next_end = self.next_end.min(end);
        list.push_back(Passing { effect: (**effect).clone(), seed: self.started, start: time, end, model: loose });
    }

    /// Is told of each frame of the client, whether or not it is drawn.
    pub fn advance(&mut self, time: f64) {
        if time > self.next_end {
            self.groups.iter_mut().for_each(|list| list.retain(|passing| time <= passing.end));
            self.next_end = self.groups.iter().flatten().map(|passing| passing.end).fold(f64::INFINITY, f64::min);
        }
        self.groups[Group::Models as usize].iter_mut().for_each(|passing| passing.move_model(time));
    }

    /// What a limit has dropped since the last call. Each limit is told of once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The models that are showing for a while.
    pub(crate) fn models(&self) -> impl Iterator<Item = &LooseModel> {
        self.of(Group::Models).filter_map(|passing| passing.model.as_ref())
    }

    pub(super) fn of(&self, group: Group) -> impl Iterator<Item = &Passing> {
        self.groups[group as usize].iter()
    }
}
