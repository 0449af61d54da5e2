//! What an entity's model is doing. Saves store these: append variants, never reorder them.
//!
//! All of it but a ragdoll's pose is a function of the tick, so it changes only when a script asks for something or a
//! notify falls due. Clips and bones go by name, and nothing here reads a file.

mod play;
mod ragdoll;
mod ramp;

use std::sync::Arc;

use glam::{Quat, Vec3};
pub use play::{MOST_NOTIFIES, Play, Timing};
pub(crate) use ragdoll::Ragdoll;
pub use ragdoll::{Limb, LimbJoint, Limp, LimpBone, MOST_LIMBS, RagdollState};
pub use ramp::{Ease, Ramp};
use serde::{Deserialize, Serialize};

use crate::is_usable;

/// The layer that all others lie on.
pub const BASE_LAYER: &str = "base";

const MOST_LAYERS: usize = 8;
/// How many clips of a layer fade into each other at once. The oldest gives way.
const MOST_PLAYS: usize = 4;
const MOST_BENDS: usize = 64;
const MOST_MORPHS: usize = 128;

/// What an entity's model is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// The base first, and the others by name.
    pub layers: Vec<Layer>,
    /// What scripts do to bones, on top of the clips.
    pub bones: Vec<BoneOverride>,
    /// The weights that scripts gave to morph targets.
    pub morphs: Vec<Morph>,
    /// Where a ragdoll has its bones.
    pub limp: Option<Limp>,
}

/// Clips that replace each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Its name.
    pub name: Arc<str>,
    /// Each fades in over those before it, and only the last notifies.
    pub plays: Vec<Play>,
}

/// A change to a bone, in the axes of its entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bend {
    /// A turn about the bone's origin.
    pub turn: Quat,
    /// A shift.
    pub offset: Vec3,
    /// A factor on its size.
    pub scale: f32,
    /// The point that it looks at.
    pub target: Vec3,
    /// The most radians that it turns to look there.
    pub reach: f32,
}

/// A bone on its way from one [`Bend`] to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoneOverride {
    /// Which.
    pub bone: Arc<str>,
    ends: [Bend; 2],
    progress: Ramp,
}

/// A script's weight for the morph targets of one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    /// Their name.
    pub name: Arc<str>,
    /// The weight.
    pub weight: Ramp,
    /// How far that replaces what the clips give.
    pub share: Ramp,
}

/// A moment that a clip has reached.
#[derive(Clone, Debug, PartialEq)]
pub struct Notify {
    /// The clip's layer.
    pub layer: Arc<str>,
    /// The clip.
    pub clip: Arc<str>,
    /// The moment's name; `None` for the end.
    pub name: Option<Arc<str>>,
}

impl Bend {
    /// No change.
    pub const NONE: Self =
        Self { turn: Quat::IDENTITY, offset: Vec3::ZERO, scale: 1.0, target: Vec3::ZERO, reach: 0.0 };

    fn is_sound(&self) -> bool {
        let is_placed = self.turn.is_normalized() && is_usable(self.offset) && is_usable(self.target);
        is_placed && (0.0..=1000.0).contains(&self.scale) && (0.0..=4.0).contains(&self.reach)
    }
}

impl BoneOverride {
    /// The change at a tick, which may have a fraction.
    pub fn at(&self, tick: f64) -> Bend {
        let ([from, to], share) = (self.ends, self.progress.at(tick));
        if share >= 1.0 {
            return to;
        }
        let between = |from: f32, to: f32| (from + (to - from) * share).clamp(from.min(to), from.max(to));
        // An end that looks at nothing has no say in the target.
        let turned = if from.reach == 0.0 { 1.0 } else { share * f32::from(to.reach > 0.0) };
        Bend {
            turn: from.turn.lerp(to.turn, share),
            offset: crate::limits::confine(from.offset.lerp(to.offset, share)),
            scale: between(from.scale, to.scale),
            target: crate::limits::confine(from.target.lerp(to.target, turned)),
            reach: between(from.reach, to.reach),
        }
    }

