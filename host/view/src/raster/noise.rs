//! One tile of smooth noise, from which clouds, foam and the grain of the ground are all made.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{DVec2, Vec2};

use super::simd::{Cpu, F, I};

/// Texels along its side. Its largest features are 16 across, and its smallest 4.
const SIDE: u32 = 128;

/// Each holds its own value and those to its right, below, and both, so that one read is enough to mix them.
static TEXELS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let value = |at: u32| {
        let octaves =
            [(16, 0.62), (8, 0.36), (4, 0.2)].map(|(cell, weight)| octave(at % SIDE, at / SIDE, cell) * weight);
        ((octaves.iter().sum::<f32>() + 0.5) * 255.0) as u8
    };
    let values: Vec<_> = (0..SIDE * SIDE).map(value).collect();
    let at = |x: u32, y: u32| values[(y % SIDE * SIDE + x % SIDE) as usize];
    let places = (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE));
    places.map(|(x, y)| u32::from_le_bytes([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)])).collect()
});

/// Gradient noise, on a lattice that is shifted for each size of cell so that their zeros do not line up.
fn octave(x: u32, y: u32, cell: u32) -> f32 {
    let (x, y, cells) = (x + cell * 3 / 8, y + cell * 5 / 8, SIDE / cell);
    let within = (Vec2::new((x % cell) as f32, (y % cell) as f32) + 0.5) / cell as f32;
    let corner = |right: u32, below: u32| {
        let mut hash =
            ((x / cell + right) % cells + (y / cell + below) % cells * 131 + cell * 7919).wrapping_mul(SCRAMBLE);
        hash = (hash ^ hash >> 15).wrapping_mul(SCRAMBLE);
        hash = (hash ^ hash >> 13).wrapping_mul(SCRAMBLE);
        Vec2::from_angle((hash >> 16) as f32 / 65536.0 * TAU).dot(within - Vec2::new(right as f32, below as f32))
    };
    let share = within * within * (3.0 - within * 2.0);
    let row = |below| corner(0, below) + (corner(1, below) - corner(0, below)) * share.x;
    row(0) + (row(1) - row(0)) * share.y
}

const SCRAMBLE: u32 = 0x9e37_79b1;

/// Bits that seem random, for each pair of integers.
#[inline(always)]
pub(super) fn hash<C: Cpu>(x: I<C>, y: I<C>) -> I<C> {
    let hash = (x + y * 7919) * SCRAMBLE;
    let hash = (hash ^ hash >> 15) * SCRAMBLE;
    let hash = (hash ^ hash >> 13) * SCRAMBLE;
    hash ^ hash >> 16
}

/// The noise, laid level over the world.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    texels: &'static [u32; (SIDE * SIDE) as usize],
    /// Where a step of a metre along X leads on the tile.
    turn: Vec2,
    origin: Vec2,
}

impl Noise {
    /// With texels this many metres wide, turned by an angle, for positions from `origin`.
    pub(super) fn new(texel: f32, angle: f32, origin: DVec2) -> Self {
        let turn = Vec2::from_angle(angle) / texel;
        let origin = turn.as_dvec2().rotate(origin).rem_euclid(DVec2::splat(SIDE.into())).as_vec2();
        Self {
            texels: TEXELS[..].try_into().expect("it is made to this size"),
            turn,
            origin: if origin.is_finite() { origin } else { Vec2::ZERO },
        }
    }

    /// From about -0.5 to 0.5, and mostly within 0.2 of zero.
    #[inline(always)]
    pub(super) fn at<C: Cpu>(&self, x: F<C>, z: F<C>) -> F<C> {
        let u = x.mul_add(self.turn.x, z.mul_add(-self.turn.y, self.origin.x));
        let v = x.mul_add(self.turn.y, z.mul_add(self.turn.x, self.origin.y));
        let (left, top) = (u.floor(), v.floor());
        let four = I::gather(self.texels, (top.truncate() & (SIDE - 1)) << SIDE.ilog2() | left.truncate() & (SIDE - 1));
        let (across, down) = (u - left, v - top);
        let value = four.byte(0).lerp(four.byte(1), across).lerp(four.byte(2).lerp(four.byte(3), across), down);
        value.mul_add(1.0 / 255.0, -0.5)
    }
}
