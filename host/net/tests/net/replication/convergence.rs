//! Whatever the link does, a mirror ends up with the game.

use std::sync::Arc;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use tidelock_sim::{
    ActionDef, ActionValue, Animation, Bend, BodyDef, BodyKind, ControlScheme, Ease, EntityId, Plain, ReplicaEntity,
    Shape, SoundCue, WeatherChange,
};

use super::cues::sound;
use super::rig::{Dice, Line, Rig, lay_ground, list, model, text};

const DISTANCE: f32 = 150.0;

fn any_value(dice: &mut Dice, depth: usize) -> Plain {
    match dice.below(if depth < 2 { 11 } else { 10 }) {
        0 => Plain::Bool(dice.share() < 0.5),
        1 => Plain::Number((dice.below(2000) as f64 - 1000.0) / 100.0),
        2 => Plain::Number(dice.share().into()),
        3 => Plain::Number([f64::INFINITY, 1e300, std::f64::consts::PI, -9e15][dice.below(4)]),
        4 => Plain::Vector(dice.vector(100.0)),
        5 => Plain::Vector(dice.vector(100.0).round() / 10.0),
        6 => Plain::Entity(EntityId(dice.below(1000) as u64)),
        7 => Plain::String(dice.noise(1200)),
        8 | 9 => text(["ann", "", "a longer line of text"][dice.below(3)]),
        _ => list((0..dice.below(20)).map(|_| any_value(dice, depth + 1))),
    }
}

/// Changes, adds or removes an entry of a table.
fn nudge(value: &mut Plain, dice: &mut Dice) {
    match value {
        Plain::Table(entries) if !entries.is_empty() && dice.share() < 0.9 => {
            let at = dice.below(entries.len());
            match dice.below(3) {
                0 => entries[at].1 = any_value(dice, 1),
                1 => entries.insert(at, (Plain::Number(dice.share().into()), any_value(dice, 1))),
                _ => _ = entries.remove(at),
            }
        }
        _ => *value = any_value(dice, 0),
    }
}

fn stir_entity(entity: &mut ReplicaEntity, tick: u64, dice: &mut Dice) {
    match dice.below(12) {
        0 | 1 => entity.velocity = dice.vector(20.0),
        2 => entity.velocity = Vec3::ZERO,
        3 => (entity.position, entity.previous_position) = [dice.vector(200.0); 2].into(),
        4 => entity.orientation = dice.turn(),
        5 => entity.state = [None, Some("idle".into()), Some("chase".into())][dice.below(3)].clone(),
        6 => entity.name = Some(format!("name {}", dice.below(9)).into()),
        7 => entity.model = model(Shape::Sphere { radius: 1.0 + dice.below(4) as f32 }).filter(|_| dice.share() < 0.8),
        8 if dice.share() < 0.3 => lay_ground(entity, 30, dice),
        8 => entity.body = Some(BodyDef::new(BodyKind::Dynamic, Shape::Sphere { radius: 1.0 }).into()),
        9 => {
            let mut animation = entity.animation.as_deref().cloned().unwrap_or_else(Animation::default);
            let bend = Bend { turn: dice.turn(), ..Bend::NONE };
            animation.bend(["head", "arm"][dice.below(2)], bend, tick, 5, Ease::Linear).unwrap();
            entity.animation = (dice.share() < 0.9).then(|| animation.into());
        }
        10 if dice.share() < 0.3 => entity.fields.clear(),
        _ if entity.fields.is_empty() => entity.fields.push(("load".into(), any_value(dice, 0))),
        _ => nudge(&mut entity.fields[0].1, dice),
    }
}

/// Does one of all the things that can happen in a game.
pub fn stir(rig: &mut Rig, dice: &mut Dice) {
    let (tick, count) = (rig.game.tick, rig.game.entities.len());
    let (at, id) = (dice.below(count), 1 + dice.below(60) as u64);
    match dice.below(24) {
        // An entity that comes back online has its old id.
        0..4 if rig.game.entity(EntityId(id)).is_none() => _ = rig.spawn(id, dice.vector(160.0)),
        4 if count > 0 => _ = rig.game.entities.remove(at),
        5 if count > 0 => rig.game.entities[at].parent = Some(EntityId(id)).filter(|id| *id < rig.game.entities[at].id),
        6 => nudge(rig.game.shared.entry(format!("mod {}", dice.below(3))).or_default(), dice),
        7 => nudge(&mut rig.view.shared, dice),
        8 => nudge(&mut rig.view.predicted, dice),
        9 => match dice.below(10) {
            0 => _ = rig.game.shared.pop_first(),
            1 => rig.game.mode = Some(format!("mode {id}")),
            2 => rig.game.kinds = Arc::new([("test:thing".into(), vec![format!("kind {id}").into()])].into()),
            3 => {
                let change = WeatherChange { rain: Some(dice.share().into()), ..WeatherChange::default() };
                rig.game.weather.change(&change, tick as f64, 9.0).unwrap();
                rig.game.gravity = dice.vector(10.0);
            }
            4 => (rig.game.players[0].ping, rig.game.players[0].score) = (id as u16, Some(tick as f64)),
            5 => {
                let actions = vec![ActionDef { name: format!("action {id}"), ..ActionDef::default() }];
                rig.view.controls.scheme = ControlScheme { actions, contexts: Vec::new() }.into();
            }
            6 => rig.view.controls.values = vec![("throttle".into(), ActionValue::Axis(dice.share()))],
            7 => {
                rig.view.sounds =
                    (0..id % 3).map(|number| SoundCue { looping: true, ..sound(number, tick, None) }).collect()
            }
            8 => rig.view.center = Some(dice.vector(100.0)),
            _ => rig.view.entity = Some(EntityId(id)),
        },
        _ if count > 0 => stir_entity(&mut rig.game.entities[at], tick, dice),
        _ => {}
    }
}

