//! `physics.joint`, and its handles. A handle holds only a number: the joint is in the world.

use std::rc::Rc;

use tidelock_sim::{Anchors, EntityId, JointId, JointKind, Motor, Tuning};

use super::Sim;
use super::burden::Part;
use super::entity::Entity;
use crate::declare::{FromLua, Options, Record, Result, ToLua, Typed, alias, bind, describe, namespace};
use crate::vm::{Table, Value, Vm};

/// The key of the number in a handle. Saves store it.
const ID: &str = "_id";

const KINDS: [(&str, JointKind); 6] = [
    ("fixed", JointKind::Fixed),
    ("ball", JointKind::Ball),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("rope", JointKind::Rope),
    ("spring", JointKind::Spring),
];

macro_rules! with_tuning {
    ($($key:expr),* $(,)?) => {
        &[
            $($key,)*
            ("min", "number|false?", "The least radians of a hinge, or metres of a slider, from where it was made."),
            ("max", "number|false?", "The greatest. For a ball, the radians that its axis may swing."),
            ("length", "number?", "Of a rope, or of a spring at rest; by default the distance between the anchors."),
            ("stiffness", "number|false?", "Of a spring, in newtons a metre; 1,000 by default. Of a motor with a target, for each kilogram; 100."),
            ("damping", "number|false?", "Of a spring, in newton seconds a metre; 20 by default. For others, how quickly motion dies, each second."),
            ("motor_speed", "number|false?", "Drives a hinge or a slider at so many radians or metres a second."),
            ("motor_target", "number|false?", "Drives it to a position instead."),
            ("motor_force", "number|false?", "The most newton metres or newtons of its motor; no limit by default."),
            ("break_force", "number|false?", "It breaks when its ends are pulled or pushed apart by more newtons."),
            ("collide", "boolean?", "Whether its two bodies collide; by default only those of a rope or a spring."),
        ]
    };
}

/// The options of `physics.joint`.
pub static OPTIONS: Record = Record {
    name: "JointOptions",
    doc: "Where a joint is, and how it behaves. Points and the axis are in the world, as the bodies lie now.",
    keys: with_tuning!(
        ("anchor", "vector?", "Where it holds the entity; by default at its position."),
        (
            "other_anchor",
            "vector?",
            "Where it holds the other; by default the same point, but for a rope or a spring the other's position."
        ),
        ("axis", "vector?", "What a hinge turns about, a slider moves along, or a ball swings from; up by default."),
    ),
};

/// The keys of `Joint:change`.
pub static CHANGE: Record = Record {
    name: "JointChange",
    doc: "What to change about a joint. `false` takes a key away.",
    keys: with_tuning!(),
};

alias!(JointOptions(Table) = "JointOptions");
alias!(JointChange(Table) = "JointChange");
alias!(Kind(Value) = "\"fixed\"|\"ball\"|\"hinge\"|\"slider\"|\"rope\"|\"spring\"");

/// A handle.
pub struct Joint(Table);

impl Joint {
    fn id(&self) -> JointId {
        JointId(self.0.field(ID).as_number().map_or(0, |number| number as u64))
    }
}

impl Typed for Joint {
    fn lua_type() -> String {
        "Joint".into()
    }
}

impl FromLua<Sim> for Joint {
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        let table = value.as_table().filter(|table| table.has_metatable(&sim.joint_metatable())).cloned();
        table.map(Self).ok_or_else(|| format!("expected a joint, got {}\nhelp: call it with a colon", describe(&value)))
    }
}

impl ToLua for Joint {
    fn to_lua(self, _: &Vm) -> Value {
        self.0.into()
    }
}

/// A tuning with the keys of a table.
fn tuned(old: Tuning, options: &Options) -> Result<Tuning> {
    let number = |key, old: Option<f32>| match options.get::<Value>(key)? {
        Value::Nil => Ok(old),
        Value::Bool(false) => Ok(None),
        _ => options.get::<f32>(key).map(Some),
    };
    let is_off = |key| options.get::<Value>(key).is_ok_and(|value| value == Value::Bool(false));
    let motor = match (number("motor_speed", None)?, number("motor_target", None)?, old.motor) {
        (Some(_), Some(_), _) => return Err("a joint cannot have both `motor_speed` and `motor_target`".into()),
        (Some(speed), ..) => Some(Motor::Speed(speed)),
        (_, Some(target), _) => Some(Motor::Target(target)),
        (.., Some(Motor::Speed(_))) if is_off("motor_speed") => None,
        (.., Some(Motor::Target(_))) if is_off("motor_target") => None,
        (.., old) => old,
    };
    Ok(Tuning {
        min: number("min", old.min)?,
        max: number("max", old.max)?,
        length: options.get::<Option<f32>>("length")?.or(old.length),
        stiffness: number("stiffness", old.stiffness)?,
        damping: number("damping", old.damping)?,
        motor,
        motor_force: number("motor_force", old.motor_force)?,
        break_force: number("break_force", old.break_force)?,
        collide: options.get_or("collide", old.collide)?,
    })
}

impl Sim {
    fn joint_metatable(&self) -> Table {
        self.hosts.borrow().get("<joint>").and_then(Value::as_table).cloned().expect("the realm has installed it")
    }

