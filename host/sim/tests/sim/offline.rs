//! Switching online and offline, and waiting for ground.

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

const BORDERS: Borders = Borders { inner: 90.0, outer: 110.0 };

fn tick(world: &mut World, budget: usize) -> Vec<(EntityId, bool)> {
    let mut switched = Vec::new();
    world.advance();
    world.step();
    world.switch(budget, &mut switched);
    world.sweep();
    switched
}

#[test]
fn surveys_miss_nothing_that_a_look_at_every_entity_would_find() {
    for seed in 1..=3 * effort() {
        let (mut random, mut world) = (Random::new(seed, "roam"), World::new());
        let mut vector = |size: f32| Vec3::from_array([(); 3].map(|()| (random.next_f64() as f32 - 0.5) * size));
        world.set_borders(BORDERS);
        let slots: Vec<_> = (0..1500).map(|_| point(&mut world, vector(600.0) * vec3(1.0, 0.1, 1.0))).collect();
        slots[..3].iter().for_each(|&slot| world.add_observer(slot).unwrap());
        let (mut expected, mut switches) = (vec![true; slots.len()], 0);
        for number in 0..400 {
            let (observer, other) = (slots[number % 3], slots[number * 7 % slots.len()]);
            match number % 40 {
                0..3 => world.set_velocity(observer, vector(90.0) * vec3(1.0, 0.0, 1.0)),
                20 if number % 200 == 20 => world.teleport(observer, vector(300.0) * vec3(1.0, 0.1, 1.0)),
                3..15 => world.teleport(other, vector(500.0) * vec3(1.0, 0.1, 1.0)),
                15..30 => world.set_position(other, world.position(other) + vector(60.0)),
                _ => world.set_velocity(other, vector(80.0)),
            }
            .unwrap();
            switches += tick(&mut world, 10_000).len();
            for (&slot, is_online) in slots.iter().zip(&mut expected) {
                let border = if *is_online { BORDERS.outer } else { BORDERS.inner };
                *is_online = world.observer_distance(world.position(slot)) <= border;
                assert_eq!(world.is_online(slot), *is_online, "seed {seed}, tick {number}, {:?}", world.id(slot));
            }
            let online = world.all().filter(|&(_, slot)| world.is_online(slot));
            assert_eq!(ids(world.online()), ids(online));
        }
        assert!(switches > slots.len(), "{switches}");
        assert_eq!(world.near(Vec3::ZERO, 1e6).len(), slots.len());
    }
}

/// All that can be seen of a busy game on a tight budget, with borders and missing ground in the middle of the crowd.
fn play(seed: u64, restores: bool) -> Vec<(String, Vec<u8>)> {
    let mut meddler = Meddler(Random::new(seed, "busy"));
    let mut world = meddler.busy_world(60);
    let eye = point(&mut world, vec3(30.0, 0.0, 0.0));
    world.observe_from(PlayerId(1), Some(eye));
    world.set_sector_size(Some(2.0));
    let play = |number: i32| {
        if restores {
            world = reload(&world);
        }
        world.set_borders(Borders { inner: 29.0, outer: 30.0 });
        world.mask_physics(number % 60 > 55);
        let seen = (number < 200).then(|| meddler.meddle(&mut world));
        if number % 25 == 0 {
            let eye = point(&mut world, vec3(meddler.pick(&[-30.0, 25.0, 30.0, 90.0]), 0.0, 0.0));
            world.observe_from(PlayerId(1), Some(eye));
        }
        if number % 9 == 0 {
            let (_, slot) = meddler.pick(&world.all().collect::<Vec<_>>());
            world.set_can_switch(slot, meddler.pick(&[true, false]), meddler.pick(&[Some(false), None]));
            world.set_ground_missing((meddler.pick(&[-1, 0]), meddler.pick(&[-1, 0])), meddler.pick(&[true, false]));
        }
        let switched = tick(&mut world, 3);
        let waits = world.all().any(|(_, slot)| world.awaits_ground(slot));
        (format!("{seen:?} {switched:?} {:?} waits: {waits}", world.take_events()), canonical(&world))
    };
    (0..300).map(play).collect()
}

#[test]
fn switching_and_waiting_are_the_same_with_a_restore_at_every_tick() {
    for seed in 1..=2 * effort() {
        let straight = play(seed, false);
        for sign in ["), true)", "), false)", "waits: true"] {
            assert!(straight.iter().any(|(seen, _)| seen.contains(sign)), "no {sign}");
        }
        for (tick, (ours, theirs)) in straight.iter().zip(play(seed, true)).enumerate() {
            let [a, b] = [&ours.1, &theirs.1].map(|bytes| WorldRecord::decode(bytes, &[]).unwrap());
            assert_eq!(a.first_difference(&b), None, "seed {seed}, tick {tick}");
            assert_eq!(ours.0, theirs.0, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_body_waits_for_its_ground_even_if_it_was_asleep() {
    let mut world = floored();
    let body = solid(&mut world, BodyKind::Dynamic, CRATE, vec3(-5.0, 0.5, 5.0));
    run(&mut world, 300);
    world.set_sector_size(Some(10.0));
    world.set_ground_missing((-1, 0), true);
    world.destroy(world.slot(EntityId(1)).unwrap());
    let rest = world.position(body);
    run(&mut world, 30);
    assert_eq!((world.awaits_ground(body), world.position(body), world.ground_users().count()), (true, rest, 1));
    world.set_ground_missing((-1, 0), false);
    run(&mut world, 30);
    assert!(!world.awaits_ground(body) && world.position(body).y < 0.0);
}
