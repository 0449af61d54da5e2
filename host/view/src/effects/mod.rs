//! Weather, lights, particles and effects that pass: all that dresses a scene beside its models.
//!
//! Nothing here is stepped. A particle, a raindrop or a flicker is worked out from the time and a seed when it is
//! drawn, so a frame that is not drawn costs nothing, and a pause freezes them all.

mod emitters;
mod fixtures;
mod lines;
mod outlines;
mod particles;
mod passing;
mod patterns;
mod rain;
mod sky;
mod sprites;

pub use passing::Effects;
pub(crate) use sky::lights;

use glam::Vec3;
use tidelock_sim::Color;

use crate::Frame;
use crate::scene::{PlacedScenery, Quality, Scene, View, unit_color};

/// The most that one picture shows.
struct Budget {
    lamps: usize,
    mists: usize,
    waters: usize,
    decals: usize,
    particles: usize,
    raindrops: usize,
    /// The area of all sprites together, in squares as high as the picture.
    overdraw: f32,
}

impl Budget {
    fn of(quality: Quality) -> Self {
        match quality {
            Quality::Low => {
                Self { lamps: 8, mists: 2, waters: 4, decals: 32, particles: 1500, raindrops: 1000, overdraw: 2.0 }
            }
            Quality::Medium => {
                Self { lamps: 16, mists: 4, waters: 8, decals: 64, particles: 4000, raindrops: 2000, overdraw: 4.0 }
            }
            Quality::High => Self {
                lamps: 48,
                mists: 8,
                waters: 16,
                decals: 256,
                particles: 12_000,
                raindrops: 4000,
                overdraw: 12.0,
            },
        }
    }
}

/// What a picture can show.
#[derive(Clone, Copy)]
struct Sight {
    view: View,
    /// The picture's height in pixels.
    height: f32,
    /// Metres at which fog hides everything.
    range: f32,
}

impl Sight {
    /// How much wider than high a picture is taken to be at most.
    const WIDEST: f32 = 3.6;

    /// Whether any of a sphere may show.
    fn sees(&self, center: Vec3, radius: f32) -> bool {
        let (view, offset) = (&self.view, center - self.view.eye);
        let (depth, rise) = (offset.dot(view.forward), 0.5 / view.zoom);
        let within = |across: f32, slope: f32| across.abs() - depth * slope <= radius * (1.0 + slope * slope).sqrt();
        offset.length() - radius < self.range
            && within(offset.dot(view.up), rise)
            && within(offset.dot(view.right), rise * Self::WIDEST)
    }

    fn distance(&self, point: Vec3) -> f32 {
        point.distance(self.view.eye).max(View::NEAR)
    }

    /// The metres that a pixel spans at a point.
    fn pixel(&self, point: Vec3) -> f32 {
        self.distance(point) / (self.view.zoom * self.height)
    }
}

/// From 0 at `from` to 1 at `to`.
fn share(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

fn rgb(color: Color) -> Vec3 {
    unit_color(color).truncate()
}

/// Keeps the items with the least keys, in order.
fn keep_least<T>(items: &mut Vec<T>, most: usize, key: impl Fn(&T) -> f32) {
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    items.truncate(most);
}

/// Adds all but the models to a scene, for a picture of this height.
pub(crate) fn dress(scene: &mut Scene, frame: &Frame, slots: &[PlacedScenery], height: f32) {
    let sight = Sight { view: scene.view, height: height.max(1.0), range: scene.lights.fog_density.recip() };
    let budget = Budget::of(frame.quality);
    let mut sprites = sprites::Sprites::new(sight, budget.particles);
    fixtures::add_lamps(scene, frame, slots, &budget, &mut sprites);
    fixtures::add_mists(scene, slots, &sight, &budget);
    fixtures::add_waters(scene, frame, slots, &sight, &budget);
    fixtures::add_decals(scene, frame, &sight, &budget);
    emitters::add(scene, frame, slots, &mut sprites);
    rain::add(scene, frame, &budget, &mut sprites);
    scene.sprites = sprites.finish(budget.overdraw);

    let own = outlines::lines(frame, &sight);
    for list in [&own, &frame.presentation.drawing.lines] {
        scene.translucent.extend(lines::ribbons(list, &sight.view, height));
    }
}
