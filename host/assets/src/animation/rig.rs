//! A model's slots and the nodes of its files as one tree of bones, with the clips that move them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;
use tidelock_sim::{Content, Model, ModelPart, orientation};
use tidelock_vfs::Problem;

use super::clip::{Bound, Clip, Source};
use super::clip_file::{ClipFile, Named, WrittenClip};
use super::layers::{Local, Stance};
use super::unknown;
use crate::{Library, ModelFile};

/// The most bones and morph targets of one model. A file that would exceed them stays in one piece.
const MOST_PIECES: usize = 1 << 16;
/// The most clips of files that one model binds.
const MOST_SOURCES: usize = 1 << 14;

pub(super) struct Bone {
    /// Its own name if no earlier bone has that, or else one that says where it is.
    pub name: Arc<str>,
    pub parent: Option<usize>,
    /// Its morph targets, among all of the rig.
    pub morphs: Range<usize>,
    /// The least and the greatest corner of what it carries, in its own frame.
    pub bulk: Option<[Vec3; 2]>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A slot with no name, or one that holds a light or the like.
    Fitting,
    /// A named shape or file, whose origin is its middle.
    Solid,
    /// A named empty slot or a node, whose origin is where it bends.
    Joint,
}

/// The bones, morph targets and clips of a model.
#[derive(Default)]
pub struct Rig {
    /// The slots, and then the nodes of each file.
    pub(super) bones: Vec<Bone>,
    /// Parents first.
    pub(super) order: Vec<usize>,
    pub(super) rest: Stance,
    pub(super) rest_places: Vec<Affine3A>,
    pub(super) morphs: FxHashMap<Arc<str>, Vec<usize>>,
    pub(super) clips: FxHashMap<Arc<str>, Clip>,
    /// The clip that loops while no other plays.
    pub(super) idle: Option<Arc<str>>,
    /// Which way each bone is turned, at some moments of the clips.
    pub(super) habits: OnceLock<Vec<Vec<Quat>>>,
    names: FxHashMap<Arc<str>, usize>,
    /// The bones of each slot's file.
    nodes: Vec<Range<usize>>,
    /// Whether one of its models could not be read, and whether its clips could not. Any name may then be right.
    lacks_file: bool,
    lacks_clips: bool,
    placeholder: Clip,
}

/// Whether a ragdoll gives room to what a slot holds: it is neither hidden nor a far level of detail.
fn is_bulky(part: &ModelPart) -> bool {
    part.visible && part.near == 0.0
}

fn explain((message, help): (String, String)) -> String {
    format!("{message}\nhelp: {help}")
}

fn problem((message, help): (String, String), place: &str) -> Problem {
    Problem::error(format!("{message} {place}")).help(help)
}

impl Rig {
    /// Builds a model's rig, and gives `report` what is wrong with it.
    pub(super) fn new(library: &Library, model: &Model, report: &mut dyn FnMut(Problem)) -> Self {
        let mut rig = Self { placeholder: Clip::placeholder(), ..Self::default() };
        for (slot, part) in model.parts.iter().enumerate() {
            let kind = match (&part.name, &part.content) {
                (Some(_), Content::Shape(_) | Content::File(_)) => Kind::Solid,
                (Some(_), Content::Empty) => Kind::Joint,
                _ => Kind::Fitting,
            };
            let bulk =
                part.shape().filter(|_| is_bulky(part)).map(|shape| [shape.extent() / -2.0, shape.extent() / 2.0]);
            let name = part.name.clone().unwrap_or_else(|| format!("#{}", slot + 1).into());
            let local = Local { offset: part.offset, turn: orientation(part.rotation), scale: part.scale };
            rig.add(Bone { name, parent: None, morphs: 0..0, bulk, kind }, local, "");
        }
        let mut sources = 0;
        for (slot, part) in model.parts.iter().enumerate() {
            let first = rig.bones.len();
            if let Content::File(path) = &part.content {
                let file = library.get::<ModelFile>(path);
                let pieces = file.nodes.iter().map(|node| 1 + node.morphs.len()).sum::<usize>();
                sources += file.clips.len();
                if rig.size() + pieces <= MOST_PIECES && sources <= MOST_SOURCES {
                    rig.lacks_file |= file.is_placeholder;
                    rig.bones[slot].bulk = Some(file.bounds).filter(|_| file.is_placeholder);
                    rig.add_file(slot, &file, is_bulky(part));
                } else {
                    rig.lacks_file = true;
                    report(
                        Problem::error("a model has too many bones or clips, so this file is not posed")
                            .at(&**path, None),
                    );
                }
            }
            rig.nodes.push(first..rig.bones.len());
        }
        rig.hang_slots(model, report);
        rig.rest_places = rig.spread(&rig.rest, |_, _| {});
        if let Some(path) = &model.clips {
            let (file, mod_id) = (library.get::<ClipFile>(path), library.vfs().provider(path).map(str::to_owned));
            let mut report =
                |problem: Problem, line| report(Problem { mod_id: mod_id.clone(), ..problem.at(&**path, Some(line)) });
            rig.lacks_clips = file.is_broken;
            file.clips.iter().for_each(|clip| rig.bind(clip, &mut report));
        }
        rig.idle = model.animation.clone().filter(|name| rig.clips.contains_key(name));
        if let Some(name) = model.animation.as_ref().filter(|name| rig.clip(name).is_err()) {
            report(problem(unknown("clip", name, rig.clip_names()), "as a model's `animation`"));
        }
        rig
    }

