//! A clip, bound to the bones of one rig.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use tidelock_sim::{Timing, orientation};

use super::clip_file::WrittenClip;
use super::curve::{sample, span};
use super::layers::{Local, Stance};
use super::rig::Rig;
use crate::{Channel, Interpolation, ModelFile, Track};

/// A clip of a [`Rig`]: what its files have of that name, and what its data adds.
#[derive(Default)]
pub struct Clip {
    /// Whether it loops, if its data says.
    pub loops: Option<bool>,
    /// Whether its data says that it keeps its last pose.
    pub holds: bool,
    pub(super) seconds: f32,
    /// Shares of the length, in order.
    pub(super) notifies: Vec<(f32, Arc<str>)>,
    pub(super) sources: Vec<Source>,
    pub(super) written: Option<Bound>,
}

/// A file's clip.
pub(super) struct Source {
    pub file: Arc<ModelFile>,
    pub clip: usize,
    pub seconds: f32,
    /// The bone of the file's first node.
    pub first: usize,
}

/// A clip from data, with the bone or the morph targets that each of its curves moves.
pub(super) struct Bound {
    pub clip: Arc<WrittenClip>,
    pub bones: Vec<Option<usize>>,
    pub morphs: Vec<Vec<usize>>,
}

#[inline]
fn vector(track: &Track, time: f32) -> Vec4 {
    let mut parts = [0.0; 4];
    sample(&track.times, &track.values, track.interpolation, time, |index, value| parts[index & 3] = value);
    Vec4::from_array(parts)
}

#[inline]
fn turn(track: &Track, time: f32) -> Quat {
    let found = if track.interpolation == Interpolation::Linear {
        let (before, after, share) = span(&track.times, time);
        let [from, to] = [before, after].map(|key| Vec4::from_slice(&track.values[4 * key..]));
        let closeness = from.dot(to);
        // Keys are mostly so close that the chord is as good as the arc.
        if closeness.abs() < 0.99 {
            let [from, to] = [from, to].map(|key| Quat::from_vec4(key.normalize_or(Vec4::W)));
            return from.slerp(to, share).normalize();
        }
        from.lerp(if closeness < 0.0 { -to } else { to }, share)
    } else {
        vector(track, time)
    };
    Quat::from_vec4(found.normalize_or(Vec4::W))
}

impl Clip {
    /// What stands in for a clip whose file is missing or broken: a second in which nothing moves.
    pub(super) fn placeholder() -> Self {
        Self { seconds: 1.0, ..Self::default() }
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Its timing when it is blended so far toward another. The clip with the greater share gives the notifies.
    pub fn timing(&self, toward: Option<&Self>, blend: f32, is_reversed: bool) -> Timing {
        let other = toward.unwrap_or(self);
        let mut notifies = if blend > 0.5 { other } else { self }.notifies.clone();
        if is_reversed {
            notifies.reverse();
            notifies.iter_mut().for_each(|(at, _)| *at = 1.0 - *at);
        }
        Timing { seconds: [self.seconds, other.seconds], notifies }
    }

    /// Writes what it moves into a stance, at a share of its length. An additive clip adds how far it has come: one from
    /// a file since its start, and one from data from rest.
    pub(super) fn apply(&self, rig: &Rig, progress: f32, is_additive: bool, stance: &mut Stance) {
        for Source { file, clip, seconds, first } in &self.sources {
            let time = progress * seconds;
            for track in &file.clips[*clip].tracks {
                let (bone, now) = (first + track.node, || vector(track, time).truncate());
                let (local, start) = (&mut stance.locals[bone], || vector(track, 0.0).truncate());
                match (track.channel, is_additive) {
                    (Channel::Translation, false) => local.offset = now(),
                    (Channel::Translation, true) => local.offset += now() - start(),
                    (Channel::Rotation, false) => local.turn = turn(track, time),
                    (Channel::Rotation, true) => local.turn *= turn(track, 0.0).inverse() * turn(track, time),
                    (Channel::Scale, false) => local.scale = now(),
                    (Channel::Scale, true) => local.scale += now() - start(),
                    (Channel::Morphs, _) => {
                        let weights = &mut stance.morphs[rig.bones[bone].morphs.clone()];
                        let mut add = |time, kept: f32, sign: f32| {
                            sample(&track.times, &track.values, track.interpolation, time, |index, value| {
                                weights.get_mut(index).into_iter().for_each(|it| *it = *it * kept + value * sign);
                            });
                        };
                        add(time, f32::from(is_additive), 1.0);
                        if is_additive {
                            add(0.0, 1.0, -1.0);
                        }
                    }
                }
            }
        }
        let (Some(Bound { clip, bones, morphs }), time) = (&self.written, progress * self.seconds) else { return };
        for (written, bone) in clip.bones.iter().zip(bones).filter_map(|(written, bone)| Some((written, (*bone)?))) {
            let [pitch, yaw, roll, x, y, z, scale] =
                written.value.each_ref().map(|it| it.as_ref().map(|it| it.at(time)));
            let base: Local = if is_additive { stance.locals[bone] } else { rig.rest.locals[bone] };
            let gathered = |parts: [Option<f32>; 3]| {
                parts.iter().any(Option::is_some).then(|| Vec3::from_array(parts.map(Option::unwrap_or_default)))
            };
            let local = &mut stance.locals[bone];
            local.turn = gathered([pitch, yaw, roll]).map_or(local.turn, |turn| base.turn * orientation(turn));
            local.offset = gathered([x, y, z]).map_or(local.offset, |shift| base.offset + shift);
            local.scale = scale.map_or(local.scale, |scale| base.scale * scale.max(0.0));
        }
        for (written, targets) in clip.morphs.iter().zip(morphs) {
            for &target in targets {
                stance.morphs[target] = stance.morphs[target] * f32::from(is_additive) + written.value.at(time);
            }
        }
    }
}
