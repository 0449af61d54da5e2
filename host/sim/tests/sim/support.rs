//! Short ways to build worlds.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_sim::*;

pub const PERSON: Shape = Shape::Capsule { radius: 0.4, height: 1.8 };
pub const CRATE: Shape = Shape::Box { size: Vec3::ONE };
pub const BALL: Shape = Shape::Sphere { radius: 0.5 };

pub fn block(x: f32, y: f32, z: f32) -> Shape {
    Shape::Box { size: vec3(x, y, z) }
}

/// A square of terrain with a point at each metre.
pub fn terrain(side: u32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let at = |index: u32| index as f32 - side as f32 / 2.0;
    let points = side + 1;
    let heights = (0..points * points).map(|place| height(at(place % points), at(place / points))).collect();
    let size = vec3(side as f32, 1.0, side as f32);
    Shape::Heightfield(Arc::new(Heightfield { columns: points, rows: points, size, heights, colors: Vec::new() }))
}

/// A part that a light blow breaks off.
pub fn part(number: u16, shape: Shape, offset: Vec3) -> BodyPart {
    let name = Some(format!("part {number}").into());
    BodyPart { number, name, shape, offset, rotation: Vec3::ZERO, strength: Some(50.0) }
}

pub fn def(kind: BodyKind, shape: Shape) -> BodyDef {
    BodyDef::new(kind, shape)
}

pub fn spawn(world: &mut World, position: Vec3, body: Option<BodyDef>) -> Slot {
    let class = world.intern_class("test:thing");
    world.spawn(Spawn { position, body: body.map(Arc::new), ..Spawn::new(class) }).unwrap()
}

pub fn point(world: &mut World, position: Vec3) -> Slot {
    spawn(world, position, None)
}

pub fn solid(world: &mut World, kind: BodyKind, shape: Shape, position: Vec3) -> Slot {
    spawn(world, position, Some(def(kind, shape)))
}

/// A world whose entity 1 is a large floor with its top at 0.
pub fn floored() -> World {
    let mut world = World::new();
    solid(&mut world, BodyKind::Static, block(200.0, 1.0, 200.0), vec3(0.0, -0.5, 0.0));
    world
}

/// Runs ticks without scripts.
pub fn run(world: &mut World, ticks: u32) -> Vec<PhysicsEvent> {
    for _ in 0..ticks {
        world.advance();
        world.step();
        world.sweep();
    }
    world.take_events()
}

pub fn reload(world: &World) -> World {
    let (bytes, cache) = world.capture().encode();
    World::restore(WorldRecord::decode(&bytes, &cache).unwrap()).unwrap()
}

pub fn canonical(world: &World) -> Vec<u8> {
    let mut all = Vec::new();
    world.capture().hash_into(&mut |bytes| all.extend_from_slice(bytes));
    all
}

pub fn ids(entities: impl IntoIterator<Item = (EntityId, Slot)>) -> Vec<u64> {
    entities.into_iter().map(|(id, _)| id.0).collect()
}

