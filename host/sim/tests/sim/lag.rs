//! Queries that see the world as a lagging player does.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

const ANN: PlayerId = PlayerId(1);
const BOB: PlayerId = PlayerId(2);
/// Half a metre a tick.
const EAST: Vec3 = vec3(30.0, 0.0, 0.0);

fn play(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        world.advance();
        finish_tick(world);
    }
}

fn finish_tick(world: &mut World) {
    world.step();
    world.extend_trails();
    world.sweep();
}

fn seen_by(player: PlayerId) -> Filter {
    Filter { seen_by: Some(player), ..Filter::default() }
}

/// A shot from the south.
fn shoot(world: &World, x: f32, y: f32, filter: &Filter) -> Option<Hit> {
    world.raycast(vec3(x, y, 10.0), Vec3::NEG_Z, 50.0, filter)
}

/// In tick 41, as scripts find it: a thing that has come 20 m east from the origin, while Ann lags by 11 ticks. She sees
/// it at 15 m.
fn chase(shape: Shape) -> (World, Slot) {
    let mut world = World::new();
    world.set_lag(ANN, 11);
    let runner = solid(&mut world, BodyKind::Kinematic, shape, Vec3::ZERO);
    world.set_velocity(runner, EAST).unwrap();
    play(&mut world, 40);
    world.advance();
    (world, runner)
}

#[test]
fn a_ray_meets_a_body_where_the_player_sees_it_and_tells_the_place_on_it_now() {
    let (world, runner) = chase(CRATE);
    let hit = shoot(&world, 15.25, 0.1, &seen_by(ANN)).unwrap();
    assert_eq!((hit.entity, hit.distance), (world.id(runner), 9.5));
    assert_near(hit.point, vec3(20.25, 0.1, 0.5), 1e-3);
    assert_near(hit.normal, Vec3::Z, 1e-3);
    assert_near(world.position_seen_by(runner, ANN), vec3(15.0, 0.0, 0.0), 1e-3);
    for x in [14.4, 15.6, 20.0] {
        assert_eq!(shoot(&world, x, 0.0, &seen_by(ANN)), None, "at {x}");
    }
    for present in [Filter::default(), seen_by(BOB)] {
        assert!(shoot(&world, 15.0, 0.0, &present).is_none() && shoot(&world, 20.0, 0.0, &present).is_some());
    }
}

#[test]
fn the_past_is_the_same_before_and_after_the_step() {
    let (mut world, runner) = chase(CRATE);
    world.step();
    assert_near(world.position_seen_by(runner, ANN), vec3(15.0, 0.0, 0.0), 1e-3);
}

#[test]
fn batches_shape_casts_and_overlaps_see_the_same_past() {
    let (world, runner) = chase(CRATE);
    let (id, filter, ball) = (world.id(runner), seen_by(ANN), Shape::Sphere { radius: 0.25 });
    let rays = [15.0, 20.0].map(|x| (vec3(x, 0.0, 10.0), Vec3::NEG_Z, 50.0));
    let met: Vec<_> = world.raycast_many(&rays, &filter).iter().map(|hit| hit.map(|hit| hit.entity)).collect();
    assert_eq!(met, [Some(id), None]);
    let cast = |x| world.shapecast(&ball, (vec3(x, 0.0, 10.0), Vec3::ZERO), Vec3::NEG_Z, 50.0, &filter).unwrap();
    assert!((cast(15.0).unwrap().distance - 9.25).abs() < 1e-2 && cast(20.0).is_none());
    assert_near(cast(15.0).unwrap().point, vec3(20.0, 0.0, 0.5), 1e-2);
    let touch = |x| world.overlap(&ball, vec3(x, 0.0, 0.0), Vec3::ZERO, &filter);
    assert_eq!([touch(15.0), touch(15.7), touch(15.8), touch(20.0)], [vec![id], vec![id], vec![], vec![]]);
}