    /// The tick from which it changes nothing.
    fn expiry(&self) -> Option<u64> {
        (self.ends[1] == Bend::NONE).then(|| self.progress.end())
    }
}

impl Morph {
    fn expiry(&self) -> Option<u64> {
        (self.share.goal() == 0.0).then(|| self.share.end())
    }
}

impl Layer {
    fn push(&mut self, play: Play, tick: u64) {
        // One that is replaced as it starts is never seen.
        self.plays.retain(|old| old.fade.at(tick as f64) > 0.0);
        if self.plays.len() >= MOST_PLAYS {
            self.plays.remove(0);
            self.plays[0].fade = Ramp::fixed(1.0);
        }
        self.plays.push(play);
    }

    /// The tick from which its last play hides the others.
    fn expiry(&self) -> Option<u64> {
        let last = self.plays.last()?;
        (self.plays.len() > 1 || last.clip.is_none()).then(|| last.fade.end())
    }
}

impl Animation {
    /// The clip of a layer, unless it is fading out.
    pub fn playing(&self, layer: &str) -> Option<&Play> {
        self.layers.iter().find(|it| *it.name == *layer)?.plays.last().filter(|play| play.clip.is_some())
    }

    /// [`playing`](Self::playing), to change it.
    pub fn playing_mut(&mut self, layer: &str) -> Option<&mut Play> {
        self.layers.iter_mut().find(|it| *it.name == *layer)?.plays.last_mut().filter(|play| play.clip.is_some())
    }

    /// Starts a clip on a layer.
    pub fn play(&mut self, layer: &str, play: Play, tick: u64) -> Result<(), String> {
        let place =
            self.layers.binary_search_by_key(&(layer != BASE_LAYER, layer), |it| (*it.name != *BASE_LAYER, &*it.name));
        match place {
            Ok(place) => self.layers[place].push(play, tick),
            Err(_) if self.layers.len() >= MOST_LAYERS => {
                return Err(format!("an entity can play on {MOST_LAYERS} layers at once\nhelp: stop one first"));
            }
            Err(place) => self.layers.insert(place, Layer { name: layer.into(), plays: vec![play] }),
        }
        Ok(())
    }

    /// Fades a layer's clip out.
    pub fn stop(&mut self, layer: &str, tick: u64, ticks: u32) {
        let is_playing = self.playing(layer).is_some();
        if let Some(layer) = self.layers.iter_mut().find(|it| is_playing && *it.name == *layer) {
            layer.push(Play::rest(tick, ticks), tick);
        }
    }

    /// Starts a bone on its way to a bend.
    pub fn bend(&mut self, bone: &str, to: Bend, tick: u64, ticks: u32, ease: Ease) -> Result<(), String> {
        let (progress, is_full) = (Ramp::fixed(0.0).toward(1.0, tick, ticks, ease), self.bones.len() >= MOST_BENDS);
        match self.bones.iter_mut().find(|it| *it.bone == *bone) {
            _ if !to.is_sound() => return Err("its numbers are too large".into()),
            Some(old) if old.ends[1] == to => {}
            Some(old) => (old.ends, old.progress) = ([old.at(tick as f64), to], progress),
            None if to == Bend::NONE => {}
            None if is_full => return Err(format!("scripts can set {MOST_BENDS} bones of an entity at once")),
            None => self.bones.push(BoneOverride { bone: bone.into(), ends: [Bend::NONE, to], progress }),
        }
        Ok(())
    }

    /// Starts a morph target on its way to a weight, or with `None` back to what the clips give.
    pub fn morph(&mut self, name: &str, to: Option<f32>, tick: u64, ticks: u32, ease: Ease) -> Result<(), String> {
        let (go, is_full) = (|ramp: Ramp, to| ramp.toward(to, tick, ticks, ease), self.morphs.len() >= MOST_MORPHS);
        match (self.morphs.iter_mut().find(|it| *it.name == *name), to) {
            (Some(old), Some(to)) => (old.weight, old.share) = (go(old.weight, to), go(old.share, 1.0)),
            (Some(old), None) => old.share = go(old.share, 0.0),
            (None, None) => {}
            (None, _) if is_full => return Err(format!("scripts can set {MOST_MORPHS} morphs of an entity at once")),
            (None, Some(to)) => {
                self.morphs.push(Morph { name: name.into(), weight: Ramp::fixed(to), share: go(Ramp::fixed(0.0), 1.0) })
            }
        }
        Ok(())
    }

