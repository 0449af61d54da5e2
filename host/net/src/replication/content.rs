//! What things hold, and the checks that stand between their bytes and a client's picture, sound and physics.

use std::sync::Arc;

use glam::Vec3;
use postcard::de_flavors::{Flavor, Slice};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tidelock_sim::{
    Animation, BodyDef, ControlScheme, Cue, EntityId, Model, Plain, Replica, ReplicaControls, ReplicaPlayer, SoundCue,
    Weather,
};

use super::values::{self, Values};
use super::{Malformed, require};
use crate::transport::plain_text;

/// The most bytes of any thing: enough for coloured terrain of 2,049 points a side.
pub const MOST_BYTES: usize = 36 << 20;
const MOST_STRINGS: usize = 200_000;
/// The most players, and the most lasting sounds.
pub const MOST_LISTED: usize = 4096;
const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Label,
    Body,
    Model,
    Animation,
    Values,
    Controls,
    Sounds,
    Scheme,
    Outline,
    Players,
    Kinds,
    Cue,
}

impl Kind {
    pub fn most_bytes(self) -> usize {
        if matches!(self, Self::Body | Self::Model | Self::Values) { MOST_BYTES } else { 4 << 20 }
    }
}

/// The things that an entity has beside its pose. Each has a label, and may lack the others.
pub mod aspect {
    use super::Kind;

    pub const LABEL: usize = 0;
    pub const BODY: usize = 1;
    pub const MODEL: usize = 2;
    pub const ANIMATION: usize = 3;
    pub const FIELDS: usize = 4;
    pub const COUNT: usize = 5;
    pub const KINDS: [Kind; COUNT] = [Kind::Label, Kind::Body, Kind::Model, Kind::Animation, Kind::Values];
}

/// The things that belong to no entity. Those before `COMMON` differ from one player to the next.
pub mod topic {
    use super::Kind;

    /// No values, or the player's entity and what it is predicted from.
    pub const AUTHORITY: usize = 0;
    /// The player's id, and their `player.shared`.
    pub const OWN: usize = 1;
    pub const CONTROLS: usize = 2;
    pub const SOUNDS: usize = 3;
    pub const SCHEME: usize = 4;
    pub const COMMON: usize = 5;
    /// The mode, the weather and gravity.
    pub const OUTLINE: usize = 5;
    pub const PLAYERS: usize = 6;
    pub const KINDS: usize = 7;
    /// This and each after it has one mod's `mod.shared`, under the mod's id, or nothing.
    pub const SHARED: usize = 8;
    pub const MOST: usize = 4096;

    pub fn kind(topic: usize) -> Kind {
        match topic {
            CONTROLS => Kind::Controls,
            SOUNDS => Kind::Sounds,
            SCHEME => Kind::Scheme,
            OUTLINE => Kind::Outline,
            PLAYERS => Kind::Players,
            KINDS => Kind::Kinds,
            _ => Kind::Values,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Label {
    pub class: Arc<str>,
    pub name: Option<Arc<str>>,
    pub state: Option<Arc<str>>,
    pub parent: Option<EntityId>,
}

pub enum Content {
    Label(Label),
    Body(Arc<BodyDef>),
    Model(Arc<Model>),
    Animation(Arc<Animation>),
    Values(Values),
    /// With an empty scheme.
    Controls(ReplicaControls),
    Sounds(Vec<SoundCue>),
    Scheme(Arc<ControlScheme>),
    Outline(Box<(Option<String>, Weather, Vec3)>),
    Players(Vec<ReplicaPlayer>),
    Kinds(Arc<tidelock_sim::Kinds>),
    Cue(Cue),
}

/// Adds a value to some bytes.
pub fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, bytes).expect("published data is plain");
}

/// Counts strings as they are read, since an empty one takes a byte here and some fifty in memory.
struct Counting<'a> {
    bytes: Slice<'a>,
    last: Option<u8>,
    strings: usize,
}

