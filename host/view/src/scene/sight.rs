//! What is worth drawing, and how finely.

use glam::Vec3;

use super::{Lights, Quality, View};

/// Metres within which what is overhead is always kept, since it may keep the rain off.
const ROOFS: f32 = 30.0;
/// How many metres below the eye, or below what casts it, a shadow is taken to fall at most.
const SHADOW_DROP: f32 = 15.0;
/// The most metres from a thing to its shadow.
const LONGEST_SHADOW: f32 = 200.0;

/// Judges spheres for one picture.
pub(super) struct Sight {
    pub view: View,
    /// At 1, the detail of [`Quality::Medium`].
    pub detail: f32,
    /// The pixels that a metre fills, a metre away.
    pixels_a_metre: f32,
    /// The sides of the view, which pass through the eye and face in, each with how fast it nears the sun.
    sides: [(Vec3, f32); 4],
    sun_height: f32,
    fog_distance: f32,
}

impl Sight {
    pub fn new(view: View, (width, height): (usize, usize), lights: &Lights, quality: Quality) -> Self {
        let pixels_a_metre = view.zoom * height.max(1) as f32;
        let [across, upward] = [width, height].map(|side| view.forward * (side as f32 / 2.0 + 2.0) / pixels_a_metre);
        let sides = [across - view.right, across + view.right, upward - view.up, upward + view.up];
        let sides = sides.map(Vec3::normalize_or_zero).map(|side| (side, side.dot(lights.sun_direction)));
        let detail = match quality {
            Quality::Low => 0.5,
            Quality::Medium => 1.0,
            Quality::High => 2.0,
        };
        let (sun_height, fog_distance) = (lights.sun_direction.y.max(0.01), lights.fog_density.recip());
        Self { view, detail, pixels_a_metre, sides, sun_height, fog_distance }
    }

    /// The pixels that a metre fills at a distance, more or fewer by the quality.
    #[inline]
    pub fn pixels(&self, distance: f32) -> f32 {
        self.detail * self.pixels_a_metre / distance.max(View::NEAR)
    }

    /// Whether any of a sphere is within the picture's edges.
    #[inline]
    pub fn frames(&self, center: Vec3, radius: f32) -> bool {
        self.sides.iter().all(|(side, _)| side.dot(center - self.view.eye) >= -radius)
    }

    /// Whether what is in a sphere may be seen, or its shadow. False for NaN.
    #[inline]
    pub fn matters(&self, center: Vec3, radius: f32) -> bool {
        let offset = center - self.view.eye;
        let shadow = ((offset.y.max(0.0) + 2.0 * radius + SHADOW_DROP) / self.sun_height).min(LONGEST_SHADOW);
        let (mut is_framed, mut may_shade) = (true, true);
        for (side, sunward) in self.sides {
            let inside = side.dot(offset) + radius;
            is_framed &= inside >= 0.0;
            may_shade &= inside - sunward.min(0.0) * shadow >= 0.0;
        }
        let top = offset.y + radius;
        if !may_shade {
            return top > 0.0 && offset.length_squared() < (ROOFS + radius) * (ROOFS + radius);
        }
        let distance = offset.length();
        let across = 2.0 * radius * self.pixels(distance);
        // Fog has the horizon's colour, so what is large and stands against the higher sky still shows its outline.
        let is_lost = offset.dot(self.view.forward) - radius > self.fog_distance && (across < 24.0 || top < 0.0);
        !is_lost && across >= if is_framed { 1.0 } else { 6.0 }
    }
}
