//! Walkable ground and the routes over it.

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

fn wall(world: &mut World, size: Vec3, center: Vec3) -> Slot {
    solid(world, BodyKind::Static, Shape::Box { size }, center)
}

fn survey(world: &World) -> Survey {
    // A new world tells its first reader everything.
    Navigator::default().survey(&mut reload(world), Agent::default())
}

fn route(survey: &Survey, from: Vec3, to: Vec3) -> Route {
    survey.route(&Errand { from, to, snap: 2.0, max_length: 400.0 }).unwrap()
}

fn length(route: &Route) -> f32 {
    route.points.windows(2).map(|pair| (pair[1] - pair[0]).with_y(0.0).length()).sum()
}

/// Hills in four pieces, with trees and turned huts.
fn woods(seed: u64) -> World {
    let (mut world, mut random) = (World::new(), Random::new(seed, "woods"));
    let height = |x: f32, z: f32| 3.0 * (x / 11.0).sin() + 2.0 * (z / 7.0).cos();
    for (x, z) in [(-32.0, -32.0), (32.0, -32.0), (-32.0, 32.0), (32.0, 32.0)] {
        solid(&mut world, BodyKind::Static, terrain(64, |dx, dz| height(x + dx, z + dz)), vec3(x, 0.0, z));
    }
    for index in 0..260 {
        let [x, z, turn] = [(); 3].map(|()| random.next_f64() as f32 * 120.0 - 60.0);
        let shape = if index % 8 == 0 { block(9.0, 8.0, 3.0) } else { Shape::Cylinder { radius: 0.3, height: 8.0 } };
        let slot = solid(&mut world, BodyKind::Static, shape, vec3(x, height(x, z) + 2.0, z));
        world.set_rotation(slot, vec3(0.0, turn, 0.0)).unwrap();
    }
    run(&mut world, 1);
    world
}

/// Insists that a character that heads for each point in turn gets to the last.
fn walk(world: &mut World, route: &Route) {
    let walker = solid(world, BodyKind::Character, PERSON, route.points[0] + Vec3::Y * 1.1);
    let mut points = route.points[1..].iter().peekable();
    for _ in 0..(length(route) * 20.0) as u32 + 60 {
        let way = |point: &Vec3| (*point - world.position(walker)).with_y(0.0);
        while points.next_if(|point| way(point).length() < 0.2).is_some() {}
        let Some(way) = points.peek().map(|point| way(point)) else { break };
        world.set_velocity(walker, (way.normalize() * 6.0).with_y(world.velocity(walker).y)).unwrap();
        run(world, 1);
    }
    let feet = world.position(walker) - Vec3::Y * 0.9;
    assert!(feet.distance(*route.points.last().unwrap()) < 0.7, "it got to {feet} on {route:?}");
    world.destroy(walker);
}

#[test]
fn open_ground_is_crossed_in_one_line_over_many_tiles() {
    let survey = survey(&floored());
    for (from, to) in
        [(vec3(-90.0, 0.0, -70.0), vec3(85.0, 0.0, 33.0)), (vec3(-0.125, 0.0, -50.0), vec3(-0.125, 0.0, 50.0))]
    {
        assert_eq!(route(&survey, from + Vec3::Y, to), Route { points: vec![from, to], is_complete: true });
    }
}

#[test]
fn a_doorway_is_passed_at_any_angle_and_a_slit_is_not() {
    for (index, width) in [1.2, 0.75].repeat(8).into_iter().enumerate() {
        let (mut world, rotation) = (floored(), vec3(0.0, (index / 2) as f32 * 0.13, 0.0));
        let place = |x, y, z| orientation(rotation) * vec3(x, y, z) + vec3(10.0 + index as f32 * 0.03, 0.0, 10.0);
        for side in [-1.0, 1.0] {
            let slot = wall(&mut world, vec3(8.0, 3.0, 0.2), place(side * (4.0 + width / 2.0), 1.5, 0.0));
            world.set_rotation(slot, rotation).unwrap();
        }
        run(&mut world, 1);
        let found = route(&survey(&world), place(2.0, 0.0, 3.0), place(2.0, 0.0, -3.0));
        assert!(found.is_complete && (length(&found) < 9.0) == (width > 1.0), "{index}: {found:?}");
        walk(&mut world, &found);
    }
}