impl<'a> Flavor<'a> for Counting<'a> {
    type Remainder = usize;
    type Source = &'a [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        self.bytes.pop().inspect(|byte| self.last = Some(*byte))
    }

    fn size_hint(&self) -> Option<usize> {
        self.bytes.size_hint()
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'a [u8]> {
        // Floats come this way too, but not straight after their length.
        self.strings += usize::from(self.last.take().is_some_and(|length| usize::from(length) == count));
        if self.strings > MOST_STRINGS {
            Err(postcard::Error::DeserializeBadEncoding)
        } else {
            self.bytes.try_take_n(count)
        }
    }

    fn finalize(self) -> postcard::Result<usize> {
        Ok(self.strings)
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    weight: usize,
}

impl Decoder<'_> {
    fn read<T: DeserializeOwned>(&mut self) -> Result<T, Malformed> {
        let counting = Counting { bytes: Slice::new(self.bytes), last: None, strings: 0 };
        let mut deserializer = postcard::Deserializer::from_flavor(counting);
        let value = T::deserialize(&mut deserializer)?;
        self.weight = 4 * self.bytes.len() + 48 * deserializer.finalize()?;
        Ok(value)
    }
}

impl Content {
    /// Reads and checks a thing, and says about how much memory it takes.
    pub fn read(kind: Kind, bytes: &[u8]) -> Result<(Self, usize), Malformed> {
        require(bytes.len() <= kind.most_bytes(), "a part of the game's state is too large")?;
        let mut decoder = Decoder { bytes, weight: 0 };
        let content = match kind {
            Kind::Values => return values::read(bytes).map(|(values, weight)| (Self::Values(values), weight)),
            Kind::Label => Self::Label(decoder.read()?),
            Kind::Body => Self::Body(decoder.read()?),
            Kind::Model => Self::Model(decoder.read()?),
            Kind::Animation => Self::Animation(decoder.read()?),
            Kind::Controls => {
                let (contexts, values) = decoder.read()?;
                Self::Controls(ReplicaControls { contexts, values, ..ReplicaControls::default() })
            }
            Kind::Sounds => Self::Sounds(decoder.read()?),
            Kind::Scheme => Self::Scheme(decoder.read()?),
            Kind::Outline => Self::Outline(decoder.read()?),
            Kind::Players => Self::Players(harmless(decoder.read()?)?),
            Kind::Kinds => Self::Kinds(decoder.read()?),
            Kind::Cue => Self::Cue(decoder.read()?),
        };
        content.check().map_err(|why| Malformed(plain_text(&why, 200)))?;
        Ok((content, decoder.weight))
    }

    fn check(&self) -> Result<(), String> {
        let (what, checked) = match self {
            Self::Label(_) | Self::Values(_) | Self::Players(_) | Self::Kinds(_) => return Ok(()),
            Self::Body(body) => ("a body", body.check()),
            Self::Model(model) => ("a model", model.check()),
            Self::Animation(animation) => ("an entity", animation.check()),
            Self::Controls(controls) => ("the controls", controls.check()),
            Self::Sounds(sounds) if sounds.len() > MOST_LISTED => return Err("there are too many sounds".into()),
            Self::Sounds(sounds) => ("a sound", sounds.iter().try_for_each(SoundCue::check)),
            Self::Scheme(scheme) => ("the controls", scheme.check()),
            Self::Outline(outline) => ("the world", outline.1.check().and(Replica::check_gravity(outline.2))),
            Self::Cue(cue) => ("an effect or a sound", cue.check()),
        };
        checked.map_err(|why| format!("in {what}, {why}"))
    }
}

fn harmless(players: Vec<ReplicaPlayer>) -> Result<Vec<ReplicaPlayer>, Malformed> {
    require(players.len() <= MOST_LISTED, "there are too many players")?;
    let harmless = |player: ReplicaPlayer| ReplicaPlayer {
        name: plain_text(&player.name, LONGEST_NAME),
        score: player.score.filter(|score| score.is_finite()),
        shared: Plain::Nil,
        ..player
    };
    Ok(players.into_iter().map(harmless).collect())
}
