//! Rain around the camera. It stops at the highest surface below it, and splashes there.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use tidelock_sim::scatter;

use super::sky::light_at;
use super::sprites::{Sprites, speck};
use super::{Budget, share};
use crate::Frame;
use crate::scene::{Scene, Sprite};

/// Cells along each side of the square in which it rains, and the metres across one.
const CELLS: usize = 36;
const CELL: f32 = 0.5;

/// The box of air that drops wrap around in.
const AIR: Vec3 = Vec3::new(CELLS as f32 * CELL - 2.0, 9.0, CELLS as f32 * CELL - 2.0);

/// Metres a second that drops fall, and seconds of that fall which a streak shows.
const FALL: f32 = 13.0;
const EXPOSURE: f32 = 0.045;

/// Seconds that a splash lasts.
const SPLASH: f64 = 0.22;

/// The most triangles that are searched for roofs and ground.
const MOST_TRIANGLES: usize = 60_000;

/// The highest surface at the middle of each cell of a grid that is fixed in the world.
struct Roofs {
    /// The first cell's middle, in cells.
    corner: Vec2,
    heights: Vec<f32>,
}

impl Roofs {
    fn around(center: Vec3, scene: &Scene) -> Self {
        let corner = (center.xz() / CELL).round() - (CELLS / 2) as f32;
        let mut roofs = Self { corner, heights: vec![f32::MIN; CELLS * CELLS] };
        let (mut room, mut points) = (MOST_TRIANGLES, Vec::new());
        for instance in &scene.opaque {
            let ([low, high], basis, mesh) = (instance.mesh.bounds, instance.basis(), &instance.mesh);
            let (middle, half) = (instance.position + basis * low.midpoint(high), basis.abs() * (high - low) / 2.0);
            let is_near = ((middle - center).abs() - half).xz().max_element() < AIR.x / 2.0;
            if !is_near || half.xz().max_element() < CELL / 2.0 || mesh.triangles.len() > room {
                continue;
            }
            room -= mesh.triangles.len();
            points.clear();
            points.extend(mesh.vertices.iter().map(|vertex| {
                let point = instance.position + basis * vertex.position;
                (point.xz() / CELL - corner).extend(point.y)
            }));
            mesh.triangles.iter().for_each(|triangle| roofs.cover(triangle.map(|index| points[index as usize])));
        }
        for water in &scene.waters {
            for (cell, height) in roofs.heights.iter_mut().enumerate() {
                let offset = (corner + Self::place(cell)) * CELL - water.position.xz();
                if water.size.is_none_or(|size| offset.abs().cmple(size / 2.0).all()) {
                    *height = height.max(water.position.y);
                }
            }
        }
        roofs
    }

    fn place(cell: usize) -> Vec2 {
        Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32)
    }

    /// Raises the cells under a triangle, whose corners are each a column, a row and a height.
    fn cover(&mut self, [a, b, c]: [Vec3; 3]) {
        let low = a.min(b).min(c).xy().ceil().max(Vec2::ZERO);
        let high = a.max(b).max(c).xy().floor().min(Vec2::splat(CELLS as f32 - 1.0));
        let (first, second) = (b - a, c - a);
        let area = first.xy().perp_dot(second.xy());
        if !low.cmple(high).all() || area.abs() < 1e-6 {
            return;
        }
        for row in low.y as usize..=high.y as usize {
            for column in low.x as usize..=high.x as usize {
                let offset = Vec2::new(column as f32, row as f32) - a.xy();
                let (u, v) = (offset.perp_dot(second.xy()) / area, first.xy().perp_dot(offset) / area);
                if u.min(v) >= -1e-4 && u + v <= 1.0001 {
                    let height = &mut self.heights[row * CELLS + column];
                    *height = height.max(a.z + first.z * u + second.z * v);
                }
            }
        }
    }

    fn above(&self, point: Vec3) -> f32 {
        let cell = (point.xz() / CELL - self.corner).round().as_uvec2().min(glam::UVec2::splat(CELLS as u32 - 1));
        self.heights[cell.y as usize * CELLS + cell.x as usize]
    }
}

pub(super) fn add(scene: &Scene, frame: &Frame, budget: &Budget, sprites: &mut Sprites) {
    let (weather, time, view) = (&frame.replica.weather, scene.time, &scene.view);
    let rain = weather.rain(time) as f32;
    if rain <= 0.0 {
        return;
    }
    let center = view.eye + view.forward * AIR * 0.38;
    let roofs = Roofs::around(center, scene);
    let tint = |point| light_at(point, &scene.lights, &scene.lamps) * Vec3::new(0.9, 0.95, 1.0) + 0.2;

    let (wind, blown) = (weather.wind(time).with_y(0.0) * 0.6, weather.drift(time).with_y(0.0) * 0.6);
    for drop in 0..(budget.raindrops as f32 * rain) as u64 {
        let chance = |index| scatter(drop, index);
        let fall = FALL * (0.8 + chance(0) * 0.4);
        let start = (Vec3::new(chance(1), chance(2), chance(3)) * AIR).as_dvec3();
        let moved = start + blown - DVec3::Y * (f64::from(fall) * time) - center.as_dvec3();
        let offset = moved.rem_euclid(AIR.as_dvec3()).as_vec3() - AIR / 2.0;
        let (position, stretch) = (center + offset, (wind - Vec3::Y * fall) * EXPOSURE / 2.0);
        if position.y > roofs.above(position) && position.distance(view.eye) > 1.0 {
            let size = (sprites.sight.pixel(position) * 1.6).max(0.012);
            let opacity = (0.3 + chance(4) * 0.35) * share((offset / AIR).abs().max_element(), 0.5, 0.4);
            sprites
                .add(Sprite { stretch, ..speck(position, size, tint(position).min(Vec3::ONE).extend(opacity)) }, 0.0);
        }
    }

    let likelihood = rain * budget.raindrops as f32 / 7000.0;
    for (cell, &height) in roofs.heights.iter().enumerate().filter(|(_, height)| **height > f32::MIN) {
        let place = roofs.corner + Roofs::place(cell);
        let seed = (place.x as i64 as u64) << 32 ^ place.y as i32 as u32 as u64;
        let clock = time / SPLASH + f64::from(scatter(seed, 0));
        let (chance, age) = (|index| scatter(seed, clock as u64 * 4 + index), clock.fract() as f32);
        if chance(1) < likelihood {
            let spot = (place + (Vec2::new(chance(2), chance(3)) - 0.5) * 0.7) * CELL;
            let position = Vec3::new(spot.x, height + 0.02 + age * 0.04, spot.y);
            let color = tint(position).min(Vec3::ONE).extend(0.7 * (1.0 - age));
            let stretch = view.right * (0.02 + age * 0.07);
            sprites.add(Sprite { stretch, ..speck(position, 0.04 + age * 0.03, color) }, 0.0);
        }
    }
}
