//! Capture and restore.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

/// All that can be seen of a busy game, tick by tick. Its second half is calm, so that things come to rest.
fn play(seed: u64, threads: usize, restores: bool) -> Vec<(String, Vec<u8>)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut meddler = Meddler(Random::new(seed, "busy"));
        let mut world = meddler.busy_world(60);
        let tick = |number| {
            let mut meddle = |world: &mut World| (number < 150 || number % 50 == 0).then(|| meddler.meddle(world));
            let between = meddle(&mut world);
            if restores {
                world = reload(&world);
            }
            world.advance();
            let early = meddle(&mut world);
            world.step();
            let (events, late) = (world.take_events(), meddle(&mut world));
            world.sweep();
            let mut published = Vec::new();
            world.publish(&mut published);
            let poses: Vec<_> = published.iter().map(|entity| entity.pose(0.0)).collect();
            (format!("{between:?} {early:?} {events:?} {late:?} {poses:?}"), canonical(&world))
        };
        (0..300).map(tick).collect()
    })
}

#[test]
fn busy_world_restored_at_every_tick_matches_the_straight_run_on_any_threads() {
    for seed in 1..=effort() {
        let straight = play(seed, 1, false);
        for kind in ["Collision", "TriggerEnter", "TriggerLeave", "Hit"] {
            assert!(straight.iter().any(|(seen, _)| seen.contains(kind)), "no {kind}");
        }
        for (threads, restores) in [(1, true), (2, true), (4, true), (4, false)] {
            for (tick, (ours, theirs)) in straight.iter().zip(play(seed, threads, restores)).enumerate() {
                let [a, b] = [&ours.1, &theirs.1].map(|bytes| WorldRecord::decode(bytes, &[]).unwrap());
                assert_eq!(a.first_difference(&b), None, "seed {seed}, tick {tick}, {threads} threads");
                assert_eq!(ours.0, theirs.0, "seed {seed}, tick {tick}, {threads} threads");
            }
        }
    }
}

#[test]
fn bytes_do_not_depend_on_interning_or_sharing() {
    let build = |names: [&str; 2], shares: bool| {
        let mut world = World::new();
        names.iter().for_each(|name| _ = (world.intern_class(name), world.intern_state(name)));
        let shared = Arc::new(def(BodyKind::Static, CRATE));
        for name in ["a", "b"] {
            let (class, state) = (world.intern_class(name), world.intern_state(name));
            let body = Some(if shares { shared.clone() } else { Arc::new((*shared).clone()) });
            let slot = world.spawn(Spawn { body, ..Spawn::new(class) }).unwrap();
            world.set_state(slot, Some(state));
        }
        canonical(&world)
    };
    assert_eq!(build(["a", "b"], true), build(["unused", "b"], false));
}

#[test]
fn without_its_cache_a_world_is_rebuilt_and_announces_no_contact_twice() {
    let mut world = floored();
    solid(&mut world, BodyKind::Dynamic, CRATE, Vec3::Y * 0.5);
    solid(&mut world, BodyKind::Trigger, BALL, Vec3::Y);
    assert_eq!(run(&mut world, 30).len(), 2);
    let (bytes, _) = world.capture().encode();
    for cache in [Vec::new(), b"rapier3d 0.1.0 1\n".repeat(9), floored().capture().encode().1] {
        let mut world = World::restore(WorldRecord::decode(&bytes, &cache).unwrap()).unwrap();
        assert_eq!(below(&world, 0.0, 0.0).unwrap().entity, EntityId(2));
        assert_eq!(run(&mut world, 30), []);
        assert_near(world.position(world.slot(EntityId(2)).unwrap()), Vec3::Y * 0.5, 0.01);
    }
}

#[test]
fn class_parts_change_nothing_when_equal_and_spare_an_entitys_own() {
    let mut world = World::new();
    let [plain, own] = [0.0, 5.0].map(|x| solid(&mut world, BodyKind::Dynamic, CRATE, Vec3::X * x));
    let body = |shape| Some(Arc::new(def(BodyKind::Dynamic, shape)));
    world.set_body(own, body(PERSON)).unwrap();
    run(&mut world, 5);
    let (before, class) = (world.capture().encode(), world.class(plain));
    world.set_class_parts(class, body(CRATE), None).unwrap();
    assert_eq!(world.capture().encode(), before);
    world.set_class_parts(class, body(BALL), Some(Arc::default())).unwrap();
    assert_eq!([plain, own].map(|slot| world.body(slot).unwrap().shape.clone()), [BALL, PERSON]);
    assert!(world.model(own).is_some());
}

#[test]
fn first_difference_names_the_class_entity_and_field() {
    let mut world = floored();
    let slot = point(&mut world, Vec3::ZERO);
    let before = world.capture();
    let difference =
        |world: &World| world.capture().first_difference(&before).map(|(class, path)| format!("{class}/{path}"));
    assert_eq!(difference(&world), None);
    world.set_gravity(Vec3::X).unwrap();
    assert_eq!(difference(&world).unwrap(), "/gravity");
    world.set_position(slot, Vec3::X).unwrap();
    assert_eq!(difference(&world).unwrap(), "test:thing/entity 2 position");
    world.destroy(slot);
    assert_eq!(difference(&world).unwrap(), "test:thing/entity 2 alive");
}

#[test]
fn purge_removes_a_class_frees_its_children_and_reuses_no_id() {
    let mut world = World::new();
    let child = solid(&mut world, BodyKind::Dynamic, BALL, vec3(1.0, 2.0, 3.0));
    let class = world.intern_class("gone:cart");
    let parent = world.spawn(Spawn::new(class)).unwrap();
    world.attach(child, Some(parent)).unwrap();
    world.set_dormant(parent, true);
    let mut record = world.capture();
    assert_eq!(record.listing().iter().map(|entity| entity.dormant).collect::<Vec<_>>(), [false, true]);
    assert_eq!(record.purge(|class| class.starts_with("gone:")), 1);
    let mut world = World::restore(record).unwrap();
    run(&mut world, 60);
    assert_eq!((world.next_id(), world.dormant().count()), (EntityId(3), 0));
    assert!(world.position(world.slot(EntityId(1)).unwrap()).y < -2.0);
}