fn assert_mirrored(rig: &mut Rig) {
    let (seen, game, view) = (rig.newest(), &rig.game, &rig.view);
    for entity in &seen.entities {
        let real = game.entity(entity.id).unwrap_or_else(|| panic!("{:?} is a ghost", entity.id));
        let all = |it: &ReplicaEntity| {
            let ReplicaEntity { class, name, state, parent, velocity, body, model, animation, fields, .. } = it.clone();
            (class, name, state, parent, velocity, body, model, animation, fields)
        };
        assert_eq!(all(entity), all(real), "of {:?}", entity.id);
        let slack = if real.parent.is_some() { 0.1 } else { 0.0 };
        assert!(entity.position.abs_diff_eq(real.position, slack), "{entity:?} is not at {}", real.position);
        assert!(
            [real.orientation, -real.orientation].iter().any(|turn| turn.abs_diff_eq(entity.orientation, slack / 50.0))
        );
        assert_eq!(entity.previous_position, entity.position);
    }
    for real in game.entities.iter().filter(|real| real.parent.is_none()) {
        let (distance, is_seen) = (real.position.distance(view.center.unwrap()), seen.entity(real.id).is_some());
        let has_ties = view.entity == Some(real.id) || game.entities.iter().any(|it| it.parent == Some(real.id));
        assert!(is_seen || distance > DISTANCE, "{:?} is missing", real.id);
        assert!(!is_seen || has_ties || distance < DISTANCE + 90.0, "{:?} is still there", real.id);
    }
    assert_eq!((&seen.mode, &seen.weather, seen.gravity), (&game.mode, &game.weather, game.gravity));
    assert_eq!((&seen.kinds, &seen.shared, &seen.sounds), (&game.kinds, &game.shared, &view.sounds));
    assert_eq!((&seen.controls.scheme, &seen.controls.values), (&view.controls.scheme, &view.controls.values));
    let mut players = game.players.clone();
    players[0].shared = view.shared.clone();
    assert_eq!(seen.players, players);
    let authority = rig.mirror.authority().map(|it| (it.entity, &it.state, it.tick, it.frame));
    let predicted = view.entity.filter(|_| view.predicted != Plain::Nil);
    assert_eq!(authority, predicted.map(|entity| (entity, &view.predicted, seen.tick, seen.tick + 1000)));
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::seeded(60) })]

    #[test]
    fn a_mirror_converges_under_any_loss_repeats_and_reordering(
        seed: u64,
        (loss, repeats, delay, jitter) in (0.0_f32..0.5, 0.0_f32..0.3, 0_u64..20, 0_usize..30),
        (bustle, rate, outage) in (1_usize..12, 10_000_u32..100_000, prop_oneof![Just(0), 0_u64..700]),
    ) {
        let line = Line { loss, repeats, delay, jitter };
        let (mut rig, mut dice) = (Rig::new(seed, line), Dice::new(!seed));
        (rig.allowance.bytes_per_second, rig.allowance.distance) = (rate, DISTANCE);
        for tick in 0..400 + outage {
            rig.line.loss = if (200..200 + outage).contains(&tick) { 1.0 } else { loss };
            rig.tick(|rig| (0..bustle).for_each(|_| stir(rig, &mut dice)));
            if tick % 5 == 0 {
                rig.mirror.replica(rig.mirror.newest_tick().saturating_sub(3));
            }
        }
        rig.game.entities.iter_mut().for_each(|entity| entity.velocity = Vec3::ZERO);
        rig.run(1200);
        assert!(rig.mirror.is_ready());
        assert_mirrored(&mut rig);
    }
}

#[test]
fn a_newcomer_gets_a_paused_game_whole() {
    let (mut rig, mut dice) = (Rig::new(1, Line { loss: 0.2, delay: 3, ..Line::default() }), Dice::new(2));
    (rig.game.tick, rig.allowance.distance) = (500, DISTANCE);
    (0..400).for_each(|_| stir(&mut rig, &mut dice));
    rig.spawn(99, Vec3::X).orientation = Quat::from_rotation_y(1.0);
    (0..200).for_each(|_| rig.exchange());
    assert!(rig.mirror.is_ready() && rig.newest().entities.len() > 10);
    assert_mirrored(&mut rig);
}

#[test]
fn data_that_changes_wholly_in_each_tick_still_shows_and_does_not_hold_up_its_entity() {
    let (mut rig, mut dice) = (Rig::new(1, Line { delay: 5, ..Line::default() }), Dice::new(2));
    rig.spawn(1, Vec3::ZERO).velocity = Vec3::X;
    let mut loads = Vec::new();
    for _ in 0..120 {
        loads.push(Plain::String(dice.noise(3000)));
        rig.tick(|rig| rig.game.entities[0].fields = vec![("load".into(), loads.last().unwrap().clone())]);
    }
    assert!(loads[85..].contains(&rig.newest().entities[0].fields[0].1));
    assert!(rig.mirror.heard_tick(EntityId(1)).unwrap() + 1 >= rig.mirror.newest_tick());
}