#[test]
fn walls_and_filters_hold_in_the_past() {
    let (mut world, runner) = chase(CRATE);
    assert_eq!(shoot(&world, 15.0, 0.0, &Filter { ignore: vec![world.id(runner)], ..seen_by(ANN) }), None);
    assert_eq!(shoot(&world, 15.0, 0.0, &Filter { only_static: true, ..seen_by(ANN) }), None);
    solid(&mut world, BodyKind::Static, CRATE, vec3(15.0, 0.0, -5.0));
    assert_eq!(shoot(&world, 15.0, 0.0, &seen_by(ANN)).unwrap().entity, world.id(runner));
    let wall = solid(&mut world, BodyKind::Static, CRATE, vec3(15.0, 0.0, 5.0));
    assert_eq!(shoot(&world, 15.0, 0.0, &seen_by(ANN)).unwrap().entity, world.id(wall));
}

#[test]
fn the_part_is_the_one_that_faced_the_player() {
    let dumbbell = vec![part(1, CRATE, Vec3::NEG_X), part(2, CRATE, Vec3::X)];
    let (mut world, runner) = chase(Shape::Compound(Compound::new(dumbbell).into()));
    world.set_rotation(runner, Vec3::Y * std::f32::consts::PI).unwrap();
    world.step();
    let hit = shoot(&world, 16.0, 0.0, &seen_by(ANN)).unwrap();
    assert_eq!(hit.part, Some(2));
    assert_near(hit.point, vec3(19.5, 0.0, -0.5), 1e-2);
    assert_near(hit.normal, Vec3::NEG_Z, 1e-2);
}

#[test]
fn a_character_that_has_ducked_since_is_still_hit_in_the_head() {
    let mut world = floored();
    world.set_lag(ANN, 10);
    let walker = solid(&mut world, BodyKind::Character, PERSON, vec3(0.0, 0.92, 0.0));
    play(&mut world, 20);
    assert_eq!(world.set_height(walker, 1.0), Ok(true));
    play(&mut world, 5);
    assert_eq!(shoot(&world, 0.0, 1.7, &Filter::default()), None);
    assert!((shoot(&world, 0.0, 1.7, &seen_by(ANN)).unwrap().point.y - 0.9).abs() < 0.01);
    assert!((shoot(&world, 0.0, 0.2, &seen_by(ANN)).unwrap().point.y - 0.2).abs() < 0.01);
    play(&mut world, 6);
    assert_eq!(shoot(&world, 0.0, 1.7, &seen_by(ANN)), None);
}

#[test]
fn nothing_is_rewound_through_a_teleport_a_leap_or_its_end() {
    type Change = fn(&mut World, Slot);
    let changes: [(Change, Option<f32>); 3] = [
        (|world, runner| world.teleport(runner, vec3(22.0, 0.0, 0.0)).unwrap(), Some(22.0)),
        (|world, runner| world.set_position(runner, vec3(60.0, 0.0, 0.0)).unwrap(), Some(60.5)),
        (|world, runner| world.destroy(runner), None),
    ];
    for (change, arrival) in changes {
        let (mut world, runner) = chase(CRATE);
        change(&mut world, runner);
        finish_tick(&mut world);
        play(&mut world, 4);
        assert!((10..21).all(|x| shoot(&world, x as f32, 0.0, &seen_by(ANN)).is_none()));
        assert!(arrival.is_none_or(|x| shoot(&world, x, 0.0, &seen_by(ANN)).is_some()));
    }
}

#[test]
fn a_player_sees_their_own_entity_as_it_is() {
    let (mut world, runner) = chase(CRATE);
    world.observe_from(ANN, Some(runner));
    assert!(shoot(&world, 15.0, 0.0, &seen_by(ANN)).is_none() && shoot(&world, 20.0, 0.0, &seen_by(ANN)).is_some());
}

#[test]
fn lag_counts_up_to_half_a_second() {
    let (mut world, runner) = chase(CRATE);
    world.set_lag(ANN, 255);
    assert_eq!(world.lag(ANN), 30);
    assert_near(world.position_seen_by(runner, ANN), vec3(5.5, 0.0, 0.0), 1e-3);
}

