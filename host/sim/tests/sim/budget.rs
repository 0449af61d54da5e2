//! The count of a physics step's work.

use std::cell::Cell;
use std::time::Duration;

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

/// Halts nothing, and notes the sum of the shares that it is shown.
struct Auditor {
    budget: u64,
    shown: Cell<Option<u64>>,
}

impl Relief for Auditor {
    fn physics_budget(&self) -> Duration {
        Duration::from_nanos(self.budget)
    }

    fn choose_halted(&self, _: &World, shares: &[(Slot, u64)]) -> Vec<Slot> {
        self.shown.set(Some(shares.iter().map(|&(_, share)| share).sum()));
        Vec::new()
    }
}

fn overrun(world: &World, budget: u64) -> Option<u64> {
    let (mut world, auditor) = (reload(world), Auditor { budget, shown: Cell::new(None) });
    world.advance();
    world.step_with(Some(&auditor));
    auditor.shown.get()
}

/// Bodies on a lattice, so that the quick estimate comes close to the count.
fn lattice(spacing: Vec3, speed: f32, mut world: World) -> World {
    for index in 0..80 {
        let place = vec3((index % 5) as f32, (index / 5 % 4) as f32, (index / 20) as f32) * spacing;
        let slot = solid(&mut world, BodyKind::Dynamic, BALL, place + vec3(-3.0, 0.5, -3.0));
        world.set_velocity(slot, Vec3::X * if index % 2 == 0 { speed } else { -speed }).unwrap();
    }
    world
}

#[test]
fn a_step_is_refused_exactly_when_its_count_is_over_budget() {
    let hilly = || {
        let mut world = World::new();
        solid(&mut world, BodyKind::Static, terrain(40, |x, _| x / 10.0), Vec3::ZERO);
        world
    };
    let walled = || {
        let mut world = floored();
        for wall in 0..100 {
            solid(&mut world, BodyKind::Static, block(0.1, 30.0, 30.0), Vec3::X * (wall as f32 / 5.0 - 10.0));
        }
        world
    };
    for (name, mut world) in [
        ("apart", lattice(Vec3::splat(30.0), 0.0, World::new())),
        ("touching", lattice(Vec3::ONE, 0.0, floored())),
        ("fast", lattice(vec3(4.0, 20.0, 20.0), 300.0, World::new())),
        ("on terrain", lattice(vec3(3.0, 0.0, 3.0), 0.0, hilly())),
        ("among walls", lattice(Vec3::splat(3.0), 0.0, walled())),
        ("crowded", lattice(Vec3::splat(0.05), 0.0, World::new())),
    ] {
        // Until their first step, the estimate counts new bodies twice.
        run(&mut world, 1);
        let (mut refused, mut allowed) = (0, 1 << 30);
        while refused + 1 < allowed {
            let budget = (refused + allowed) / 2;
            *if overrun(&world, budget).is_some() { &mut refused } else { &mut allowed } = budget;
        }
        // Had the estimate let a step through, the count would pass the least budget allowed, not end on it.
        assert_eq!(overrun(&world, refused), Some(allowed), "{name}");
    }
}

#[test]
fn bodies_that_rush_together_after_an_easy_step_are_counted_before_they_meet() {
    // The estimate leaves most of the first budget to spare, and only some of the second.
    [10_000_000, 3_000_000].into_iter().for_each(rush_together);
}

fn rush_together(budget: u64) {
    let mut world = World::new();
    for index in 0..343 {
        let place = vec3((index % 7) as f32, (index / 7 % 7) as f32, (index / 49) as f32) * 0.6;
        solid(&mut world, BodyKind::Dynamic, Shape::Sphere { radius: 0.1 }, place);
    }
    let auditor = Auditor { budget, shown: Cell::new(None) };
    let step = |world: &mut World| {
        world.advance();
        world.step_with(Some(&auditor));
        auditor.shown.take().is_some()
    };
    assert!(!(0..3).any(|_| step(&mut world)));
    let mut placed = reload(&world);
    for (_, slot) in world.all().collect::<Vec<_>>() {
        world.set_velocity(slot, (Vec3::splat(1.8) - world.position(slot)) * 120.0).unwrap();
    }
    assert!(step(&mut world));

    assert!(!step(&mut placed));
    for (_, slot) in placed.all().collect::<Vec<_>>() {
        placed.set_position(slot, Vec3::ZERO).unwrap();
    }
    assert!(step(&mut placed));
}

#[test]
fn triangles_and_parts_count_where_a_body_meets_them() {
    let sheets = Polyhedron::mesh(vec![Vec3::NEG_X, Vec3::Z, Vec3::X], vec![[0, 1, 2]; 2000]);
    let heap = Compound::new((0..256).map(|number| part(number, CRATE, Vec3::ZERO)).collect());
    let [sheets, heap] = [Shape::Polyhedron(sheets.into()), Shape::Compound(heap.into())];
    for (fixed, loose) in [(sheets, BALL), (heap.clone(), BALL), (terrain(4, |_, _| 0.0), heap)] {
        for (height, is_over) in [(0.4, true), (40.0, false)] {
            let mut world = World::new();
            solid(&mut world, BodyKind::Static, fixed.clone(), Vec3::ZERO);
            solid(&mut world, BodyKind::Dynamic, loose.clone(), Vec3::Y * height);
            assert_eq!(overrun(&world, 200_000).is_some(), is_over, "at {height}");
        }
    }
}
