//! Sounds, as scripts ask for them. Saves store these: append variants, never reorder them.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::limits::{between, each_between, usable};
use crate::{EntityId, PlayerId};

/// The most bytes in a sound's path, and in its subtitle.
const MOST_TEXT: usize = 1024;

/// Which of the player's volume controls a sound obeys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SoundGroup {
    /// What happens in the world.
    #[default]
    Effects,
    /// Music.
    Music,
    /// Surroundings.
    Ambience,
    /// Speech.
    Voice,
    /// Menus and the HUD.
    Interface,
}

/// Where a sound is heard, around its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spread {
    /// It comes from one point.
    Point {
        /// The distance at which it has died away.
        range: f32,
    },
    /// It fills a box.
    Box {
        /// Edge to edge.
        size: Vec3,
        /// How far outside the box it has died away.
        edge: f32,
    },
    /// It fills a sphere.
    Sphere {
        /// The sphere's radius.
        radius: f32,
        /// How far outside the sphere it has died away.
        edge: f32,
    },
}

/// A file, and how it sounds. In a slot, it loops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundSource {
    /// The file's full path.
    pub file: Arc<str>,
    /// A factor on its amplitude.
    pub volume: f32,
    /// A factor on its speed.
    pub pitch: f32,
    /// Its volume control.
    pub group: SoundGroup,
    /// When voices are short, a higher one wins however faint it is.
    pub priority: f32,
    /// Its words, or the key of a message.
    pub subtitle: Option<Arc<str>>,
    /// Where it is heard, if it has a place.
    pub spread: Spread,
}

impl SoundSource {
    /// The least and the most `pitch`.
    pub const PITCHES: (f32, f32) = (0.05, 8.0);

    /// The `range` of a point, unless it is given another.
    pub const RANGE: f32 = 50.0;

    /// A file as it is, from a point.
    pub fn of(file: Arc<str>) -> Self {
        let (group, spread) = (SoundGroup::Effects, Spread::Point { range: Self::RANGE });
        Self { file, volume: 1.0, pitch: 1.0, group, priority: 0.0, subtitle: None, spread }
    }

    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        if self.file.len() > MOST_TEXT || self.subtitle.as_ref().is_some_and(|text| text.len() > MOST_TEXT) {
            return Err("a sound's path and its `subtitle` have at most 1,024 bytes each".into());
        }
        between("volume", self.volume, 0.0, 10.0)?;
        between("pitch", self.pitch, Self::PITCHES.0, Self::PITCHES.1)?;
        between("priority", self.priority, -1000.0, 1000.0)?;
        match self.spread {
            Spread::Point { range } => between("range", range, 0.01, 1e6),
            Spread::Box { size, edge } => {
                each_between("size", size.to_array(), 0.0, 1e6)?;
                between("edge", edge, 0.0, 1e6)
            }
            Spread::Sphere { radius, edge } => between("radius", radius, 0.0, 1e6).and(between("edge", edge, 0.0, 1e6)),
        }
    }

    /// The radius of a sphere that holds its area; 0 if it has none.
    pub fn reach(&self) -> f32 {
        match self.spread {
            Spread::Point { .. } => 0.0,
            Spread::Box { size, edge } => size.length() / 2.0 + edge,
            Spread::Sphere { radius, edge } => radius + edge,
        }
    }
}

/// Tells one playing sound from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SoundId {
    /// One that the simulation started. It keeps its number through saves.
    Simulation(u64),
    /// One that `client.lua` started.
    Client(u64),
}

/// A sound as it stood when it last started or changed. All its future follows from this, so a later cue of the same
/// id replaces an earlier one, and a listener who comes late needs only the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundCue {
    /// Which sound it is.
    pub id: SoundId,
    /// The tick at which it stood so.
    pub tick: u64,
    /// What it plays, with the volume that it has once `fade` is over.
    pub source: SoundSource,
    /// Where it is, or where `entity` was; with none it is everywhere.
    pub position: Option<Vec3>,
    /// What it follows.
    pub entity: Option<EntityId>,
    /// The only player who hears it.
    pub player: Option<PlayerId>,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Seconds of the file that have been played, in all rounds.
    pub played: f64,
    /// The volume that it had.
    pub level: f32,
    /// Seconds until it has the volume of `source`.
    pub fade: f32,
    /// Whether it ends with its fade.
    pub stopping: bool,
}

impl SoundCue {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        self.source.check()?;
        usable("position", self.position.unwrap_or_default())?;
        between("volume", self.level, 0.0, 10.0)?;
        between("start", self.played, 0.0, 1e12)?;
        between("fade", self.fade, 0.0, 1e6)
    }

    /// Lets seconds pass.
    pub fn advance(&mut self, seconds: f64) {
        let (target, step) = (self.source.volume, seconds as f32);
        self.played += seconds * f64::from(self.source.pitch);
        let level = if step >= self.fade { target } else { self.level + (target - self.level) * step / self.fade };
        (self.level, self.fade) = (level.clamp(0.0, 10.0), (self.fade - step).max(0.0));
    }

    /// Seconds until it is over, if its file is `length` long; `None` for a loop that nothing has stopped.
    pub fn remaining(&self, length: f64) -> Option<f64> {
        let to_end = (!self.looping).then(|| (length - self.played).max(0.0) / f64::from(self.source.pitch));
        to_end.into_iter().chain(self.stopping.then_some(f64::from(self.fade))).reduce(f64::min)
    }

    /// Whether it ignores pauses and the time scale. A sound whose end the simulation awaits never does.
    pub fn keeps_real_time(&self) -> bool {
        matches!(self.source.group, SoundGroup::Music | SoundGroup::Interface)
            && (self.looping || matches!(self.id, SoundId::Client(_)))
    }

    /// The form in which a save holds it.
    pub fn pack(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a cue is plain data")
    }

    /// Reads what [`Self::pack`] wrote, unless it is damaged.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok().filter(|cue: &Self| cue.check().is_ok())
    }
}
