//! A sector's ground: one entity for the whole game, which has its terrain only while the sector is in.
//!
//! The record holds a *mark* of the body and of the model as the host last left them. A part that no longer has its
//! mark was changed by a script, and is the script's from then on.

use std::sync::{Arc, Weak};

use glam::Vec3;
use tidelock_sim::{BodyDef, BodyKind, Color, Content, EntityId, Heightfield, Model, ModelPart, Shape};
use tidelock_vfs::data::{Cell, Place, Terrain};

use super::map::Map;
use crate::mistakes::problem_from;
use crate::sim::Sim;
use crate::sim::burden::Part;
use crate::sim::entity::Entity;

const GRASS: Color = Color([104, 140, 76, 255]);

/// The keys of the two marks.
const PARTS: [&str; 2] = ["body", "model"];
/// The mark of no part.
const BARE: &str = "";
/// Stands in the record for a part that is a script's. No part has this mark.
const GIVEN_UP: &str = "given up";

/// A heightfield's digest, which spares working it out again.
#[derive(Clone)]
pub struct Fingerprint(Weak<Heightfield>, blake3::Hash);

fn digest(field: &Heightfield) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for numbers in [&[field.columns as f32][..], &field.size.to_array()].into_iter().chain(field.heights.chunks(4096)) {
        hasher.update(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
    }
    hasher.update(&field.colors.iter().flat_map(|color| color.0).collect::<Vec<_>>()).finalize()
}

/// A sector's terrain, as the world takes it.
pub struct Ground {
    pub class: String,
    pub place: Place,
    field: Arc<Heightfield>,
    digest: blake3::Hash,
    color: Option<Color>,
}

impl Ground {
    pub fn new(terrain: Terrain, size: f32) -> Self {
        let Terrain { class, place, columns, heights, colors, color } = terrain;
        let field = Heightfield {
            columns: columns as u32,
            rows: (heights.len() / columns) as u32,
            size: Vec3::new(size, 1.0, size),
            heights,
            colors: colors.into_iter().map(Color).collect(),
        };
        Self { class, place, digest: digest(&field), field: Arc::new(field), color: color.map(Color) }
    }
}

impl Sim {
    /// The entity that is a sector's ground, if it has been made and is alive.
    pub(super) fn ground_of(&self, map: &Map, cell: Cell) -> Option<Entity> {
        self.living(EntityId(map.visited(cell)?.field("ground").as_number()? as u64))
    }

    /// The marks that an entity's body and model have now.
    fn marks(&self, entity: &Entity, known: Option<&Fingerprint>) -> [String; 2] {
        let terrain = |shape: &Shape| {
            let Shape::Heightfield(field) = shape else { return None };
            let known = known.filter(|known| known.0.as_ptr() == Arc::as_ptr(field));
            Some(known.map_or_else(|| digest(field), |known| known.1).to_hex()[..32].to_owned())
        };
        let of_body = |body: &Arc<BodyDef>| {
            let terrain = terrain(&body.shape).filter(|_| body.kind == BodyKind::Static)?;
            Some(format!("{terrain} {} {}", body.friction, body.restitution))
        };
        let of_model = |model: &Arc<Model>| match &model.parts[..] {
            [part @ ModelPart { content: content @ Content::Shape(shape), color, .. }]
                if *part == ModelPart::new(content.clone(), *color) =>
            {
                Some(format!("{} {:08x}", terrain(shape)?, u32::from_be_bytes(color.0)))
            }
            _ => None,
        };
        let world = self.world();
        [world.body(entity.slot).map(of_body), world.model(entity.slot).map(of_model)]
            .map(|mark| mark.map_or(BARE.into(), |mark| mark.unwrap_or("other".into())))
    }

    /// For the body and the model: whether it has terrain, unless it is a script's.
    fn laid_parts(&self, map: &Map, cell: Cell, entity: &Entity) -> [Option<bool>; 2] {
        let (visited, known) = (map.visit(cell), map.tracked().get(&cell).and_then(|it| it.fingerprint.clone()));
        let marks = self.marks(entity, known.as_ref());
        [0, 1].map(|at| (visited.field(PARTS[at]).to_text().as_ref() == Some(&marks[at])).then(|| marks[at] != BARE))
    }

