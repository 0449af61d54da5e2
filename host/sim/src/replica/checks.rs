//! Checks on what is published but never saved. They pass all that scripts can make.

use glam::Vec3;

use crate::limits::{GRAVITY_LIMIT, check_name, each_between, usable, within};
use crate::{
    ActionDef, ActionTrigger, ActionValue, ControlScheme, Cue, Effect, EffectCue, EffectKind, Emitter, Figure, Replica,
    ReplicaControls, Shape, between,
};

/// The most actions, contexts, or keys of one part of an action.
const MOST_CONTROLS: usize = 512;
/// Of a model that is shown for a while: its slots, and the points of its shapes as [`Shape::points`] counts them.
const MOST_SLOTS: usize = 64;
const MOST_POINTS: usize = 40 * 512;

fn vector(field: &'static str, value: Vec3) -> Result<(), String> {
    usable(field, value).map(drop).map_err(String::from)
}

fn few(what: &str, count: usize, most: usize) -> Result<(), String> {
    if count <= most { Ok(()) } else { Err(format!("there are more than {most} {what}")) }
}

impl Replica {
    /// Says what is wrong with a value for its `gravity`.
    pub fn check_gravity(gravity: Vec3) -> Result<(), String> {
        within("gravity", gravity, GRAVITY_LIMIT).map(drop).map_err(String::from)
    }
}

impl Cue {
    /// Says what is wrong with it, if the picture or the mixer cannot take it.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Effect(EffectCue::Start(effect)) => check_effect(effect),
            Self::Effect(EffectCue::Clear) => Ok(()),
            Self::Sound(sound) => sound.check(),
        }
    }
}

fn check_effect(effect: &Effect) -> Result<(), String> {
    vector("position", effect.position)?;
    between("duration", effect.duration, 0.0, 1e10)?;
    if !effect.orientation.is_normalized() {
        return Err("its orientation is no rotation".into());
    }
    match &effect.kind {
        EffectKind::Burst(layers) => Emitter::check_all(layers),
        EffectKind::Decal { size, fade, .. } => {
            each_between("size", size.to_array(), 0.0005, 1000.0)?;
            between("fade", *fade, 0.0, 1e6)
        }
        EffectKind::Beam { to, width, length, .. } => vector("to", *to)
            .and(between("width", *width, 0.0, 1000.0))
            .and(between("length", length.unwrap_or(0.0), 0.0, 1e6)),
        EffectKind::Flash(light) => light.check(),
        EffectKind::Model { model, velocity, spin, gravity } => {
            few("slots", model.parts.len(), MOST_SLOTS)?;
            few("points", model.parts.iter().filter_map(|part| part.shape()).map(Shape::points).sum(), MOST_POINTS)?;
            model.check()?;
            vector("velocity", *velocity).and(vector("spin", *spin)).and(between("gravity", *gravity, -1e4, 1e4))
        }
        EffectKind::Outline { figure: Figure::Sphere(radius), .. } => between("radius", *radius, 0.0, 1e7),
        EffectKind::Outline { figure: Figure::Line(to) | Figure::Arrow(to) | Figure::Box(to), .. } => vector("to", *to),
    }
}

impl ControlScheme {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        few("actions or contexts", self.actions.len().max(self.contexts.len()), MOST_CONTROLS)?;
        self.contexts.iter().try_for_each(|context| check_name(&context.name))?;
        self.actions.iter().try_for_each(check_action)
    }
}

fn check_action(action: &ActionDef) -> Result<(), String> {
    let keys = action.keys.values().map(Vec::len).max().unwrap_or(0);
    few("keys or contexts", keys.max(action.contexts.len()), MOST_CONTROLS)?;
    action.contexts.iter().chain([&action.name]).try_for_each(|name| check_name(name))?;
    between("key_speed", action.mouse.unwrap_or(0.0), 0.0, 1e6)?;
    between("dead_zone", action.dead_zone, 0.0, 0.95)?;
    each_between("scale", action.scale.to_array(), -1e6, 1e6)?;
    let ticks = match action.trigger {
        ActionTrigger::Down => [0.0; 2],
        ActionTrigger::Hold { delay, interval } => [delay, interval.unwrap_or(0.0)],
        ActionTrigger::Tap(limit) => [limit; 2],
    };
    ticks.into_iter().try_for_each(|ticks| between("trigger", ticks, 0.0, 1e20))
}

impl ReplicaControls {
    /// Says what is wrong with how they stand.
    pub fn check(&self) -> Result<(), String> {
        few("actions or contexts", self.values.len().max(self.contexts.len()), MOST_CONTROLS)?;
        let is_finite = |(_, value): &(String, ActionValue)| match value {
            ActionValue::Button(_) => true,
            ActionValue::Axis(value) => value.is_finite(),
            ActionValue::Axis2(value) => value.is_finite(),
        };
        if self.values.iter().all(is_finite) { Ok(()) } else { Err("an action's value is not finite".into()) }
    }
}
