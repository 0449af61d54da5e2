//! Where a mirror shows entities between and after what it has heard.

use std::sync::Arc;

use glam::{Quat, Vec3};
use tidelock_sim::EntityId;

use super::rig::{Dice, Line, Rig, lay_ground};

fn ids(rig: &mut Rig) -> Vec<u64> {
    rig.newest().entities.iter().map(|entity| entity.id.0).collect()
}

#[test]
fn a_mover_is_shown_smoothly_through_loss() {
    let mut rig = Rig::new(5, Line { loss: 0.3, delay: 4, jitter: 2, ..Line::default() });
    rig.spawn(1, Vec3::ZERO).velocity = Vec3::X * 6.0;
    rig.fill();
    for _ in 0..200 {
        rig.run(1);
        let tick = rig.game.tick - 7;
        let shown = rig.mirror.replica(tick).entities.remove(0);
        assert!((shown.position.x - tick as f32 / 10.0).abs() < 0.02, "{shown:?} at {tick}");
        assert!((shown.position.x - shown.previous_position.x - 0.1).abs() < 0.02);
    }
}

#[test]
fn turns_are_rounded_finely_near_by() {
    let (mut rig, mut dice) = (Rig::clean(), Dice::new(1));
    rig.spawn(1, Vec3::X);
    rig.fill();
    for round in 0..100 {
        let turn = if round % 2 == 0 { dice.turn() } else { Quat::from_rotation_y(dice.share() * 20.0 - 10.0) };
        rig.tick(|rig| rig.game.entities[0].orientation = turn);
        let shown = rig.newest().entities[0].orientation;
        assert!(shown.abs_diff_eq(turn, 1e-3) || shown.abs_diff_eq(-turn, 1e-3), "{shown} for {turn}");
    }
}

#[test]
fn a_mover_goes_on_only_briefly_when_the_server_falls_silent() {
    let mut rig = Rig::clean();
    rig.spawn(1, Vec3::ZERO).velocity = Vec3::X * 60.0;
    rig.run(20);
    let mut shown = |tick| rig.mirror.replica(tick).entities[0].position.x.round();
    assert_eq!([shown(20), shown(25), shown(500)], [20.0, 25.0, 32.0]);
}

#[test]
fn a_teleport_is_not_blended_even_if_its_packet_is_lost() {
    let mut rig = Rig::clean();
    rig.spawn(1, Vec3::ZERO).velocity = Vec3::X;
    rig.run(20);
    rig.line.loss = 1.0;
    rig.tick(|rig| {
        (rig.game.entities[0].position, rig.game.entities[0].previous_position) = [Vec3::Z * 30.0; 2].into()
    });
    rig.run(2);
    rig.line.loss = 0.0;
    rig.run(3);
    let shown = (20..=26).map(|tick| rig.mirror.replica(tick).entities.remove(0));
    let places: Vec<_> = shown.map(|it| (it.previous_position.z, it.position.z)).collect();
    assert_eq!(places, [[(0.0, 0.0); 4].as_slice(), &[(30.0, 30.0); 3]].concat());
}

#[test]
fn entities_come_change_and_go_in_their_own_ticks() {
    let mut rig = Rig::clean();
    rig.spawn(1, Vec3::ZERO);
    rig.run(19);
    rig.tick(|rig| _ = rig.spawn(2, Vec3::X));
    rig.tick(|rig| rig.game.entities[1].state = Some("burning".into()));
    rig.tick(|rig| _ = rig.game.entities.pop());
    rig.run(3);
    let states = [19, 20, 21, 22].map(|tick| rig.mirror.replica(tick).entity(EntityId(2)).map(|it| it.state.clone()));
    assert_eq!(states, [None, Some(None), Some(Some("burning".into())), None]);
}

#[test]
fn a_child_stays_in_its_parents_hand_and_costs_nothing() {
    let cost_with = |children: u64| {
        let (mut rig, grip) =
            (Rig::new(7, Line { loss: 0.3, delay: 3, jitter: 3, ..Line::default() }), Vec3::new(0.5, 1.0, -1.0));
        rig.spawn(100, Vec3::X * 20.0);
        (1..=children).for_each(|id| rig.spawn(id, Vec3::X * 20.0 + grip).parent = Some(EntityId(100)));
        rig.fill();
        rig.cost(200, |rig| {
            let turn = Quat::from_rotation_y(rig.game.tick as f32 / 9.0);
            for entity in &mut rig.game.entities {
                let offset = if entity.parent.is_some() { grip } else { Vec3::ZERO };
                (entity.position, entity.orientation) = (turn * (Vec3::X * 20.0 + offset), turn);
            }
            let shown = rig.mirror.replica(rig.game.tick - 5).entities;
            let (parent, held) = shown.split_last().unwrap();
            assert_eq!(held.len() as u64, children);
            for child in held {
                assert!(child.position.abs_diff_eq(parent.position + parent.orientation * grip, 1e-3));
                assert!(
                    child
                        .previous_position
                        .abs_diff_eq(parent.previous_position + parent.previous_orientation * grip, 1e-3)
                );
            }
        })
    };
    assert!(cost_with(20) < cost_with(0) + 200);
}

#[test]
fn reach_goes_by_class_extent_and_family() {
    let mut rig = Rig::clean();
    rig.allowance.distance = 100.0;
    rig.game.relevance = Arc::new([("test:flag".into(), f32::INFINITY), ("test:coin".into(), 10.0)].into());
    rig.spawn(1, Vec3::X * 90.0);
    rig.spawn(2, Vec3::X * 140.0);
    lay_ground(rig.spawn(3, Vec3::X * 140.0), 9, &mut Dice::new(1));
    rig.spawn(4, Vec3::X * 30.0).class = "test:coin".into();
    rig.spawn(5, Vec3::X * 5000.0);
    let flag = rig.spawn(6, Vec3::X * 5000.0);
    (flag.class, flag.parent) = ("test:flag".into(), Some(EntityId(5)));
    rig.fill();
    assert_eq!(ids(&mut rig), [1, 3, 5, 6]);
    for _ in 0..40 {
        rig.tick(|rig| rig.view.center = Some((rig.view.center.unwrap() + Vec3::X * 3.0).min(Vec3::X * 45.0)));
    }
    assert_eq!(ids(&mut rig), [1, 2, 3, 5, 6]);
    rig.tick(|rig| rig.view.center = Some(Vec3::X * -500.0));
    assert_eq!(ids(&mut rig), [5, 6]);
    rig.view.center = None;
    rig.run(10);
    assert_eq!(ids(&mut rig), [1, 2, 3, 4, 5, 6]);
}