    /// Roughly the bytes that it takes, beside its names, which it shares with the model's files.
    pub fn bytes(&self) -> usize {
        let plays = self.layers.iter().flat_map(|layer| &layer.plays);
        let played = plays.map(|play| size_of::<Play>() + 64 * (play.mask.len() + play.timing().notifies.len()));
        let limbs = self.limp.as_ref().map_or(0, |limp| limp.bones.len());
        256 + played.sum::<usize>() + 192 * self.bones.len() + 128 * self.morphs.len() + 1600 * limbs
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.bones.is_empty() && self.morphs.is_empty() && self.limp.is_none()
    }

    /// The first tick at which there is a notify to take or something to drop.
    pub(crate) fn due(&self, is_online: bool) -> Option<u64> {
        let notifies = self.layers.iter().filter_map(|layer| layer.plays.last()?.due(is_online));
        let layers = self.layers.iter().filter_map(Layer::expiry);
        let bones = self.bones.iter().filter_map(BoneOverride::expiry);
        let morphs = self.morphs.iter().filter_map(Morph::expiry);
        notifies.chain(layers).chain(bones).chain(morphs).chain(self.limp.as_ref().and_then(Limp::expiry)).min()
    }

    /// Drops what no longer shows.
    pub(crate) fn tidy(&mut self, tick: u64) {
        let is_past = |expiry: Option<u64>| expiry.is_some_and(|expiry| expiry <= tick);
        self.layers.retain_mut(|layer| {
            if is_past(layer.expiry()) {
                layer.plays.drain(..layer.plays.len() - 1);
                layer.plays.retain(|play| play.clip.is_some());
            }
            !layer.plays.is_empty()
        });
        self.bones.retain(|bone| !is_past(bone.expiry()));
        self.morphs.retain(|morph| !is_past(morph.expiry()));
        self.limp.take_if(|limp| is_past(limp.expiry()));
    }

    /// Takes the next notify that is due. `retime` gives the timing for a loop's next lap, if the clip still exists.
    pub(crate) fn take_notify(
        &mut self,
        tick: u64,
        is_online: bool,
        retime: &mut dyn FnMut(&str, &Play) -> Option<Arc<Timing>>,
    ) -> Option<Notify> {
        self.layers.iter_mut().find_map(|layer| {
            let play = layer.plays.last_mut()?;
            let name = play.take_due(tick, is_online, &mut |play| retime(&layer.name, play))?;
            let notify = Notify { layer: layer.name.clone(), clip: play.clip.clone()?, name };
            if notify.name.is_none() && !play.holds {
                let rest = Play::rest(tick, play.fade.ticks());
                layer.push(rest, tick);
            }
            Some(notify)
        })
    }

    /// Says what is wrong with one that a save held or a server sent.
    pub fn check(&self) -> Result<(), String> {
        let is_small =
            self.layers.len() <= MOST_LAYERS && self.bones.len() <= MOST_BENDS && self.morphs.len() <= MOST_MORPHS;
        let is_layer =
            |layer: &Layer| (1..=MOST_PLAYS).contains(&layer.plays.len()) && layer.plays.iter().all(Play::is_sound);
        let is_sound = is_small
            && self.layers.iter().all(is_layer)
            && self.bones.iter().all(|bone| bone.ends.iter().all(Bend::is_sound) && bone.progress.is_share())
            && self.morphs.iter().all(|morph| morph.weight.is_within(-100.0, 100.0) && morph.share.is_share())
            && self.limp.as_ref().is_none_or(Limp::is_sound);
        if is_sound { Ok(()) } else { Err("its animation is out of bounds".into()) }
    }
}
