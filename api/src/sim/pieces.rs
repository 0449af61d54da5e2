//! Bodies that break apart.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use tidelock_assets::Pose;
use tidelock_sim::{BodyPart, Content, EntityId, Model, ModelPart, Piece, StateId, between};
use tidelock_vfs::suggest;

use super::Sim;
use super::burden::Part;
use super::class::Class;
use super::entity::Entity;
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::parts::{GREY, angles};
use crate::vm::{Table, Value};

/// The class of pieces that are given none. It has no behaviour, unless a mod patches it.
pub const DEBRIS: &str = "std:debris";

const CLASS_KEY: (&str, &str, &str) =
    ("class", "string?", "The class of what breaks off; by default `std:debris`. Its body and model are replaced.");

/// The options of `break_part`.
pub static BREAK: Record = Record { name: "BreakOptions", doc: "How a part breaks off.", keys: &[CLASS_KEY] };

/// The options of `shatter`.
pub static SHATTER: Record = Record {
    name: "ShatterOptions",
    doc: "How a body falls apart.",
    keys: &[
        CLASS_KEY,
        ("speed", "number?", "Metres a second at which the pieces fly apart; none by default."),
        ("origin", "vector?", "The point of the world that they fly from; by default the entity's position."),
    ],
};

alias!(BreakOptions(Table) = "BreakOptions");
alias!(ShatterOptions(Table) = "ShatterOptions");

/// An entity that has been made, and the state that it is to start in.
type Unborn = (Entity, Option<StateId>);

/// The slot of a part's name and those that hang from it; or else the part's own shape, in the model's colour.
fn model_of(part: &BodyPart, whole: &Model, pose: &Pose) -> Model {
    let Some(top) = part.name.as_ref().and_then(|name| whole.find(name)) else {
        let color = whole.parts.iter().find(|slot| slot.shape().is_some()).map(|slot| slot.color);
        let color = color.unwrap_or(GREY);
        return Model::of(vec![ModelPart::new(Content::Shape(part.shape.clone()), color)]);
    };
    let frame = Affine3A::from_rotation_translation(part.place().turn, part.offset);
    let (scale, turn, offset) = (frame.inverse() * pose.slot(top)).to_scale_rotation_translation();
    let own = ModelPart { parent: None, ..whole.parts[top].clone() };
    let moved = ModelPart { offset, rotation: angles(turn), scale, ..own.clone() };
    let below = whole.subtree(top).into_iter().filter(|&at| at != top);
    // A slot that is squashed flat has no turn to find.
    let first = if moved.check().is_ok() { moved } else { ModelPart { offset: Vec3::ZERO, ..own } };
    Model::of([first].into_iter().chain(below.map(|at| whole.parts[at].clone())).collect())
}

impl Sim {
    fn class_of_pieces(&self, options: Option<&Options>) -> Result<Rc<Class>> {
        let name = options.map_or(Ok(None), |options| options.get::<Option<String>>("class"))?;
        self.class_named(&self.full_name(name.as_deref().unwrap_or(DEBRIS)))
    }

    /// The name of a part that an entity's body still has.
    pub(super) fn part_name(&self, id: EntityId, number: Option<u16>) -> Value {
        let name = number.and_then(|number| {
            let world = self.world.borrow();
            world.body(world.slot(id)?)?.part(number)?.name.clone()
        });
        name.map_or(Value::Nil, |name| self.vm.string(&*name))
    }

    /// Makes entities of some parts, and leaves the whole as it is. Whoever answers for that does for them.
    fn make_pieces(&self, whole: &Entity, parts: &[BodyPart], class: &Class) -> Result<Vec<Unborn>> {
        let world = self.world();
        let pieces = parts.iter().map(|part| world.piece(whole.slot, part.number));
        let pieces = pieces.collect::<std::result::Result<Vec<_>, _>>().map_err(|why| why.to_string())?;
        let look = world.model(whole.slot).cloned().zip(self.pose_in(&world, whole.slot));
        let spawner = self.spawner(&world, whole.slot);
        drop(world);
        let make = |(part, Piece { body, place, velocity, angular_velocity }): (&BodyPart, Piece)| -> Result<Unborn> {
            let fields = self.vm.record([
                ("position", place.position.into()),
                ("rotation", angles(place.turn).into()),
                ("velocity", velocity.into()),
                ("angular_velocity", angular_velocity.into()),
            ]);
            let (entity, state) = self.make(class, Some(fields))?;
            let model = look.as_ref().map(|(model, pose)| Arc::new(model_of(part, model, pose)));
            let mut world = self.world_mut();
            let result = world.set_body(entity.slot, Some(Arc::new(body))).and(world.set_model(entity.slot, model));
            drop(world);
            [Part::Body, Part::Model].into_iter().for_each(|part| self.charge_change(entity.slot, part));
            result.map(|()| (entity, state)).map_err(|why| why.to_string())
        };
        self.vm.as_owner(spawner, || parts.iter().zip(pieces).map(make).collect())
    }

