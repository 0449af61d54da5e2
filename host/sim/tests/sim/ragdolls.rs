//! Ragdolls, among all else that a world can do.

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

/// Makes an entity a chain of three boxes that lies along X.
fn go_limp(world: &mut World, slot: Slot) {
    let at = |x| Place { position: Vec3::X * x, ..Place::default() };
    let joint = LimbJoint { frames: [at(0.25), at(-0.25)], limits: [Vec3::splat(-0.5), Vec3::splat(0.5)] };
    let limb = |index: u32| Limb {
        bone: index.to_string().into(),
        center: Vec3::ZERO,
        size: vec3(0.5, 0.2, 0.2),
        mass: 10.0,
        joint: index.checked_sub(1).map(|parent| (parent, joint)),
        place: world.place(slot) * at(index as f32 / 2.0),
        velocity: Vec3::ZERO,
        angular_velocity: Vec3::ZERO,
    };
    let limbs = (0..3).map(limb).collect();
    world.start_ragdoll(slot, limbs).unwrap();
}

fn meddle(meddler: &mut Meddler, world: &mut World) -> String {
    let slot = meddler.pick(&world.all().skip(1).collect::<Vec<_>>()).1;
    match meddler.0.range(0, 7) {
        0 | 1 if world.ragdoll(slot).is_none() => go_limp(world, slot),
        2 => world.freeze_ragdoll(slot, meddler.pick(&[true, false])),
        3 => world.end_ragdoll(slot, 5),
        _ => {}
    }
    meddler.meddle(world)
}

#[test]
fn a_world_with_ragdolls_goes_on_exactly_after_a_restore_at_every_tick() {
    for seed in 0..3 * effort() {
        let mut meddlers = [(); 2].map(|()| Meddler(Random::from_state([seed + 1, 2, 3, 4])));
        let [mut plain, mut restored] = meddlers.each_mut().map(|meddler| meddler.busy_world(12));
        for tick in 0..150 {
            assert_eq!(meddle(&mut meddlers[0], &mut plain), meddle(&mut meddlers[1], &mut restored));
            assert_eq!(run(&mut plain, 1), run(&mut restored, 1));
            restored = reload(&restored);
            let difference = plain.capture().first_difference(&restored.capture());
            assert_eq!(difference, None, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_ragdoll_is_rebuilt_with_its_joints_when_the_cache_is_lost() {
    let mut world = floored();
    let slot = point(&mut world, Vec3::Y * 2.0);
    go_limp(&mut world, slot);
    run(&mut world, 5);
    let mut world = World::restore(WorldRecord::decode(&world.capture().encode().0, &[]).unwrap()).unwrap();
    let slot = world.slot(EntityId(2)).unwrap();
    world.apply_impulse(slot, Vec3::X * 90.0, Some(world.position(slot) + Vec3::X)).unwrap();
    run(&mut world, 200);
    assert_eq!(world.ragdoll(slot), Some(RagdollState::Resting));
    assert!(world.position(slot).x > 1.5);
    assert_near(world.animation(slot).unwrap().limp.as_ref().unwrap().bones[2].places[1].position, Vec3::X, 0.15);
}

#[test]
fn a_ragdoll_waits_for_its_ground() {
    let mut world = World::new();
    let slot = point(&mut world, Vec3::ONE);
    go_limp(&mut world, slot);
    world.set_sector_size(Some(100.0));
    world.set_ground_missing((0, 0), true);
    run(&mut world, 30);
    assert_eq!(world.position(slot), Vec3::ONE);
    world.set_ground_missing((0, 0), false);
    run(&mut world, 30);
    assert!(world.position(slot).y < 0.0);
}

#[test]
fn a_damaged_animation_is_refused_or_harmless() {
    let mut world = floored();
    let (limp, walker) = (point(&mut world, Vec3::Y), point(&mut world, Vec3::Z));
    go_limp(&mut world, limp);
    let timing = Timing { seconds: [0.05; 2], notifies: vec![(0.5, "step".into())] };
    let mut play = Play::new(Some("walk".into()), timing.into(), 0, 3);
    play.loops = true;
    world.animate(walker, |animation| animation.play(BASE_LAYER, play, 0)).unwrap();
    let (bytes, mut played) = (world.capture().encode().0, 0);
    for (place, mask) in (0..bytes.len()).flat_map(|place| [(place, 0x01), (place, 0x40), (place, 0x80)]) {
        let mut damaged = bytes.clone();
        damaged[place] ^= mask;
        let Ok(mut world) = WorldRecord::decode(&damaged, &[]).and_then(World::restore) else { continue };
        run(&mut world, 2);
        for slot in world.notifiers().into_iter().filter_map(|id| world.slot(id)).collect::<Vec<_>>() {
            assert!(std::iter::from_fn(|| world.take_notify(slot, |_, _, _| None)).take(10).count() < 10);
        }
        reload(&world);
        played += 1;
    }
    assert!(played > 100);
}
