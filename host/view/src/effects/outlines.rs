//! The lines of beams, of debugging shapes and of lightning.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use tidelock_sim::{Color, EffectKind, Figure, Strike, scatter};

use super::Sight;
use super::passing::Group;
use crate::{Frame, Line};

/// Lines beyond which no further debugging shape is drawn.
const MOST_LINES: usize = 12_000;

/// The lines in a circle, and in a bolt of lightning.
const CIRCLE: usize = 20;
const BOLT: u64 = 18;

fn faded(Color([red, green, blue, opacity]): Color, by: f32) -> Color {
    Color([red, green, blue, (f32::from(opacity) * by) as u8])
}

pub(super) fn lines(frame: &Frame, sight: &Sight) -> Vec<Line> {
    let (weather, time, mut lines) = (&frame.replica.weather, frame.time(), Vec::new());
    if let Some(strike) = weather.strike(time) {
        bolt(strike, weather.flash(time), sight, &mut lines);
    }
    for passing in frame.effects.of(Group::Beams) {
        let EffectKind::Beam { to, color, width, length } = passing.effect.kind else { continue };
        let (from, left) = (passing.effect.position, passing.left(time));
        lines.push(match length {
            None => Line { from, to, width: width * (0.5 + left / 2.0), color: faded(color, left) },
            Some(length) => {
                let tail = to.lerp(from, left);
                Line { from: tail, to: tail.move_towards(to, length), width, color }
            }
        });
    }
    for passing in frame.effects.of(Group::Outlines) {
        let (effect, is_full) = (&passing.effect, lines.len() >= MOST_LINES);
        if let (EffectKind::Outline { figure, color }, false) = (&effect.kind, is_full) {
            let add = |from, to| lines.push(Line { from, to, width: 0.0, color: *color });
            outline(*figure, effect.position, effect.orientation, add);
        }
    }
    lines
}

fn outline(figure: Figure, at: Vec3, turn: Quat, mut add: impl FnMut(Vec3, Vec3)) {
    let planes = [(Vec3::X, Vec3::Y, Vec3::Z), (Vec3::Y, Vec3::Z, Vec3::X), (Vec3::Z, Vec3::X, Vec3::Y)];
    match figure {
        Figure::Line(to) => add(at, to),
        Figure::Arrow(to) => {
            add(at, to);
            let (way, length) = (to - at).normalize_and_length();
            let ((across, up), head) = (way.any_orthonormal_pair(), (length * 0.25).min(0.5));
            [across, -across, up, -up].into_iter().for_each(|side| add(to, to + (side * 0.4 - way) * head));
        }
        Figure::Box(size) => {
            let corner = |signs: Vec3| at + turn * (signs * size / 2.0);
            for (along, across, up) in planes {
                for edge in [across + up, across - up, up - across, -across - up] {
                    add(corner(edge - along), corner(edge + along));
                }
            }
        }
        Figure::Sphere(radius) => {
            for (_, across, up) in planes {
                let point = |step: usize| {
                    let round = Vec2::from_angle(step as f32 / CIRCLE as f32 * TAU) * radius;
                    at + across * round.x + up * round.y
                };
                (0..CIRCLE).for_each(|step| add(point(step), point(step + 1)));
            }
        }
    }
}

/// A bolt is always far off, but this side of the fog.
fn bolt(strike: Strike, flash: f32, sight: &Sight, lines: &mut Vec<Line>) {
    if flash <= 0.0 {
        return;
    }
    let distance = (sight.range * 0.7).min(300.0);
    let way = Vec2::from_angle(scatter(strike.seed, 0) * TAU) * distance;
    let (stride, color) = (distance * 0.036, faded(Color([236, 240, 255, 255]), flash.sqrt()));
    let step = |index: u64| {
        let jag = |axis: u64| (scatter(strike.seed, index * 2 + axis) - 0.5) * 1.7;
        Vec3::new(jag(1), -1.0, jag(2)) * stride
    };
    let mut from = sight.view.eye + Vec3::new(way.x, stride * (BOLT - 3) as f32, way.y);
    for index in 0..BOLT {
        let to = from + step(index);
        lines.push(Line { from, to, width: stride * 0.1, color });
        if index % 5 == 2 {
            let mut tip = from;
            for twig in 0..4 {
                let from = tip;
                tip += (step(BOLT + index * 4 + twig) - step(index).with_y(0.0)) * 0.7;
                lines.push(Line { from, to: tip, width: stride * 0.04, color: faded(color, 0.7 - twig as f32 * 0.15) });
            }
        }
        from = to;
    }
}