#[test]
fn stairs_lead_to_a_storey_over_the_start() {
    let mut world = floored();
    wall(&mut world, vec3(10.0, 0.2, 10.0), vec3(0.0, 2.9, 0.0));
    let (below, above) = (vec3(0.0, 0.9, 0.0), vec3(0.0, 3.9, 0.0));
    assert!(!route(&survey(&world), below, above).is_complete);
    for step in 0..12 {
        let height = 3.0 - 0.25 * step as f32;
        wall(&mut world, vec3(0.4, height, 1.5), vec3(5.2 + 0.4 * step as f32, height / 2.0, 0.0));
    }
    let found = route(&survey(&world), below, above);
    assert!(found.is_complete && found.points[0].y == 0.0 && found.points.last().unwrap().y == 3.0, "{found:?}");
    walk(&mut world, &found);
    assert_eq!(survey(&world).straight(below, above, 2.0), Some((false, Vec3::ZERO)));
}

#[test]
fn slopes_are_climbed_up_to_the_agents_steepest() {
    for (rise, is_climbed) in [(0.9, true), (1.2, false)] {
        let mut world = World::new();
        solid(&mut world, BodyKind::Static, terrain(30, |x, _| x.clamp(0.0, 5.0) * rise), Vec3::ZERO);
        let found = route(&survey(&world), vec3(-5.0, 0.0, 0.0), vec3(10.0, 5.0, 3.0));
        assert_eq!(found.is_complete, is_climbed, "{found:?}");
    }
}

#[test]
fn routes_through_woods_are_short_and_a_character_can_walk_them() {
    let (mut world, mut random) = (woods(1), Random::new(1, "errands"));
    let (survey, mut detours) = (survey(&world), Vec::new());
    for index in 0..300 {
        let [from, to] = [(); 2].map(|()| survey.random(Vec3::ZERO, 60.0, &mut random).unwrap());
        let found = route(&survey, from, to);
        for pair in found.points.windows(2) {
            assert!(survey.straight(pair[0], pair[1], 0.1).unwrap().0, "{pair:?} of {found:?}");
        }
        detours.extend(found.is_complete.then(|| length(&found) / (to - from).with_y(0.0).length()));
        if index < 20 {
            walk(&mut world, &found);
        }
    }
    let mean = detours.iter().sum::<f32>() / detours.len() as f32;
    assert!(detours.len() > 270 && mean < 1.06, "{} with {mean}", detours.len());
}

#[test]
fn kept_tiles_answer_as_new_ones_would_and_a_survey_stays_as_it_was() {
    let (mut world, mut navigator, mut random) = (woods(2), Navigator::default(), Random::new(2, "edits"));
    let (from, to) = (vec3(-20.0, 0.0, 5.0), vec3(20.0, 0.0, 9.0));
    let (mut barrier, mut earlier) = (None, Vec::new());
    for round in 0..9 {
        let place = vec3(random.next_f64() as f32 * 20.0 - 10.0, 0.0, 7.0);
        match round % 3 {
            0 => barrier = Some(wall(&mut world, vec3(1.0, 20.0, 25.0), place)),
            1 => world.teleport(barrier.unwrap(), place).unwrap(),
            _ => world.destroy(barrier.unwrap()),
        }
        run(&mut world, 1);
        let kept = navigator.survey(&mut world, Agent::default());
        let found = route(&kept, from, to);
        assert_eq!(found, route(&survey(&world), from, to));
        assert!(earlier.last().is_none_or(|(_, last)| *last != found));
        earlier.push((kept, found));
    }
    assert!(earlier.iter().all(|(kept, found)| route(kept, from, to) == *found));
}

#[test]
fn a_tile_with_too_much_on_it_is_closed_and_named() {
    let (mut world, mut navigator) = (floored(), Navigator::default());
    (1..60).for_each(|storey| _ = wall(&mut world, vec3(30.0, 1.0, 30.0), vec3(16.0, storey as f32 * 4.0, 16.0)));
    let survey = navigator.survey(&mut world, Agent::default());
    assert_eq!(survey.nearest(vec3(16.0, 0.0, 16.0), 4.0), None);
    assert!(navigator.overfull().unwrap().distance(vec3(16.0, 0.0, 16.0)) < 1.0);
    assert!(route(&survey, vec3(-9.0, 0.0, 16.0), vec3(40.0, 0.0, 16.0)).points.len() > 2);
}
