//! From a model and its animation to the places of its slots and nodes.

use std::sync::Arc;

use glam::Affine3A;
use tidelock_sim::{Animation, Content, Model, orientation};

use crate::{Library, ModelFile};

/// Where a model's slots and the nodes of its files are, from its entity.
pub struct Pose {
    slots: Vec<Affine3A>,
    files: Vec<Vec<(Affine3A, Vec<f32>)>>,
}

impl Pose {
    /// Whether each slot of a model is simply at its own offset, so that no pose is needed.
    pub fn is_needless(model: &Model, animation: Option<&Animation>) -> bool {
        animation.is_none()
            && model.animation.is_none()
            && model.parts.iter().all(|part| part.parent.is_none() && !matches!(part.content, Content::File(_)))
    }

    /// The pose at `time` seconds of game time, which may lie between the last two ticks.
    pub fn of(library: &Library, model: &Arc<Model>, _animation: Option<&Animation>, _time: f64) -> Self {
        let (mut slots, mut files) = (Vec::new(), Vec::new());
        for part in &model.parts {
            let slot = Affine3A::from_scale_rotation_translation(part.scale, orientation(part.rotation), part.offset);
            let mut nodes: Vec<(Affine3A, Vec<f32>)> = Vec::new();
            if let Content::File(path) = &part.content {
                for node in &library.get::<ModelFile>(path).nodes {
                    let own = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
                    let weights = node.morphs.iter().map(|(_, weight)| *weight).collect();
                    nodes.push((node.parent.map_or(slot, |parent| nodes[parent].0) * own, weights));
                }
            }
            slots.push(slot);
            files.push(nodes);
        }
        Self { slots, files }
    }

    /// The place of a slot.
    pub fn slot(&self, slot: usize) -> Affine3A {
        self.slots[slot]
    }

    /// The place of a node of the file in a slot.
    pub fn node(&self, slot: usize, node: usize) -> Affine3A {
        self.files[slot][node].0
    }

    /// The weights of that node's morph targets.
    pub fn morphs(&self, slot: usize, node: usize) -> &[f32] {
        &self.files[slot][node].1
    }
}
