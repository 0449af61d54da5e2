//! The benchmark's falling boxes in rapier alone: `bare_rapier heap|rain THREADS STEPS`.
//!
//! The scenes are those of `tests/bench/mods/boxes`, and so are the allocator, the thread pool and the lines printed.

use std::error::Error;
use std::sync::Mutex;

use rapier3d::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BOXES: u32 = 2000;

/// The pairs that began to touch.
#[derive(Default)]
struct Began(Mutex<Vec<[ColliderHandle; 2]>>);

impl EventHandler for Began {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        if let (CollisionEvent::Started(a, b, _), Ok(mut pairs)) = (event, self.0.lock()) {
            pairs.push([a, b]);
        }
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

fn cuboid(size: Vector) -> ColliderBuilder {
    let half = size / 2.0;
    ColliderBuilder::cuboid(half.x, half.y, half.z).density(100.0).active_events(ActiveEvents::COLLISION_EVENTS)
}

fn in_heap(index: u32) -> Vector {
    let [column, row, layer] = [index % 10, index / 10 % 10, index / 100].map(|place| place as f32);
    let [x, z] = [index * 7 % 13, index * 5 % 11].map(|shift| shift as f32 / 16.0);
    Vector::new(column * 2.0 + x, 2.0 + layer * 1.5, row * 2.0 + z)
}

fn in_rain(index: u32) -> Vector {
    let [column, row, height] = [index % 45, index / 45, index * 37 % BOXES].map(|place| place as f32);
    Vector::new(column * 2.0, 2.0 + height / 16.0, row * 2.0)
}

fn scene(place: fn(u32) -> Vector) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.insert(RigidBodyBuilder::fixed().translation(Vector::Y * -0.5), cuboid(Vector::new(200.0, 1.0, 200.0)));
    for index in 0..BOXES {
        world.insert(RigidBodyBuilder::dynamic().translation(place(index)), cuboid(Vector::ONE));
    }
    world
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let (place, threads, steps): (fn(u32) -> Vector, usize, u32) = match &words[..] {
        [name, threads, steps] if name == "heap" => (in_heap, threads.parse()?, steps.parse()?),
        [name, threads, steps] if name == "rain" => (in_rain, threads.parse()?, steps.parse()?),
        _ => return Err("usage: bare_rapier heap|rain THREADS STEPS".into()),
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    let (mut world, mut began, mut hits) = (scene(place), Began::default(), vec![0u32; BOXES as usize + 1]);

    println!("mark begin");
    for _ in 0..steps {
        world.step_with_events(&(), &began);
        for collider in began.0.get_mut().map_err(|error| error.to_string())?.drain(..).flatten() {
            hits[collider.into_raw_parts().0 as usize] += 1;
        }
    }
    println!("mark end");

    let boxes = world.bodies.iter().filter(|(_, body)| body.is_dynamic());
    println!("hits {}", hits[1..].iter().sum::<u32>());
    println!("height {}", boxes.map(|(_, body)| f64::from(body.translation().y)).sum::<f64>() / f64::from(BOXES));
    Ok(())
}