#[test]
fn a_past_is_kept_only_of_moving_bodies_and_only_while_a_player_lags() {
    let build = || {
        let mut world = floored();
        solid(&mut world, BodyKind::Kinematic, CRATE, Vec3::Y * 9.0);
        let movers = [point(&mut world, Vec3::ZERO), solid(&mut world, BodyKind::Kinematic, CRATE, Vec3::Y * 5.0)];
        movers.iter().for_each(|&slot| world.set_velocity(slot, EAST).unwrap());
        (world, movers[1])
    };
    let ((mut world, runner), (mut plain, _)) = (build(), build());
    world.set_lag(ANN, 5);
    play(&mut world, 10);
    play(&mut plain, 10);
    assert_eq!((world.count_trails(), plain.count_trails()), (1, 0));
    assert_eq!(world.capture().first_difference(&plain.capture()).unwrap().1, "lag");
    world.set_lag(ANN, 0);
    assert_eq!(canonical(&world), canonical(&plain));

    world.set_lag(ANN, 5);
    play(&mut world, 10);
    world.set_velocity(runner, Vec3::ZERO).unwrap();
    play(&mut world, 25);
    assert_eq!(world.count_trails(), 1);
    play(&mut world, 10);
    assert_eq!(world.count_trails(), 0);
}

#[test]
fn in_a_crowd_the_bodies_nearest_to_a_lagging_player_keep_their_past() {
    let mut world = World::new();
    let (class, body) = (world.intern_class("test:drone"), Some(Arc::new(def(BodyKind::Kinematic, BALL))));
    let drone = |number: usize| {
        let position = vec3((number % 40) as f32 * 3.0, 0.0, (number / 40) as f32 * 3.0);
        world.spawn(Spawn { position, velocity: Vec3::Y * 6.0, body: body.clone(), ..Spawn::new(class) }).unwrap()
    };
    let drones: Vec<Slot> = (0..2 * MOST_TRAILS).map(drone).collect();
    let (first, last) = (drones[0], drones[drones.len() - 1]);
    let eye = point(&mut world, Vec3::ZERO);
    world.observe_from(ANN, Some(eye));
    world.set_lag(ANN, 5);
    let is_behind = |world: &World, slot| world.position_seen_by(slot, ANN) != world.position(slot);
    play(&mut world, 6);
    assert_eq!((world.count_trails(), is_behind(&world, first), is_behind(&world, last)), (MOST_TRAILS, true, false));
    world.teleport(eye, world.position(last)).unwrap();
    let mut copy = reload(&world);
    play(&mut world, 16);
    play(&mut copy, 16);
    assert_eq!((world.count_trails(), is_behind(&world, first), is_behind(&world, last)), (MOST_TRAILS, false, true));
    assert!(canonical(&world) == canonical(&copy));
}

#[test]
fn a_reload_at_any_tick_changes_nothing_that_a_lagging_player_hits() {
    let history = |seed: u64, reloads: bool| {
        let mut meddler = Meddler(Random::new(seed, "lag"));
        let mut world = meddler.busy_world(25);
        let (mut states, mut rewound) = (Vec::new(), 0);
        for _ in 0..80 {
            world.advance();
            world.set_lag(ANN, meddler.pick(&[3, 12, 30]));
            meddler.meddle(&mut world);
            let rays: Vec<_> =
                (0..49).map(|n| (vec3((n % 7 - 3) as f32, 20.0, (n / 7 - 3) as f32), Vec3::NEG_Y, 30.0)).collect();
            let hits = world.raycast_many(&rays, &seen_by(ANN));
            let singly =
                rays.iter().map(|&(origin, way, distance)| world.raycast(origin, way, distance, &seen_by(ANN)));
            assert_eq!(hits, singly.collect::<Vec<_>>());
            rewound += usize::from(hits != world.raycast_many(&rays, &Filter::default()));
            world.step();
            meddler.meddle(&mut world);
            world.extend_trails();
            world.sweep();
            states.push((hits, canonical(&world)));
            if reloads {
                world = reload(&world);
            }
        }
        assert!(rewound > 40);
        states
    };
    for seed in 0..4 * effort() {
        let parting = history(seed, false).iter().zip(history(seed, true)).position(|(ours, theirs)| *ours != theirs);
        assert_eq!(parting, None, "with seed {seed}");
    }
}