    fn add(&mut self, mut bone: Bone, local: Local, slot: &str) {
        let index = self.bones.len();
        if bone.name.is_empty() || self.names.contains_key(&bone.name) {
            let qualified: Arc<str> = format!("{slot}/{}", bone.name).into();
            let is_free = !bone.name.is_empty() && !self.names.contains_key(&qualified);
            bone.name = if is_free { qualified } else { format!("#{}", index + 1).into() };
        }
        self.names.insert(bone.name.clone(), index);
        self.bones.push(bone);
        self.rest.locals.push(local);
    }

    fn add_file(&mut self, slot: usize, file: &Arc<ModelFile>, is_bulky: bool) {
        let (first, slot_name) = (self.bones.len(), self.bones[slot].name.clone());
        for node in &file.nodes {
            let start = self.rest.morphs.len();
            for (name, weight) in &node.morphs {
                self.morphs.entry(name.as_str().into()).or_default().push(self.rest.morphs.len());
                self.rest.morphs.push(*weight);
            }
            let (parent, morphs) = (node.parent.map_or(slot, |parent| first + parent), start..self.rest.morphs.len());
            let bulk = node.bulk.filter(|_| is_bulky);
            let bone = Bone { name: node.name.as_str().into(), parent: Some(parent), morphs, bulk, kind: Kind::Joint };
            self.add(bone, Local { offset: node.translation, turn: node.rotation, scale: node.scale }, &slot_name);
        }
        for (index, clip) in file.clips.iter().enumerate() {
            let seconds = clip.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
            let bound = self.clips.entry(clip.name.as_str().into()).or_default();
            bound.seconds = bound.seconds.max(seconds);
            bound.sources.push(Source { file: file.clone(), clip: index, seconds, first });
        }
    }

    /// Gives slots their parents, and orders the bones. A slot whose parent is missing, or closes a ring, hangs from the
    /// entity.
    fn hang_slots(&mut self, model: &Model, report: &mut dyn FnMut(Problem)) {
        for (slot, name) in
            model.parts.iter().enumerate().filter_map(|(slot, part)| Some((slot, part.parent.as_ref()?)))
        {
            let (parent, own) = (self.find(name), &self.bones[slot].name);
            // No ring has been closed so far, so the climb ends.
            if std::iter::successors(parent, |&bone| self.bones[bone].parent).any(|bone| bone == slot) {
                let message = format!("the slot `{own}` of a model hangs from itself, by way of `{name}`");
                report(Problem::error(message).help("take the `parent` from one slot of the ring"));
                continue;
            }
            if parent.is_none() && !self.lacks_file {
                report(problem(
                    unknown("bone", name, self.bone_names()),
                    &format!("as the `parent` of the slot `{own}`"),
                ));
            }
            self.bones[slot].parent = parent;
        }
        let mut is_listed = vec![false; self.bones.len()];
        for bone in 0..self.bones.len() {
            let start = self.order.len();
            let lineage = std::iter::successors(Some(bone), |&bone| self.bones[bone].parent);
            self.order.extend(lineage.take_while(|&bone| !std::mem::replace(&mut is_listed[bone], true)));
            self.order[start..].reverse();
        }
    }