/// What a ray from above meets.
pub fn below(world: &World, x: f32, z: f32) -> Option<Hit> {
    world.raycast(vec3(x, 50.0, z), Vec3::NEG_Y, 100.0, &Filter::default())
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// A seeded player of the whole interface. Its choices depend only on its seed and on ids.
pub struct Meddler(pub Random);

impl Meddler {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.range(0, choices.len() as i64 - 1) as usize].clone()
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| (self.0.next_f64() as f32 * 2.0 - 1.0) * size))
    }

    fn place(&mut self) -> Vec3 {
        self.vector(3.0) + Vec3::Y * 4.0
    }

    fn body(&mut self) -> Option<Arc<BodyDef>> {
        use BodyKind::*;
        let kind = self.pick(&[Dynamic, Dynamic, Dynamic, Dynamic, Character, Character, Static, Kinematic, Trigger]);
        let (radius, height) = (0.4, 1.0);
        let small = Shape::Sphere { radius: 0.1 };
        let wedge = [Vec3::NEG_ONE * 0.4, Vec3::X, Vec3::Y, Vec3::Z];
        let dumbbell = vec![part(1, BALL, Vec3::NEG_X * 0.5), part(2, CRATE, Vec3::X * 0.5)];
        let shape = self.pick(&[
            Shape::Polyhedron(Polyhedron::hull(wedge.into()).into()),
            if kind == Character { PERSON } else { Shape::Compound(Compound::new(dumbbell).into()) },
            CRATE,
            BALL,
            PERSON,
            small,
            Shape::Cylinder { radius, height },
            Shape::Cone { radius, height },
        ]);
        let manual = self.pick(&[true, false, false]);
        let ghost = Layers { own: "ghost".into(), meets: LayerSet { only: None, except: vec!["ghost".into()] } };
        let layers = self.pick(&[None, None, Some(Arc::new(ghost))]);
        self.pick(&[true, true, true, false]).then(|| Arc::new(BodyDef { manual, layers, ..def(kind, shape) }))
    }

    pub fn spawn(&mut self, world: &mut World) {
        let class = world.intern_class(self.pick(&["a:one", "a:two", "b:three"]));
        let (position, rotation, body) = (self.place(), self.vector(3.0), self.body());
        world.spawn(Spawn { position, rotation, body, ..Spawn::new(class) }).unwrap();
    }

    /// Does one thing to any entity but the first, and returns what its queries saw.
    pub fn meddle(&mut self, world: &mut World) -> String {
        let everyone: Vec<_> = world.all().skip(1).chain(world.dormant()).collect();
        let ((_, slot), (other_id, other)) = (self.pick(&everyone), self.pick(&everyone));
        let (place, vector) = (self.place(), self.vector(4.0));
        let outcome = match self.0.range(0, 18) {
            0 => world.set_position(slot, place),
            1 => world.teleport(slot, place),
            2 => world.set_velocity(slot, vector * self.pick(&[0.0, 1.0, 1.0, 10.0])),
            3 => world.set_rotation(slot, vector),
            4 => world.set_angular_velocity(slot, vector * self.pick(&[0.0, 1.0])),
            5 => world.apply_impulse(slot, vector * 20.0, Some(world.position(slot) + Vec3::X * 0.1)),
            6 => world.apply_force(slot, vector * 500.0),
            7 => world.attach(slot, self.pick(&[Some(other), None])),
            8 => world.set_body(slot, self.body()),
            16 => {
                use JointKind::*;
                let (kind, ends) =
                    (self.pick(&[Fixed, Ball, Hinge, Slider, Rope, Spring]), (slot, self.pick(&[Some(other), None])));
                let tuning = Tuning { break_force: self.pick(&[None, Some(2000.0)]), ..Tuning::default() };
                world.add_joint(kind, ends, Anchors { axis: Some(vector), ..Anchors::default() }, tuning).map(drop)
            }
            17 => world.remove_part(slot, self.pick(&[1, 2])),
            18 => {
                let filter = Filter::default();
                let explosion =
                    Explosion { center: place, radius: 4.0, impulse: 200.0, max_speed: 5.0, cover: true, filter };
                return format!("{:?}", world.explode(&explosion));
            }
            choice => {
                match choice {
                    9 => world.set_dormant(slot, world.life(slot) == Life::Alive && world.dormant().count() < 4),
                    10 => world.link(slot, self.pick(&["x", "y"]), Some(other_id)),
                    11 => {
                        let state = world.intern_state(self.pick(&["idle", "chase", "dead"]));
                        world.set_state(slot, Some(state));
                    }
                    12 => world.set_name(slot, Some(self.pick(&["ann", "bob"]).into())),
                    _ => {
                        world.destroy(slot);
                        self.spawn(world);
                    }
                }
                Ok(())
            }
        };
        let filter = Filter { triggers: true, ..Filter::default() };
        let (hit, overlaps) =
            (world.raycast(place, vector, 30.0, &filter), world.overlap(&BALL, place, vector, &filter));
        let (near, found) = (ids(world.near(place, 3.0)), world.find("ann").map(|slot| world.id(slot)));
        format!(
            "{outcome:?} {hit:?} {overlaps:?} {near:?} {found:?} {:?}",
            world.slide(&PERSON, place, vector, &filter)
        )
    }

    /// Hilly ground under a crowd of every kind of thing.
    pub fn busy_world(&mut self, crowd: usize) -> World {
        let mut world = World::new();
        solid(&mut world, BodyKind::Static, terrain(16, |x, z| (x * x + z * z) / 60.0), Vec3::ZERO);
        (0..crowd).for_each(|_| self.spawn(&mut world));
        world
    }
}

/// How many times more cases to try than the quick default.
pub fn effort() -> u64 {
    std::env::var("TIDELOCK_FUZZ").map_or(1, |times| times.parse().unwrap())
}