    /// Breaks a part off, has `push` see to the piece, and then tells the scripts.
    fn break_off(&self, whole: &Entity, part: BodyPart, class: &Class, push: impl FnOnce(&Entity)) -> Result<Entity> {
        let (piece, state) = self.make_pieces(whole, std::slice::from_ref(&part), class)?.remove(0);
        let mut world = self.world_mut();
        world.remove_part(whole.slot, part.number).map_err(|why| why.to_string())?;
        if let Some(at) = part.name.as_ref().and_then(|name| world.model(whole.slot)?.find(name)) {
            world.edit_model(whole.slot, |model| model.remove_slot(at));
        }
        let spawner = self.spawner(&world, whole.slot);
        [Part::Body, Part::Model].into_iter().for_each(|part| self.charge_part(&world, whole.slot, part, spawner));
        drop(world);
        push(&piece);
        self.awaken(&piece, state)?;
        let name = part.name.map_or(Value::Nil, |name| self.vm.string(&*name));
        self.call_entity(whole, "on_part_break", &[name, piece.table.clone().into()]);
        Ok(piece)
    }

    /// Breaks off a part that took more than its strength, if it is still there and can be a dynamic body.
    pub(super) fn give_way(&self, id: EntityId, number: u16, push: impl FnOnce(&Entity)) {
        let Some(whole) = self.living(id) else { return };
        let part = self.world().body(whole.slot).and_then(|body| body.part(number).cloned());
        if let Some((part, class)) = part.filter(|part| part.strength.is_some()).zip(self.class_of_pieces(None).ok()) {
            _ = self.break_off(&whole, part, &class, push);
        }
    }
}

namespace!(
    /// The parts of a compound body.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Returns the names of the parts that its body still has.
    fn part_names(sim: &Sim, this: Entity) -> Vec<String> {
        let world = sim.world.borrow();
        let parts = world.body(this.slot).map_or(&[][..], |body| body.shape.parts());
        parts.iter().filter_map(|part| part.name.as_deref().map(Into::into)).collect()
    }

    /// Makes a part of its body a dynamic entity, with the model's slot of that name and what hangs from it. Calls
    /// `on_part_break`, and returns the piece.
    fn break_part(sim: &Sim, this: Entity, name: String, options: Option<BreakOptions>) -> Result<Entity> {
        sim.check_nesting()?;
        let options = options.map(|options| Options::new(&BREAK, options.0.into())).transpose()?;
        let body = sim.world().body(this.slot).cloned();
        let parts = body.as_ref().map_or(&[][..], |body| body.shape.parts());
        let Some(part) = parts.iter().find(|part| part.name.as_deref() == Some(name.as_str())) else {
            let help = match suggest(&name, parts.iter().filter_map(|part| part.name.as_deref())) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "`part_names` lists those that have not broken off".into(),
            };
            return Err(format!("{} has no part `{name}`\nhelp: {help}", sim.describe_entity(&this.table)));
        };
        sim.break_off(&this, part.clone(), &*sim.class_of_pieces(options.as_ref())?, |_| {})
    }

    /// Makes each part of its body a dynamic entity, destroys it, and returns the pieces.
    fn shatter(sim: &Sim, this: Entity, options: Option<ShatterOptions>) -> Result<Vec<Entity>> {
        sim.check_nesting()?;
        let options = Options::optional(&SHATTER, options.map(|it| it.0))?;
        let (body, position) = (sim.world().body(this.slot).cloned(), sim.world().position(this.slot));
        let (speed, origin) = (options.get_or("speed", 0.0f32)?, options.get_or("origin", position)?);
        between("speed", speed, 0.0, 1000.0)?;
        let Some(body) = body.filter(|body| !body.shape.parts().is_empty()) else {
            return Err(format!("{} has no `parts` in its body to shatter", sim.describe_entity(&this.table)));
        };
        let pieces = sim.make_pieces(&this, body.shape.parts(), &*sim.class_of_pieces(Some(&options))?)?;
        for (piece, _) in &pieces {
            let mut world = sim.world_mut();
            let (position, velocity) = world.motion(piece.slot);
            _ = world.set_velocity(piece.slot, velocity + (position - origin).normalize_or(Vec3::Y) * speed);
        }
        // Its `on_destroy` must not find the parts still there, and shatter them again.
        _ = sim.world_mut().set_body(this.slot, None);
        sim.destroy(&this);
        let pieces = pieces.into_iter().filter(|(piece, _)| sim.is_alive(piece.id));
        pieces.map(|(piece, state)| sim.awaken(&piece, state).map(|()| piece)).collect()
    }
);
