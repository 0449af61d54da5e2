//! Hulls, meshes and compounds.

use std::collections::BTreeSet;

use glam::{Vec3, vec3};
use tidelock_sim::BodyKind::*;
use tidelock_sim::*;

use crate::support::*;

#[test]
fn hull_of_any_points_is_closed_and_holds_them_or_is_refused() {
    let (mut meddler, mut accepted) = (Meddler(Random::new(5, "hulls")), 0);
    for _ in 0..300 * effort() {
        let (count, steps) = (meddler.pick(&[3, 4, 9, 60, 256]), meddler.pick(&[1, 2, 1000]));
        let size = Vec3::from([(); 3].map(|()| meddler.pick(&[0.0, 0.004, 0.05, 1.0, 1.0, 1.0, 30.0])));
        let is_round = meddler.pick(&[true, false]);
        let points: Vec<_> = (0..count)
            .map(|_| Vec3::from([(); 3].map(|()| meddler.0.range(-steps, steps) as f32 / steps as f32)))
            .map(|point| size * if is_round { point.normalize_or_zero() } else { point })
            .collect();
        let hull = Polyhedron::hull(points.clone());
        let Ok(surface) = hull.surface() else { continue };
        let edges: BTreeSet<_> = surface.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(edges.len() == 3 * surface.triangles.len() && edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
        for way in [Vec3::ONE, Vec3::NEG_X, vec3(0.2, -1.0, 0.5)] {
            let reach = |points: &[Vec3]| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
            assert!(reach(&points) - reach(&surface.points) < size.max_element() * 0.02, "{points:?}");
        }
        let mut world = World::new();
        solid(&mut world, Dynamic, Shape::Polyhedron(hull.into()), Vec3::ZERO);
        points.iter().take(3).for_each(|&point| _ = solid(&mut world, Dynamic, BALL, point));
        run(&mut world, 2);
        accepted += 1;
    }
    assert!(accepted > 80, "{accepted}");
}

#[test]
fn hull_of_a_dense_ball_keeps_the_most_telling_corners() {
    let spiral = |at: u16| (f32::from(at) * 2.399_963, f32::from(at) / 2500.0 - 1.0);
    let points =
        (0..5000).map(spiral).map(|(turn, y)| (vec3(turn.cos(), 0.0, turn.sin()) * (1.0 - y * y).sqrt()).with_y(y));
    let mut world = World::new();
    solid(&mut world, Static, Shape::Polyhedron(Polyhedron::hull(points.collect()).into()), Vec3::ZERO);
    assert_near(below(&world, 0.6, 0.0).unwrap().point, vec3(0.6, 0.8, 0.0), 0.04);
}

#[test]
fn character_walks_up_a_mesh_and_along_the_wall_of_a_compound() {
    let ramp = [(-2.0, 0.0), (2.0, 0.0), (6.0, 2.0), (30.0, 2.0)].map(|(x, y)| [vec3(x, y, -3.0), vec3(x, y, 3.0)]);
    let faces = [0, 2, 4].into_iter().flat_map(|at| [[at, at + 1, at + 2], [at + 2, at + 1, at + 3]]).collect();
    let mesh = Shape::Polyhedron(Polyhedron::mesh(ramp.concat(), faces).into());
    let hall = [(block(60.0, 1.0, 6.0), Vec3::NEG_Y * 0.5), (block(60.0, 3.0, 1.0), vec3(0.0, 1.5, 1.5))];
    let hall =
        hall.into_iter().zip(0..).map(|((shape, at), number)| BodyPart { strength: None, ..part(number, shape, at) });
    let hall = Shape::Compound(Compound::new(hall.collect()).into());
    for (shape, sideways, end) in [(mesh, 0.0, vec3(11.3, 2.91, 0.0)), (hall, 1.0, vec3(12.0, 0.91, 0.59))] {
        let mut world = World::new();
        solid(&mut world, Static, shape, Vec3::ZERO);
        let slot = solid(&mut world, Character, PERSON, Vec3::Y * 0.91);
        for _ in 0..180 {
            world.set_velocity(slot, vec3(4.0, world.velocity(slot).y, sideways)).unwrap();
            run(&mut world, 1);
            assert!(world.grounded(slot), "{}", world.position(slot));
        }
        assert_near(world.position(slot), end, 0.4);
    }
}

#[test]
fn walker_keeps_its_gap_over_ridges_and_hollows() {
    let mut world = World::new();
    solid(&mut world, Static, terrain(40, |x, z| ((x * 7.0 + z * 13.0).sin() + (x * z).cos()) * 0.12), Vec3::ZERO);
    let slot = solid(&mut world, Character, PERSON, vec3(-15.0, 1.4, -9.0));
    run(&mut world, 40);
    let (filter, wider) =
        (Filter { only_static: true, ..Filter::default() }, Shape::Capsule { radius: 0.43, height: 1.86 });
    for _ in 0..300 {
        world.set_velocity(slot, vec3(5.0, 0.0, 3.0)).unwrap();
        run(&mut world, 1);
        let touches = |shape| !world.overlap(shape, world.position(slot), Vec3::ZERO, &filter).is_empty();
        assert!(touches(&wider) && !touches(&PERSON), "{}", world.position(slot));
    }
    assert!(world.position(slot).x > 8.0);
}
