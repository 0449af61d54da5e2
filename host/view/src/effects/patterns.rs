//! The pictures of particles and decals that need no file. They are white, to take any colour.

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use tidelock_assets::{Image, Library};
use tidelock_sim::{Pattern, scatter, wander};

use super::share;

const SIDE: usize = 64;

/// Gives the brightness and the opacity at a point, from -1 to 1 each way.
type Painter = fn(Vec2) -> (f32, f32);

/// `None` for a soft disc, which the rasteriser draws by itself.
pub(super) fn image(pattern: &Pattern, assets: &Library) -> Option<Arc<Image>> {
    static PAINTED: [OnceLock<Arc<Image>>; 5] = [const { OnceLock::new() }; 5];
    let (index, painter): (usize, Painter) = match pattern {
        Pattern::File(path) => return Some(assets.get(path)),
        Pattern::Soft => return None,
        Pattern::Disc => (0, |at| (1.0, share(at.length(), 0.95, 0.8))),
        Pattern::Puff => (1, puff),
        Pattern::Ring => (2, |at| (1.0, share((at.length() - 0.8).abs(), 0.15, 0.02))),
        Pattern::Leaf => (3, leaf),
        Pattern::Splat => (4, splat),
    };
    Some(PAINTED[index].get_or_init(|| paint(painter)).clone())
}

fn paint(painter: Painter) -> Arc<Image> {
    let texel = |index: usize| {
        let at = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let (brightness, opacity) = painter(at);
        let [grey, opacity] = [brightness, opacity].map(|value| (value * 255.0).round() as u8);
        u32::from_be_bytes([opacity, grey, grey, grey])
    };
    Arc::new(Image::new(SIDE, SIDE, (0..SIDE * SIDE).map(texel).collect()))
}

/// Smooth lumps, from -1 to 1.
fn lumps(at: Vec2) -> f32 {
    let row = |step: f32| wander((at.y.floor() + step + 64.0) as u64, f64::from(at.x));
    let down = at.y - at.y.floor();
    row(0.0) + (row(1.0) - row(0.0)) * down * down * (3.0 - 2.0 * down)
}

fn puff(at: Vec2) -> (f32, f32) {
    let billow = lumps(at * 2.3) * 0.6 + lumps(at * 4.9 + 9.0) * 0.3 + lumps(at * 10.0 + 20.0) * 0.1;
    let body = share(at.length() - billow * 0.25, 0.9, 0.15) * share(at.length(), 0.98, 0.8);
    (0.88 + billow * 0.12, body * body * (3.0 - 2.0 * body) * (0.85 + billow * 0.15))
}

fn leaf(at: Vec2) -> (f32, f32) {
    let half_width = (0.9 - at.y * at.y) * (0.52 + at.y * 0.14);
    (if at.x > 0.0 { 1.0 } else { 0.8 }, share(at.x.abs() - half_width, 0.03, -0.03))
}

fn splat(at: Vec2) -> (f32, f32) {
    let droplet = |index: u64| {
        let out = 0.5 + scatter(index, 0) * 0.38;
        at.distance(Vec2::from_angle(index as f32 * 2.4) * out) - (1.0 - out) * 0.22 * (0.4 + scatter(index, 1))
    };
    let blot = at.length() - 0.48 - lumps(at.normalize_or_zero() * 2.6 + 5.0) * 0.16;
    (0.9 + lumps(at * 5.0) * 0.1, share((0..14).map(droplet).fold(blot, f32::min), 0.03, -0.03))
}
