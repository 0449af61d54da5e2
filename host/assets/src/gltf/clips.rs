//! From glTF's animations to clips.

use gltf::json::animation::{self, Animation, Property};
use gltf::json::validation::Checked::Valid;
use rustc_hash::FxHashSet;

use super::short;
use super::source::{Result, Source, broken, item};
use crate::{Channel, FileClip, Interpolation, Node, Track};

/// `None` for one that moves nothing here.
fn track(source: &Source, clip: &Animation, given: &animation::Channel, node: (usize, &Node)) -> Result<Option<Track>> {
    let (channel, width, each) = match given.target.path {
        Valid(Property::Translation) => (Channel::Translation, 3, 3),
        Valid(Property::Rotation) => (Channel::Rotation, 4, 4),
        Valid(Property::Scale) => (Channel::Scale, 3, 3),
        Valid(Property::MorphTargetWeights) if !node.1.morphs.is_empty() => (Channel::Morphs, 1, node.1.morphs.len()),
        _ => return Ok(None),
    };
    let sampler = item(&clip.samplers, given.sampler, "sampler")?;
    let (interpolation, each) = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => (Interpolation::Step, each),
        Valid(animation::Interpolation::CubicSpline) => (Interpolation::Cubic, 3 * each),
        _ => (Interpolation::Linear, each),
    };
    let ((mut times, _), (values, _)) =
        (source.numbers(sampler.input, &[1])?, source.numbers(sampler.output, &[width])?);
    if values.len() != times.len() * each {
        return Err(broken("a clip has more times than values, or fewer"));
    }
    let mut latest = 0.0;
    for time in &mut times {
        latest = time.max(latest);
        *time = latest;
    }
    Ok((!times.is_empty()).then_some(Track { node: node.0, channel, interpolation, times, values }))
}

/// `places` has the index in `nodes` of each node of the file. A clip with no name is called by its number, from 1.
pub(super) fn read(source: &Source, nodes: &[Node], places: &[usize]) -> Result<Vec<FileClip>> {
    let (mut clips, mut names) = (Vec::new(), FxHashSet::default());
    for (clip, number) in source.root.animations.iter().zip(1..) {
        let mut name = Some(short(clip.name.as_deref())).filter(|name| !name.is_empty()).unwrap_or(format!("{number}"));
        while !names.insert(name.clone()) {
            name = format!("{name}.{number}");
        }
        let mut tracks = Vec::new();
        for given in &clip.channels {
            let node =
                *places.get(given.target.node.value()).ok_or_else(|| broken("a clip moves a node that it lacks"))?;
            tracks.extend(track(source, clip, given, (node, &nodes[node]))?);
        }
        clips.push(FileClip { name, tracks });
    }
    Ok(clips)
}
