//! The sprites of one picture, held to a number and to an area.

use glam::{Vec3, Vec4};

use super::{Sight, share};
use crate::scene::{Sprite, View, within_reach};

/// The area of a sprite that is too small to be worth thinning out.
const SLIGHT: f32 = 0.0005;

/// A soft disc.
pub(super) fn speck(position: Vec3, size: f32, color: Vec4) -> Sprite {
    Sprite { position, size, stretch: Vec3::ZERO, angle: 0.0, color, additive: false, texture: None }
}

struct Entry {
    sprite: Sprite,
    depth: f32,
    /// In squares as high as the picture.
    area: f32,
    rank: f32,
}

pub(super) struct Sprites {
    pub sight: Sight,
    /// How many particles may be worked out.
    pub particles: usize,
    entries: Vec<Entry>,
}

impl Sprites {
    pub fn new(sight: Sight, particles: usize) -> Self {
        Self { sight, particles, entries: Vec::new() }
    }

    /// Adds a sprite, if it shows. Where there are too many, those of high `rank`, from 0 to 1, go first.
    pub fn add(&mut self, mut sprite: Sprite, rank: f32) {
        let (view, length) = (&self.sight.view, sprite.stretch.length());
        let depth = (sprite.position - view.eye).dot(view.forward);
        let is_seen = depth > View::NEAR && self.sight.sees(sprite.position, sprite.size + length);
        if !(is_seen && within_reach(sprite.position) && sprite.size > 0.0) {
            return;
        }
        let (size, scale) = (sprite.size, view.zoom / depth);
        // One that fills the picture fades, rather than blind the camera and then vanish behind it.
        sprite.color.w *= share(size * scale, 2.4, 1.2);
        if sprite.color.w > 0.004 {
            let area = (size * scale * (size + length * 2.0) * scale).min(2.0);
            self.entries.push(Entry { sprite, depth, area, rank });
        }
    }

    /// The sprites, farthest first, thinned out to cover no more than `overdraw` squares as high as the picture.
    pub fn finish(mut self, overdraw: f32) -> Vec<Sprite> {
        let mut large: Vec<_> = self.entries.iter_mut().filter(|entry| entry.area > SLIGHT).collect();
        if large.iter().map(|entry| entry.area).sum::<f32>() > overdraw {
            large.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            let mut covered = 0.0;
            for entry in large {
                covered += entry.area;
                entry.sprite.color.w *= share(covered, overdraw, overdraw * 0.8);
            }
            self.entries.retain(|entry| entry.sprite.color.w > 0.0);
        }
        self.entries.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        self.entries.into_iter().map(|entry| entry.sprite).collect()
    }
}
