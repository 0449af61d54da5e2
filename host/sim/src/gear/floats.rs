//! Waves, and what water does to a hull.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Buoyancy, Rigid};
use crate::DT;

/// The way that each wave runs, its length in metres, its speed and its share of the swell. They are the longest two
/// that the picture draws.
const WAVES: [(DVec2, f64, f64, f32); 2] =
    [(DVec2::new(0.955, 0.296), 13.0, 2.48, 0.7), (DVec2::new(0.362, 0.932), 5.3, 1.58, 0.3)];

/// A body of water at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Water {
    pub level: f32,
    /// How far its crests rise above that.
    pub swell: f32,
    pub time: f64,
}

impl Water {
    pub fn height(&self, position: Vec3) -> f32 {
        if self.swell == 0.0 {
            return self.level;
        }
        let wave = |&(way, length, speed, share): &(DVec2, f64, f64, f32)| {
            let turns = ((way.dot(position.xz().as_dvec2()) - speed * self.time) / length).fract();
            Vec2::from_angle((turns * TAU) as f32).y * share
        };
        self.level + self.swell * WAVES.iter().map(wave).sum::<f32>()
    }
}

impl Buoyancy {
    /// The centres of the eighths of a hull, each with the share of it that is under water. `bounds` are the centre and
    /// the size of the box around the body.
    fn eighths(&self, body: &Rigid, bounds: (Vec3, Vec3), surface: &Water) -> [(Vec3, f32); 8] {
        let ((center, size), turn) = (self.size.map_or(bounds, |size| (self.offset, size)), body.pose.rotation);
        // A thinner layer would be a spring too stiff for one step.
        let thinnest = 4.0 * body.gravity.length() * DT * DT / self.draft;
        let height = ((turn.inverse() * Vec3::Y).abs().dot(size) / 2.0).max(thinnest).max(1e-3);
        std::array::from_fn(|corner| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.25 } else { 0.25 }));
            let point = body.pose.translation + turn * (center + size * signs);
            (point, ((surface.height(point) - point.y) / height + 0.5).clamp(0.0, 1.0))
        })
    }

    /// The share of a hull that is under water.
    pub(crate) fn submersion(&self, body: &Rigid, bounds: (Vec3, Vec3), surface: &Water) -> f32 {
        self.eighths(body, bounds, surface).iter().map(|(_, share)| share / 8.0).sum()
    }

    /// Gives a body the water's impulses for one step, and returns its submersion.
    pub(crate) fn bear(&self, body: &mut Rigid, bounds: (Vec3, Vec3), surface: &Water) -> f32 {
        let eighths = self.eighths(body, bounds, surface);
        let submersion: f32 = eighths.iter().map(|(_, share)| share / 8.0).sum();
        if submersion.is_nan() || submersion <= 0.0 {
            return 0.0;
        }
        let (wet, turn) = ((submersion / self.draft.min(1.0)).min(1.5), body.pose.rotation);
        let lost = |drag: f32| 1.0 - (1.0 + drag * wet * DT).recip();
        let slowing = turn * (turn.inverse() * body.velocity * self.drag.map(lost));
        body.push(-slowing * body.mass, body.center);

        let up = turn * Vec3::Y;
        // Beyond its side it is turned as hard as on it, even from keel up.
        let tilt = if up.y < 0.0 { up.cross(Vec3::Y).normalize_or(turn * Vec3::Z) } else { up.cross(Vec3::Y) };
        let change = tilt * (self.righting * wet * DT) - body.spin * lost(self.spin_drag);
        if let Some(inertia) = Some(body.agility.inverse()).filter(|inertia| inertia.is_finite()) {
            body.twist(inertia * change);
        }

        let lift = Vec3::Y * (-body.gravity.y * body.mass * DT / (8.0 * self.draft));
        eighths.into_iter().for_each(|(point, share)| body.push(lift * share, point));
        submersion.min(1.0)
    }
}