    fn joint_handle(&self, id: JointId) -> Joint {
        let table = self.vm.record([(ID, (id.0 as f64).into())]);
        table.set_metatable(Some(&self.joint_metatable()));
        Joint(table.frozen())
    }

    /// Charges anew for the joints that hold an entity.
    fn charge_joints(&self, id: EntityId) {
        if let Some(entity) = self.living(id) {
            let world = self.world.borrow();
            self.charge_part(&world, entity.slot, Part::Joints, self.spawner(&world, entity.slot));
        }
    }

    pub(super) fn tell_of_broken_joint(&self, id: JointId, entity: EntityId, other: Option<EntityId>) {
        self.charge_joints(entity);
        let handle = Value::from(self.joint_handle(id).0);
        for (own, other) in [(Some(entity), other), (other, Some(entity))] {
            if let Some(own) = own.and_then(|own| self.living(own)) {
                let other = other.map_or(Value::Nil, |other| self.table_of(other).into());
                self.call_entity(&own, "on_joint_break", &[other, handle.clone()]);
            }
        }
    }
}

namespace!(
    pub static FUNCTIONS: Namespace<Sim> = Functions("physics");

    /// Joins an entity's body to another's, or with `nil` to the world. Only dynamic bodies are moved by it. It lasts
    /// until it breaks, or it or either entity is destroyed.
    fn joint(
        sim: &Sim,
        kind: Kind,
        entity: Entity,
        other: Option<Entity>,
        options: Option<JointOptions>,
    ) -> Result<Joint> {
        let found = KINDS.iter().find(|(name, _)| kind.0.as_str().is_some_and(|text| text.bytes() == name.as_bytes()));
        let Some(&(_, kind)) = found else {
            let names = KINDS.map(|(name, _)| name).join(", ");
            return Err(format!("unknown kind of joint {}\nhelp: choose one of {names}", describe(&kind.0)));
        };
        let options = Options::optional(&OPTIONS, options.map(|it| it.0))?;
        let anchors =
            Anchors { own: options.get("anchor")?, other: options.get("other_anchor")?, axis: options.get("axis")? };
        let collide = matches!(kind, JointKind::Rope | JointKind::Spring);
        let tuning = tuned(Tuning { collide, ..Tuning::default() }, &options)?;
        let made = sim.world_mut().add_joint(kind, (entity.slot, other.map(|other| other.slot)), anchors, tuning);
        let id = made.map_err(|why| format!("cannot join {}: {why}", sim.describe_entity(&entity.table)))?;
        sim.charge_joints(entity.id);
        Ok(sim.joint_handle(id))
    }
);

namespace!(
    /// Joints.
    pub static OF_ENTITIES: Namespace<Sim> = Methods("Entity");

    /// Returns the joints at either end of which it is, oldest first.
    fn joints(sim: &Sim, this: Entity) -> Vec<Joint> {
        let ids: Vec<_> = sim.world.borrow().joints(this.slot).collect();
        ids.into_iter().map(|id| sim.joint_handle(id)).collect()
    }
);

namespace!(
    /// A joint that `physics.joint` has made. Once it is gone, its methods do nothing. Compare handles with `==`.
    pub static METHODS: Namespace<Sim> = Methods("Joint");

    /// Changes its limits, length, motor or strength.
    fn change(sim: &Sim, this: Joint, change: JointChange) -> Result {
        let options = Options::new(&CHANGE, change.0.into())?;
        let Some(old) = sim.world.borrow().joint(this.id()).map(|joint| joint.tuning) else { return Ok(()) };
        let tuning = tuned(old, &options)?;
        sim.world.borrow_mut().tune_joint(this.id(), tuning).map_err(|why| why.to_string())
    }

    /// Returns a hinge's angle, a ball's swing or a slider's travel since it was made; for others, the metres between
    /// the anchors. `nil` once it is gone.
    fn position(sim: &Sim, this: Joint) -> Option<f64> {
        sim.world().joint_position(this.id()).map(f64::from)
    }

    /// Returns what it holds, and what it holds that to.
    fn entities(sim: &Sim, this: Joint) -> (Option<Entity>, Option<Entity>) {
        let joint = sim.world.borrow().joint(this.id()).copied();
        (joint.and_then(|joint| sim.living(joint.entity)), joint.and_then(|joint| sim.living(joint.other?)))
    }

    /// Returns whether it has neither broken nor been destroyed.
    fn is_alive(sim: &Sim, this: Joint) -> bool {
        sim.world.borrow().joint(this.id()).is_some()
    }

    /// Ends it. `on_joint_break` is not called.
    fn destroy(sim: &Sim, this: Joint) {
        let removed = sim.world.borrow_mut().remove_joint(this.id());
        removed.into_iter().for_each(|joint| sim.charge_joints(joint.entity));
    }
);

pub(super) fn install(sim: &Rc<Sim>) {
    let equals = bind(sim, "__eq", |sim, call| {
        let [a, b] = [0, 1].map(|at| Joint::from_lua(sim, call.argument(at)).ok().map(|joint| joint.id()));
        call.give(Value::Bool(a == b));
        Ok(())
    });
    sim.metatable("joint", [("__index", sim.methods_of("Joint").into()), ("__eq", equals.into())]);
}
