//! An entity's place, turn and velocity in a packet.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Quat, Vec3};
use tidelock_sim::{EntityId, is_usable};

use super::bits::{Reader, Writer};
use super::{Malformed, require};

/// A client tells a teleport from a move by a count of this many bits.
const JUMP_BITS: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub orientation: Quat,
    pub velocity: Vec3,
}

/// What a pose is measured from. Poses in different frames are not blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Counts its teleports.
    pub jumps: u8,
    /// The entity on whose axes its place and turn are.
    pub carrier: Option<EntityId>,
}

/// How finely a pose is sent. One that has come to rest is always exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    Fine,
    Medium,
    Coarse,
    Exact,
}

impl Grain {
    /// Steps in a metre, steps in a metre a second, and bits in each part of a turn.
    fn scales(self) -> Option<(f32, f32, u32)> {
        match self {
            Self::Fine => Some((256.0, 64.0, 12)),
            Self::Medium => Some((64.0, 16.0, 9)),
            Self::Coarse => Some((16.0, 8.0, 7)),
            Self::Exact => None,
        }
    }
}

/// A pose, but for the parts that the client has already.
#[derive(Clone, Copy)]
pub struct Motion {
    pub grain: Grain,
    /// Whether another will follow.
    pub is_moving: bool,
    pub frame: Option<Frame>,
    /// From the packet's origin, unless it is exact or on a carrier.
    pub position: Vec3,
    pub orientation: Option<Quat>,
    pub velocity: Option<Vec3>,
}

fn nearest(value: f32) -> i64 {
    (value + 0.5_f32.copysign(value)) as i64
}

fn put_vector(bits: &mut Writer, vector: Vec3, scale: Option<f32>) {
    match scale {
        Some(scale) => bits.vector((vector * scale).to_array().map(nearest)),
        None => vector.to_array().into_iter().for_each(|part| bits.float(part)),
    }
}

fn take_vector(bits: &mut Reader, scale: Option<f32>) -> Result<Vec3, Malformed> {
    let vector = match scale {
        Some(scale) => Vec3::from(bits.vector()?.map(|part| part as f32)) / scale,
        None => Vec3::new(bits.float()?, bits.float()?, bits.float()?),
    };
    // From one edge of the world to the other is twice as far as a position can be.
    require(is_usable(vector / 4.0), "an entity's place or velocity is not finite, or is too large").map(|()| vector)
}

/// The steps on each side of zero in a part of a turn.
fn turn_steps(width: u32) -> i64 {
    (1 << (width - 1)) - 1
}

/// An upright entity has only a yaw. Of any other turn, the largest part follows from the other three.
fn put_turn(bits: &mut Writer, turn: Quat, width: Option<u32>) {
    let parts = turn.to_array();
    let Some(width) = width else { return parts.into_iter().for_each(|part| bits.float(part)) };
    let is_upright = turn.x.abs().max(turn.z.abs()) < 1e-4;
    bits.flag(is_upright);
    if is_upright {
        return bits.put(nearest(2.0 * turn.y.atan2(turn.w) / TAU * (2 << width) as f32) as u64, width + 1);
    }
    let largest = (0..4).max_by(|&a, &b| parts[a].abs().total_cmp(&parts[b].abs())).unwrap_or(3);
    let (steps, scale) = (turn_steps(width), turn_steps(width) as f32 / FRAC_1_SQRT_2.copysign(parts[largest]));
    bits.put(largest as u64, 2);
    for at in (0..4).filter(|at| *at != largest) {
        bits.put((nearest(parts[at] * scale).clamp(-steps, steps) + steps) as u64, width);
    }
}

fn take_turn(bits: &mut Reader, width: Option<u32>) -> Result<Quat, Malformed> {
    let Some(width) = width else {
        let turn = Quat::from_xyzw(bits.float()?, bits.float()?, bits.float()?, bits.float()?);
        require((turn.length_squared() - 1.0).abs() < 0.5, "an entity's orientation is no rotation")?;
        return Ok(if turn.is_normalized() { turn } else { turn.normalize() });
    };
    if bits.flag()? {
        return Ok(Quat::from_rotation_y(bits.take(width + 1)? as f32 * TAU / (2 << width) as f32));
    }
    let (largest, steps, mut parts) = (bits.take(2)? as usize, turn_steps(width) as f32, [0.0; 4]);
    for at in (0..4).filter(|at| *at != largest) {
        parts[at] = (bits.take(width)? as f32 - steps) / steps * FRAC_1_SQRT_2;
    }
    parts[largest] = (1.0 - Quat::from_array(parts).length_squared()).max(0.0).sqrt();
    Ok(Quat::from_array(parts).normalize())
}

impl Motion {
    pub fn write(&self, bits: &mut Writer) {
        let scales = self.grain.scales();
        bits.put(self.grain as u64, 2);
        if self.grain == Grain::Exact {
            bits.flag(self.is_moving);
        }
        bits.flag(self.frame.is_some());
        if let Some(Frame { jumps, carrier }) = self.frame {
            bits.put(jumps.into(), JUMP_BITS);
            bits.number(carrier.map_or(0, |id| id.0));
        }
        put_vector(bits, self.position, scales.map(|scales| scales.0));
        bits.flag(self.velocity.is_some());
        if let Some(velocity) = self.velocity {
            put_vector(bits, velocity, scales.map(|scales| scales.1));
        }
        bits.flag(self.orientation.is_some());
        if let Some(turn) = self.orientation {
            put_turn(bits, turn, scales.map(|scales| scales.2));
        }
    }

    pub fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        let grain = [Grain::Fine, Grain::Medium, Grain::Coarse, Grain::Exact][bits.take(2)? as usize];
        let scales = grain.scales();
        let frame = |bits: &mut Reader| {
            let (jumps, carrier) = (bits.take(JUMP_BITS)? as u8, bits.number()?);
            Ok(Frame { jumps, carrier: (carrier != 0).then_some(EntityId(carrier)) })
        };
        Ok(Self {
            grain,
            is_moving: grain != Grain::Exact || bits.flag()?,
            frame: bits.maybe(frame)?,
            position: take_vector(bits, scales.map(|scales| scales.0))?,
            velocity: bits.maybe(|bits| take_vector(bits, scales.map(|scales| scales.1)))?,
            orientation: bits.maybe(|bits| take_turn(bits, scales.map(|scales| scales.2)))?,
        })
    }
}
