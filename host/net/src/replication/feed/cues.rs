//! Effects and sounds. Each is a thing of its own, which packets name until one of them is acknowledged.

use std::hash::BuildHasher;
use std::mem::discriminant;

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tidelock_sim::{Cue, Effect, EffectCue, EffectKind, SoundCue, Spread};

use super::Round;
use super::library::{MOST_INLINE, Supply};
use super::post::Cargo;
use crate::replication::content::{self, Kind};
use crate::replication::packet::Notice;
use crate::replication::things::Current;

/// Ticks between repeats, and after which a cue is given up.
const REPEAT: u64 = 4;
const LIFE: u64 = 120;
const MOST_WAITING: usize = 256;
const MOST_FAMILIES: usize = 256;
/// Metres that a camera may be from its player, and still hear all that it should.
const CAMERA_SLACK: f32 = 100.0;

struct Waiting {
    thing: Current,
    /// Cues of one family are alike, and serve each other as bases.
    family: u64,
    tick: u64,
    /// The clock at which it is next sent, and at which it is given up.
    due: u64,
    expires: u64,
    is_sent: bool,
}

#[derive(Default)]
pub struct Cues {
    /// By id.
    waiting: Vec<Waiting>,
    bases: FxHashMap<u64, u64>,
}

/// Whether a sound is for the player, and reaches to within `slack` metres of them.
pub fn is_audible(round: &Round, sound: &SoundCue, slack: f32) -> bool {
    let followed = sound.entity.and_then(|id| round.source.slot_of(id)).map(|slot| round.source.marks[slot].position);
    let range = if let Spread::Point { range } = sound.source.spread { range } else { sound.source.reach() };
    let is_near = |(place, center): (Vec3, Vec3)| place.distance(center) <= range + slack;
    sound.player.is_none_or(|player| player == round.view.player)
        && followed.or(sound.position).zip(round.center).is_none_or(is_near)
}

fn is_visible(round: &Round, effect: &Effect) -> bool {
    let Some(center) = round.center else { return true };
    let from = match effect.entity.map(|id| round.source.slot_of(id)) {
        Some(Some(slot)) => round.source.marks[slot].position,
        // The client may show its entity for a moment longer.
        Some(None) => return true,
        None => effect.position,
    };
    let along = if let EffectKind::Beam { to, .. } = effect.kind { to - from } else { Vec3::ZERO };
    let share = ((center - from).dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
    (from + along * share).distance(center) <= round.distance
}

impl Cues {
    pub fn confirm(&mut self, id: u64) {
        if let Ok(at) = self.waiting.binary_search_by_key(&id, |cue| cue.thing.0.id) {
            let base = self.bases.entry(self.waiting.remove(at).family).or_default();
            *base = id.max(*base);
        }
    }

    fn admit(&mut self, round: &mut Round, cue: &Cue) {
        if matches!(cue, Cue::Effect(EffectCue::Clear)) && self.waiting.len() >= MOST_WAITING {
            self.waiting.remove(0);
        }
        let is_wanted = self.waiting.len() < MOST_WAITING
            && match cue {
                Cue::Effect(EffectCue::Start(effect)) => is_visible(round, effect),
                Cue::Effect(EffectCue::Clear) => true,
                Cue::Sound(sound) => is_audible(round, sound, CAMERA_SLACK),
            };
        if is_wanted
            && cue.check().is_ok()
            && let Some(thing) = round.mint.make(Kind::Cue, |bytes| content::put(bytes, cue))
        {
            let family = match cue {
                Cue::Effect(EffectCue::Start(effect)) => {
                    FxBuildHasher.hash_one((discriminant(&effect.kind), thing.0.bytes.len()))
                }
                Cue::Effect(EffectCue::Clear) => 0,
                Cue::Sound(sound) => FxBuildHasher.hash_one(&sound.source.file),
            };
            let (tick, due) = (round.source.tick, round.clock);
            self.waiting.push(Waiting { thing, family, tick, due, expires: due + LIFE, is_sent: false });
        }
    }

    /// New cues go before repeats. Together they stop at half of the tick's income, or at an eighth while in debt.
    pub fn send(&mut self, round: &mut Round, cues: &[Cue]) {
        self.waiting.retain(|cue| cue.expires > round.clock);
        cues.iter().for_each(|cue| self.admit(round, cue));
        if self.bases.len() > MOST_FAMILIES {
            self.bases.clear();
        }
        let (clock, limit) = (round.clock, round.post.spent() + round.income / if round.can_borrow() { 2 } else { 8 });
        for is_repeat in [false, true] {
            for cue in self.waiting.iter_mut().filter(|cue| cue.is_sent == is_repeat && cue.due <= clock) {
                if round.post.spent() >= limit || round.is_ruined() {
                    return;
                }
                let (thing, base) = (&cue.thing.0, self.bases.entry(cue.family).or_default());
                if let Supply::Ready(mention) = round.library.supply(thing, base, MOST_INLINE) {
                    round.post.make_room([&mention], Notice::MOST_BYTES);
                    let (mention, age) =
                        (round.post.mention(mention) as u16, round.source.tick.saturating_sub(cue.tick));
                    round.post.notice(Notice::Cue { mention, age: age.min(255) as u8 }, Cargo::Cue(thing.id));
                    (cue.is_sent, cue.due) = (true, clock + REPEAT);
                }
            }
        }
    }
}