    /// Adds a clip from data, or adds to the files' clip of its name.
    fn bind(
        &mut self,
        Named { name, line, value: written }: &Named<Arc<WrittenClip>>,
        report: &mut dyn FnMut(Problem, u32),
    ) {
        let Some(seconds) = written.length.or_else(|| Some(self.clips.get(name)?.seconds)) else {
            if !self.lacks_file {
                let (_, help) = unknown("clip", name, self.clip_names());
                let message =
                    format!("the clip `{name}` has no `length`, and the model's file has no clip of that name");
                report(Problem::error(message).help(help), *line);
            }
            return;
        };
        let place = format!("in the clip `{name}`");
        // One message is enough for a clip that was written for another model.
        let stray = written.bones.iter().find(|bone| self.find(&bone.name).is_none()).filter(|_| !self.lacks_file);
        stray.inspect(|bone| report(problem(unknown("bone", &bone.name, self.bone_names()), &place), bone.line));
        if let Some(morph) = written.morphs.iter().find(|morph| self.check_morph(&morph.name).is_err()) {
            report(problem(unknown("morph", &morph.name, self.morphs.keys().map(|name| &**name)), &place), morph.line);
        }
        let mut notifies = Vec::new();
        for Named { name, line, value: at } in &written.notifies {
            if !(0.0..=seconds + 0.01).contains(at) {
                let message = format!("the notify `{name}` at {at} seconds is not {place}, which lasts {seconds}");
                report(Problem::warning(message).help("it comes at the nearer end"), *line);
            }
            notifies.push(((at / seconds.max(1e-6)).clamp(0.0, 1.0), name.clone()));
        }
        notifies.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bones = written.bones.iter().map(|bone| self.find(&bone.name)).collect();
        let morphs = written.morphs.iter().map(|it| self.morphs.get(&it.name).cloned().unwrap_or_default()).collect();
        let clip = self.clips.entry(name.clone()).or_default();
        (clip.seconds, clip.loops, clip.holds, clip.notifies) = (seconds, written.loops, written.holds, notifies);
        clip.written = Some(Bound { clip: written.clone(), bones, morphs });
    }

    /// A measure of its memory.
    pub(super) fn size(&self) -> usize {
        self.bones.len() + self.rest.morphs.len() + self.clips.len()
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.names.get(name).copied()
    }

    pub(super) fn node(&self, slot: usize, node: usize) -> Option<usize> {
        self.nodes[slot].clone().nth(node)
    }

    /// The slot whose file has the bone of this name.
    pub fn slot_with_node(&self, name: &str) -> Option<usize> {
        let bone = self.find(name)?;
        self.nodes.iter().position(|nodes| nodes.contains(&bone))
    }

    /// The names of its bones: the slots, and then the nodes of each file.
    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| &*bone.name).filter(|name| !name.starts_with('#'))
    }

    /// The names of its clips, in no order.
    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips.keys().map(|name| &**name)
    }

    /// Whether all its files could be read.
    pub fn is_whole(&self) -> bool {
        !self.lacks_file && !self.lacks_clips
    }

    /// Whether a clip is the one that loops while no other plays.
    pub fn is_idle(&self, clip: &str) -> bool {
        self.idle.as_deref() == Some(clip)
    }

    /// The clip of a name. While one of its files cannot be read, an unknown name gives a placeholder.
    pub fn clip(&self, name: &str) -> Result<&Clip, String> {
        let found = self.clips.get(name).or((!self.is_whole()).then_some(&self.placeholder));
        found.ok_or_else(|| explain(unknown("clip", name, self.clip_names())))
    }

    /// Refuses a name that no bone has, unless a file that may have it cannot be read.
    pub fn check_bone(&self, name: &str) -> Result<(), String> {
        let may_exist = self.lacks_file || self.names.contains_key(name);
        if may_exist { Ok(()) } else { Err(explain(unknown("bone", name, self.bone_names()))) }
    }

    /// The same for a morph target.
    pub fn check_morph(&self, name: &str) -> Result<(), String> {
        let may_exist = self.lacks_file || self.morphs.contains_key(name);
        if may_exist { Ok(()) } else { Err(explain(unknown("morph", name, self.morphs.keys().map(|name| &**name)))) }
    }
}
