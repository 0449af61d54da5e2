//! Lights, particles, fog and water. Saves store these: append variants, never reorder them.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Color;
use crate::limits::{between, each_between};

/// The most layers of particles, and the most steps in a size or a colour that changes.
const MOST_STEPS: usize = 8;

/// The most particles of one layer at a time.
const MOST_PARTICLES: f64 = 2000.0;

/// A slot's light, emitter, fog or water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scenery {
    /// A light.
    Light(Light),
    /// Layers of particles.
    Emitter(Vec<Emitter>),
    /// An ellipsoid of fog.
    Fog {
        /// Edge to edge.
        size: Vec3,
        /// Its colour by day.
        color: Color,
        /// How much of the light a metre of its middle takes away.
        density: f32,
    },
    /// A level surface of water.
    Water {
        /// Edge to edge in X and Z.
        size: Vec2,
        /// Its colour where it is deep.
        color: Color,
        /// Metres that can be seen through it.
        clarity: f32,
        /// From 0 to 1; `None` leaves them to the wind.
        waves: Option<f32>,
    },
}

/// A point light, or a spot light that shines along -Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// Its colour.
    pub color: Color,
    /// At 1, it is as bright close by as the sun.
    pub intensity: f32,
    /// Metres at which it has faded to nothing.
    pub radius: f32,
    /// For a spot light, the angle from its axis to its rim.
    pub cone: Option<f32>,
    /// The share of its light that comes and goes.
    pub flicker: f32,
    /// Metres across the glow in the air around it.
    pub halo: f32,
    /// Whether it is out by day.
    pub night_only: bool,
}

/// The picture of a particle or a decal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pattern {
    /// The full path of an image.
    File(Arc<str>),
    /// A disc that fades from its middle.
    Soft,
    /// A disc with a sharp edge.
    Disc,
    /// A small cloud.
    Puff,
    /// A thin circle.
    Ring,
    /// A leaf.
    Leaf,
    /// A blot with droplets around it.
    Splat,
}

/// One layer of particles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// Particles a second, from a slot.
    pub rate: f32,
    /// Particles in a burst.
    pub count: u32,
    /// Seconds that one lives at most.
    pub life: f32,
    /// The share by which a particle's life, speed and size may each fall short.
    pub variation: f32,
    /// Metres a second at birth, along the slot's axes.
    pub velocity: Vec3,
    /// The angle by which that may stray.
    pub spread: f32,
    /// The ball in which they are born.
    pub radius: f32,
    /// The box in which that ball lies, edge to edge.
    pub area: Vec3,
    /// Metres a second, each second, downward.
    pub gravity: f32,
    /// How fast they lose speed, each second.
    pub drag: f32,
    /// The share of the wind's speed that they take on.
    pub wind: f32,
    /// Metres that they wander off course.
    pub turbulence: f32,
    /// The most radians a second that they turn.
    pub spin: f32,
    /// Seconds of its flight that one is drawn along.
    pub streak: f32,
    /// Metres across, at even steps of a life.
    pub size: Vec<f32>,
    /// Colour and opacity, at even steps of a life.
    pub color: Vec<Color>,
    /// Their picture.
    pub pattern: Pattern,
    /// Whether they add their light to what is behind them.
    pub additive: bool,
    /// Whether they shine by themselves.
    pub glow: bool,
    /// Whether they stay behind as the slot moves.
    pub trail: bool,
}

impl Pattern {
    /// The path of the file that it names.
    pub fn file_mut(&mut self) -> Option<&mut Arc<str>> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Light {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        between("intensity", self.intensity, 0.0, 100.0)?;
        between("radius", self.radius, 0.01, 1000.0)?;
        between("cone", self.cone.unwrap_or(1.0), 0.01, FRAC_PI_2)?;
        between("flicker", self.flicker, 0.0, 1.0).and(between("halo", self.halo, 0.0, 100.0))
    }
}

impl Emitter {
    /// Says what is wrong with a list of layers.
    pub fn check_all(layers: &[Self]) -> Result<(), String> {
        if !(1..=MOST_STEPS).contains(&layers.len()) {
            return Err(format!("particles have from 1 to {MOST_STEPS} layers"));
        }
        layers.iter().try_for_each(Self::check)
    }

