//! What things cost on the wire, and who goes first.

use std::sync::Arc;

use glam::{Quat, Vec3};
use tidelock_sim::{EntityId, Plain, Shape};

use super::rig::{Dice, Line, Rig, lay_ground, list, model, text};

/// A packet with nothing in it, with its headers.
const IDLE: usize = 80;

/// 10,000 that wander, 300 of them within 50 m of the middle.
pub fn crowd(rig: &mut Rig) {
    let (mut dice, class, model) = (Dice::new(1), Arc::<str>::from("test:ant"), model(Shape::Sphere { radius: 0.5 }));
    for id in 1..=10_000 {
        let entity = rig.spawn(id, dice.vector(256.0).with_y(1.0));
        (entity.class, entity.model) = (class.clone(), model.clone());
        entity.orientation = Quat::from_rotation_y(dice.share() * 7.0);
    }
}

pub fn wander(rig: &mut Rig) {
    let turn = Quat::from_rotation_y(0.01);
    for entity in &mut rig.game.entities {
        entity.orientation = (turn * entity.orientation).normalize();
        entity.velocity = entity.orientation * Vec3::NEG_Z * 4.0;
    }
}

#[test]
fn in_a_crowd_all_that_is_near_stays_fresh_within_the_allowance() {
    let mut rig = Rig::new(1, Line { delay: 4, ..Line::default() });
    crowd(&mut rig);
    rig.cost(100, wander);
    assert!(rig.mirror.is_ready() && rig.newest().entities.len() == 10_000);
    let bytes = rig.cost(120, |rig| {
        wander(rig);
        // The mirror is some ticks behind, in which they have come less than a metre.
        for entity in rig.game.entities.iter().filter(|entity| entity.position.length() < 50.0) {
            assert!(rig.mirror.newest_tick() - rig.mirror.heard_tick(entity.id).unwrap() <= 6);
        }
    });
    assert!((80_000..=120_000).contains(&bytes), "{bytes}");
    let far = rig.game.entities.iter().filter(|entity| entity.position.length() > 55.0);
    assert!(far.filter(|entity| rig.mirror.heard_tick(entity.id).unwrap() > 100).count() > 100);
}

#[test]
fn the_players_own_entity_comes_first_and_exact_however_little_is_allowed() {
    let mut rig = Rig::clean();
    (rig.allowance.bytes_per_second, rig.allowance.distance, rig.view.entity) = (15_000, 60.0, Some(EntityId(77)));
    crowd(&mut rig);
    rig.cost(100, wander);
    let bytes = rig.cost(120, |rig| {
        assert_eq!(rig.newest().entity(EntityId(77)).unwrap().position, rig.game.entities[76].previous_position);
        wander(rig);
    });
    assert!(bytes <= 30_000, "{bytes}");
}

#[test]
fn a_far_mover_that_goes_does_not_wait_for_its_turn() {
    let mut rig = Rig::clean();
    (1..=200).for_each(|id| _ = rig.spawn(id, Vec3::X * 300.0));
    rig.fill();
    // They lie in different blocks of slots, and go at different points of the cycle of turns.
    for id in (25..=200).rev().step_by(25) {
        let at = id as usize - 1;
        rig.tick(|rig| rig.game.entities[at].velocity = Vec3::Z);
        rig.run(10);
        rig.tick(|rig| _ = rig.game.entities.remove(at));
        assert!(rig.newest().entity(EntityId(id)).is_none(), "{id}");
        rig.run(1);
    }
}

#[test]
fn what_is_at_rest_costs_nothing() {
    let mut rig = Rig::clean();
    crowd(&mut rig);
    assert!(rig.fill() < 60);
    assert!(rig.cost(60, |_| {}) <= 60 * IDLE);
}

#[test]
fn terrain_goes_once_for_its_body_and_its_model_and_not_again_after_a_reload() {
    let mut rig = Rig::clean();
    lay_ground(rig.spawn(1, Vec3::ZERO), 129, &mut Dice::new(1));
    rig.fill();
    assert!(rig.bytes < 129 * 129 * 4 + 3000, "{}", rig.bytes);
    let before = rig.newest().entities.remove(0);
    assert_eq!((&before.body, &before.model), (&rig.game.entities[0].body, &rig.game.entities[0].model));
    lay_ground(&mut rig.game.entities[0], 129, &mut Dice::new(1));
    assert!(rig.cost(10, |_| {}) <= 10 * IDLE);
    assert!(Arc::ptr_eq(&before.body.unwrap(), &rig.newest().entities.remove(0).body.unwrap()));
}

#[test]
fn large_shared_data_costs_only_what_changes() {
    let (mut rig, mut dice) = (Rig::new(1, Line { delay: 2, ..Line::default() }), Dice::new(1));
    let row = |dice: &mut Dice| Plain::Table(vec![(text("kills"), Plain::Number(dice.share().into()))]);
    rig.game.shared.insert("test".into(), list((0..2000).map(|_| row(&mut dice))));
    rig.fill();
    let bytes = rig.cost(300, |rig| {
        let Some(Plain::Table(rows)) = rig.game.shared.get_mut("test") else { unreachable!() };
        rows[dice.below(2000)].1 = row(&mut dice);
        if rig.game.tick % 10 == 0 {
            rows.insert(0, (text("first"), row(&mut dice)));
        }
    });
    assert!(bytes < 300 * (IDLE + 120), "{bytes}");
    rig.run(8);
    assert_eq!(rig.newest().shared, rig.game.shared);
}
