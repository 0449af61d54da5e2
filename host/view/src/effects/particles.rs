//! Where a particle is at any age, and how it looks.

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use glam::{Quat, Vec2, Vec3};
use tidelock_sim::{Emitter, scatter, wander};

use super::sprites::speck;
use crate::scene::{Sprite, unit_color};

/// How a particle began.
pub(super) struct Birth {
    pub seed: u64,
    /// Seconds ago.
    pub age: f32,
    /// Where its source was, and which way that was turned.
    pub pose: (Vec3, Quat),
    /// The wind at the time.
    pub wind: Vec3,
}

/// The value at a share of the way through even steps.
fn along<S: Copy, T>(steps: &[S], share: f32, value: impl Fn(S) -> T) -> Option<T>
where
    T: Add<Output = T> + Mul<f32, Output = T>,
{
    let place = share * steps.len().checked_sub(1)? as f32;
    let from = *steps.get(place as usize)?;
    let to = steps.get(place as usize + 1).copied().unwrap_or(from);
    Some(value(from) * (1.0 - place.fract()) + value(to) * place.fract())
}

/// A direction within an angle of +Y, with each as likely as another for even `out` and `round`.
fn within_cone(spread: f32, out: f32, round: f32) -> Vec3 {
    let height = 1.0 - out * (1.0 - spread.cos());
    let across = Vec2::from_angle(round * TAU) * (1.0 - height * height).max(0.0).sqrt();
    Vec3::new(across.x, height, across.y)
}

/// An unlit, untextured particle, unless it has died.
pub(super) fn particle(layer: &Emitter, birth: &Birth) -> Option<Sprite> {
    let &Birth { seed, age, pose: (origin, turn), wind } = birth;
    let chance = |index| scatter(seed, index);
    let varied = |index| 1.0 - layer.variation * chance(index);
    let lived = age / (layer.life * varied(0));
    if !(0.0..1.0).contains(&lived) {
        return None;
    }
    let mut start = layer.area * (Vec3::new(chance(1), chance(2), chance(3)) - 0.5);
    if layer.radius > 0.0 {
        start += within_cone(TAU / 2.0, chance(4), chance(5)) * layer.radius * chance(6).sqrt();
    }
    let (aim, speed) = layer.velocity.normalize_and_length();
    let stray = Quat::from_rotation_arc(Vec3::Y, aim) * within_cone(layer.spread, chance(7), chance(8));
    let (thrown, pull) = (turn * stray * speed * varied(9), Vec3::NEG_Y * layer.gravity);

    // What is left of a speed under drag, and its first and second integrals.
    let kept = (-layer.drag * age).exp();
    let (coasted, fallen) = if layer.drag > 0.01 {
        let coasted = (1.0 - kept) / layer.drag;
        (coasted, (age - coasted) / layer.drag)
    } else {
        (age, age * age / 2.0)
    };
    // The wind takes about a second to get hold of it.
    let (wind, caught) = (wind * layer.wind, age / (age + 1.0));
    let mut position = origin + turn * start + thrown * coasted + pull * fallen + wind * age * caught;
    if layer.turbulence > 0.0 {
        let sway = |axis: u64| wander(seed ^ axis << 56, f64::from(age * 1.4 + chance(10)));
        position += Vec3::new(sway(1), sway(2) * 0.5, sway(3)) * layer.turbulence * caught;
    }
    let velocity = thrown * kept + pull * coasted + wind * caught;
    let stretch = velocity * layer.streak.min(age) / 2.0;
    let size = along(&layer.size, lived, |size| size)? * varied(11);
    Some(Sprite {
        stretch,
        angle: if layer.spin == 0.0 { 0.0 } else { chance(12) * TAU + layer.spin * (chance(13) * 2.0 - 1.0) * age },
        additive: layer.additive,
        ..speck(position - stretch, size, along(&layer.color, lived, unit_color)?)
    })
}