    fn check(&self) -> Result<(), String> {
        if ![self.size.len(), self.color.len()].iter().all(|steps| (1..=MOST_STEPS).contains(steps)) {
            return Err(format!("`size` and `color` are each one value, or a list of at most {MOST_STEPS}"));
        }
        let ranges = [
            ("rate", self.rate, 0.0, 1e5),
            ("count", self.count as f32, 0.0, MOST_PARTICLES),
            ("life", self.life, 0.01, 120.0),
            ("variation", self.variation, 0.0, 1.0),
            ("velocity", self.velocity.length(), 0.0, 1e4),
            ("spread", self.spread, 0.0, PI + 0.01),
            ("radius", self.radius, 0.0, 1e4),
            ("area", self.area.length(), 0.0, 1e4),
            ("gravity", self.gravity, -1e4, 1e4),
            ("drag", self.drag, 0.0, 100.0),
            ("wind", self.wind, 0.0, 10.0),
            ("turbulence", self.turbulence, 0.0, 1e3),
            ("spin", self.spin, -1e3, 1e3),
            ("streak", self.streak, 0.0, 10.0),
        ];
        let mut ranges = ranges.into_iter().chain(self.size.iter().map(|size| ("size", *size, 0.0, 1e3)));
        ranges.try_for_each(|(name, value, least, most)| between(name, value, least, most))?;
        if f64::from(self.rate * self.life) > MOST_PARTICLES {
            return Err(format!("`rate` times `life` may be at most {MOST_PARTICLES} particles"));
        }
        Ok(())
    }

    /// Makes all its lengths so many times as long.
    pub fn scale(&mut self, by: f32) {
        (self.velocity, self.area) = (self.velocity * by, self.area * by);
        let lengths = [&mut self.radius, &mut self.gravity, &mut self.turbulence];
        lengths.into_iter().chain(&mut self.size).for_each(|length| *length *= by);
    }

    /// Metres across its largest particle.
    pub fn largest(&self) -> f32 {
        self.size.iter().copied().fold(0.0, f32::max)
    }

    /// How many metres its particles get from a slot at rest, in a wind of this speed.
    pub fn reach(&self, wind: f32) -> f32 {
        let coasting = self.life.min(self.drag.recip());
        let flight = self.velocity.length() * (coasting + self.streak) + self.gravity.abs() * coasting * self.life;
        flight
            + wind * self.wind * self.life
            + self.radius
            + self.area.length() / 2.0
            + self.turbulence
            + self.largest()
    }
}

impl Scenery {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        let extent = |sides: &[f32]| each_between("size", sides, 0.01, 1e6);
        match self {
            Self::Light(light) => light.check(),
            Self::Emitter(layers) => Emitter::check_all(layers),
            Self::Fog { size, density, .. } => extent(size.as_ref()).and(between("density", *density, 0.0, 100.0)),
            Self::Water { size, clarity, waves, .. } => extent(size.as_ref())
                .and(between("clarity", *clarity, 0.01, 1000.0))
                .and(between("waves", waves.unwrap_or(0.0), 0.0, 1.0)),
        }
    }

    /// How many metres it reaches from its slot, in a strong wind.
    pub fn reach(&self) -> f32 {
        match self {
            Self::Light(light) => light.radius.max(light.halo),
            Self::Emitter(layers) => layers.iter().map(|layer| layer.reach(15.0)).fold(0.0, f32::max),
            Self::Fog { size, .. } => size.max_element() / 2.0,
            Self::Water { size, .. } => size.length() / 2.0,
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let layers = if let Self::Emitter(layers) = self { layers.as_slice() } else { &[] };
        let path = |layer: &Emitter| if let Pattern::File(path) = &layer.pattern { path.len() } else { 0 };
        size_of::<Self>()
            + layers.iter().map(|layer| size_of::<Emitter>() + MOST_STEPS * 8 + path(layer)).sum::<usize>()
    }

    /// The paths of the files that it names.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Arc<str>> {
        let layers = if let Self::Emitter(layers) = self { layers.as_mut_slice() } else { &mut [] };
        layers.iter_mut().filter_map(|layer| layer.pattern.file_mut())
    }
}