    /// Gives some of the two parts a terrain, or none.
    fn set_parts(&self, map: &Map, cell: Cell, entity: &Entity, which: [bool; 2], ground: Option<&Ground>) {
        let (classes, slot) = (self.classes(), entity.slot);
        let mut world = self.world_mut();
        let class = classes.get(world.class(slot));
        let (of_class, model) = (class.and_then(|it| it.body.as_deref()), class.and_then(|it| it.model.as_deref()));
        let body = |ground: &Ground| BodyDef {
            kind: BodyKind::Static,
            shape: Shape::Heightfield(ground.field.clone()),
            mass: None,
            gear: None,
            friction: of_class.map_or(0.5, |body| body.friction),
            restitution: of_class.map_or(0.0, |body| body.restitution),
            gravity_scale: 1.0,
            manual: false,
            layers: of_class.and_then(|body| body.layers.clone()),
        };
        // The reader of terrain has the same bounds as the world.
        _ = which[0].then(|| world.set_body(slot, ground.map(body).map(Arc::new)));
        // The world keeps a body that is equal to the new one, and the model is to share its heights.
        let field = ground.map(|ground| match world.body(slot).map(|body| &body.shape) {
            Some(Shape::Heightfield(field)) if which[0] => field.clone(),
            _ => ground.field.clone(),
        });
        let color = ground.and_then(|it| it.color).or_else(|| Some(model?.parts.first()?.color)).unwrap_or(GRASS);
        let model = |field| {
            let shape = Shape::Heightfield(field);
            Model::of(vec![ModelPart::new(Content::Shape(shape), color)])
        };
        _ = which[1].then(|| world.set_model(slot, field.clone().map(model).map(Arc::new)));
        drop(world);

        let known = field.zip(ground).map(|(field, ground)| Fingerprint(Arc::downgrade(&field), ground.digest));
        let (marks, parts) = (self.marks(entity, known.as_ref()), [Part::Body, Part::Model]);
        for at in (0..2).filter(|at| which[*at]) {
            map.visit(cell).set_field(PARTS[at], self.vm.string(&marks[at]));
            self.vm.as_owner(map.owner, || self.charge_change(slot, parts[at].clone()));
        }
        if known.is_some() {
            map.sector(cell).fingerprint = known;
        }
    }

    /// Replaces the terrain that a sector's ground has, if it has any, with another or with none. It runs no script.
    pub(super) fn renew_ground(&self, map: &Map, cell: Cell, ground: Option<&Ground>) {
        if let Some(entity) = self.ground_of(map, cell) {
            let laid = self.laid_parts(map, cell, &entity).map(|laid| laid == Some(true));
            if laid.contains(&true) {
                self.set_parts(map, cell, &entity, laid, ground);
            }
        }
    }

    /// Whether [`Sim::lay_ground`] has terrain to give.
    pub(super) fn lacks_ground(&self, map: &Map, cell: Cell) -> bool {
        match self.ground_of(map, cell) {
            Some(entity) => self.laid_parts(map, cell, &entity).contains(&Some(false)),
            None => map.visited(cell).is_none_or(|visited| visited.field("ground").is_nil()),
        }
    }

    /// Gives a sector's ground its terrain. The first time, it makes the entity.
    pub(super) fn lay_ground(&self, map: &Map, cell: Cell, ground: &Ground) {
        let visited = map.visit(cell);
        if visited.field("ground").is_nil() {
            // If it cannot be made, it counts as destroyed.
            visited.set_field("ground", 0.0);
            let made = self.vm.as_owner(map.owner, || self.make_ground(map, cell, ground));
            made.unwrap_or_else(|why| self.setup.output.problem(ground.place.blame(problem_from(&why))));
        } else if let Some(entity) = self.ground_of(map, cell) {
            let laid = self.laid_parts(map, cell, &entity);
            for (part, _) in PARTS.into_iter().zip(laid).filter(|(_, laid)| laid.is_none()) {
                visited.set_field(part, self.vm.string(GIVEN_UP));
            }
            if laid.contains(&Some(false)) {
                self.set_parts(map, cell, &entity, laid.map(|laid| laid == Some(false)), Some(ground));
            }
        }
    }

    fn make_ground(&self, map: &Map, cell: Cell, ground: &Ground) -> crate::declare::Result {
        let fields = self.vm.record([
            ("position", map.centre(cell).into()),
            ("can_switch_online", true.into()),
            ("can_switch_offline", false.into()),
        ]);
        let (entity, state) = self.make(&*self.class_named(&ground.class)?, Some(fields))?;
        map.visit(cell).set_field("ground", entity.id.0 as f64);
        self.set_parts(map, cell, &entity, [true; 2], Some(ground));
        self.awaken(&entity, state)
    }

    /// Keeps a sector's ground online wherever the observers are, or leaves that to its class again.
    pub(super) fn pin_ground(&self, map: &Map, cell: Cell, is_pinned: bool) {
        if let Some(entity) = self.ground_of(map, cell) {
            let mut world = self.world_mut();
            for online in [false, true] {
                world.set_can_switch(entity.slot, online, is_pinned.then_some(online));
            }
        }
    }

    /// Whether a sector's ground is waiting for its turn to go online.
    pub(super) fn is_ground_switching(&self, map: &Map, cell: Cell) -> bool {
        self.ground_of(map, cell).is_some_and(|Entity { slot, .. }| {
            let world = self.world();
            !world.is_online(slot) && world.can_switch(slot) == [false, true] && world.parent(slot).is_none()
        })
    }
}
