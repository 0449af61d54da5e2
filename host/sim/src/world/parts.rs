//! What an entity is made of. Most entities of a class are alike in this, and share one copy.

use std::sync::Arc;

use glam::Vec3;

use super::columns::flag;
use crate::{BodyDef, ClassId, Content, Model, Shape, Slot, World};

/// A body that reaches further than this may be something's floor.
const LEAST_FLOOR: f32 = 2.0;
/// A model that reaches further than this is scenery. So is a body, which no search of the grid then finds in time.
pub(super) const LEAST_SCENERY: f32 = 32.0;

#[derive(Clone, Default)]
pub(super) struct Parts {
    pub name: Option<Arc<str>>,
    pub body: Option<Arc<BodyDef>>,
    pub model: Option<Arc<Model>>,
    pub own_body: bool,
    pub own_model: bool,
    /// Whether it can go offline, and online, where that is not as its class says.
    pub can_switch: [Option<bool>; 2],
    /// How much nearer than its centre it counts as, to an observer. It follows from the rest.
    pub reach: f32,
    /// Whether its model shows water. That follows from the rest too.
    pub has_water: bool,
}

/// The radius of a sphere that holds a shape.
fn radius(shape: &Shape) -> f32 {
    match *shape {
        Shape::Box { size } => size.length() / 2.0,
        Shape::Sphere { radius } => radius,
        Shape::Capsule { height, .. } => height / 2.0,
        Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => {
            Vec3::new(radius, height / 2.0, 0.0).length()
        }
        Shape::Heightfield(ref field) => {
            let highest = field.heights.iter().fold(0.0, |highest: f32, height| highest.max(height.abs()));
            (field.size * Vec3::new(0.5, highest, 0.5)).length()
        }
        Shape::Polyhedron(_) | Shape::Compound(_) => shape.extent().length() / 2.0,
    }
}

fn address<T: ?Sized>(part: &Option<Arc<T>>) -> Option<*const u8> {
    part.as_ref().map(|part| Arc::as_ptr(part).cast())
}

impl Parts {
    fn identity(&self) -> impl PartialEq {
        (address(&self.name), address(&self.body), address(&self.model), self.own_body, self.own_model, self.can_switch)
    }

    fn measure(&self) -> f32 {
        let fixed = self.body.iter().filter(|body| !body.kind.is_loose());
        let floor = fixed.map(|body| radius(&body.shape)).filter(|reach| *reach > LEAST_FLOOR);
        let parts = self.model.iter().flat_map(|model| &model.parts);
        let scenery = parts.map(|part| match &part.content {
            Content::Shape(shape) => part.offset.length() + radius(shape) * part.scale.max_element(),
            Content::Scenery(scenery) => part.offset.length() + scenery.reach(),
            Content::Sound(source) => part.offset.length() + source.reach() * part.scale.max_element(),
            Content::File(_) | Content::Empty => 0.0,
        });
        floor.chain(scenery.filter(|reach| *reach > LEAST_SCENERY)).fold(0.0, f32::max)
    }
}

impl World {
    /// Completes an entity's parts, and shares them with the last such entity of its class if they are the same.
    pub(super) fn share_parts(&mut self, class: ClassId, parts: Parts) -> Arc<Parts> {
        let usual = &mut self.by_class[class.index()].usual_parts;
        if usual.identity() == parts.identity() {
            return usual.clone();
        }
        let has_water = parts.model.as_deref().is_some_and(|model| super::water::pools_of(model).next().is_some());
        let parts = Arc::new(Parts { reach: parts.measure(), has_water, ..parts });
        // An entity's own parts must not outlive it.
        if parts.name.is_none() && !parts.own_body && !parts.own_model {
            *usual = parts.clone();
        }
        parts
    }

    pub(super) fn change_parts(&mut self, slot: Slot, change: impl FnOnce(&mut Parts)) {
        let mut parts = Parts::clone(&self.parts[slot]);
        change(&mut parts);
        self.parts[slot] = self.share_parts(self.class(slot), parts);
        self.note_parts(slot);
        self.activate(slot);
    }

    /// Changes some slots of an entity's model; the others go on following its class's. The caller checks them.
    pub fn edit_model(&mut self, slot: Slot, change: impl FnOnce(&mut Model)) {
        self.change_parts(slot, |parts| {
            let model = Arc::make_mut(parts.model.get_or_insert_default());
            if !std::mem::replace(&mut parts.own_model, true) {
                model.edits = Some(Vec::new());
            }
            change(model);
        });
    }

    /// Brings an edit of its class's model to an entity that has changed some slots.
    pub(super) fn rebase_model(&mut self, slot: Slot, of_class: Option<&Model>) {
        if let Some(model) = self.own_model(slot).and_then(|model| model.rebased(of_class)) {
            self.fit_ragdoll(slot, Some(&model));
            self.change_parts(slot, |parts| parts.model = Some(Arc::new(model)));
        }
    }

    /// Makes the flags and indexes agree with an entity's parts.
    pub(super) fn note_parts(&mut self, slot: Slot) {
        let reach = self.parts[slot].reach;
        if reach > LEAST_SCENERY {
            self.switchboard.scenery.insert(slot);
        } else if self.has(slot, flag::WIDE) {
            self.switchboard.scenery.remove(&slot);
        }
        self.set_flag(slot, flag::WIDE, reach > 0.0);
        self.note_pools(slot);
    }
}
