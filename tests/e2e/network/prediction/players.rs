//! What `@std/players` predicts by itself.

use std::collections::BTreeSet;

use glam::Vec3;
use tidelock_api::PredictionStats;

use super::pair::{DELAY, FORWARD, ON, Pair, SETTLED, aim, axes, stance};
use super::{CAMERA, YARD};
use crate::support::Sandbox;

const LOOK: (&str, tidelock_sim::ActionValue) = ("look", axes(0.05, 0.0));

fn yard() -> Pair {
    Pair::new(YARD, CAMERA)
}

/// Holds keys at random, for legs of 20 ticks, and returns the stances that were shown.
fn wander(pair: &mut Pair, mut seed: u64, legs: usize) -> BTreeSet<String> {
    let mut draw = move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 40) as f32 / (1 << 24) as f32
    };
    let leg = |_| {
        let mut keys =
            vec![("move", axes(draw() - 0.5, 1.0)), ("look", axes((draw() - 0.5) * 0.12, (draw() - 0.5) * 0.02))];
        let others = [("sprint", ON, 0.6), ("jump", ON, 0.2), ("crouch", ON, 0.15), ("turn", axes(1.0, 0.0), 0.1)];
        keys.extend(others.into_iter().filter(|(.., chance)| draw() < *chance).map(|(name, value, _)| (name, value)));
        stance(pair.hold(if draw() < 0.1 { &[] } else { &keys }, 20).hero())
    };
    (0..legs).map(leg).collect()
}

#[test]
fn every_gait_is_exact_among_steps_walls_and_water() {
    let mut pair = yard();
    let stances = wander(&mut pair, 1, 200);
    assert_eq!(Vec::from_iter(stances), ["air", "crouch", "stand", "swim"]);
    pair.is_exact_since(PredictionStats::default(), 4000);
    assert_eq!(pair.stats().worst_error, 0.0);
}

#[test]
fn the_island_of_outpost_is_walked_and_swum_exactly() {
    let init = include_str!("stroll.lua");
    let sandbox = Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", init)]);
    let (mut pair, mut stances) = (Pair::with(sandbox, Some("m:stroll")), BTreeSet::new());
    for (seed, place) in (1..).zip(["safe_house", "village_jetty", "camp_hut_1", "camp_tower_1", "lookout", "boat"]) {
        pair.lua(&format!("game.service('go')(hero, '{place}')")).hold(&[], 2 * SETTLED);
        while pair.stats().checked == pair.hold(&[], 1).stats().checked {
            assert!(pair.sim.current_tick() < 5000, "{place} never loaded");
        }
        let before = pair.hold(&[], 2 * SETTLED).stats();
        stances.extend(wander(&mut pair, seed, 25));
        pair.hold(&[], SETTLED).is_exact_since(before, 500);
    }
    assert_eq!(Vec::from_iter(stances), ["air", "crouch", "stand", "swim"]);
}

#[test]
fn a_press_shows_in_its_own_tick_where_the_server_will_have_it() {
    let mut pair = yard();
    let keys = [FORWARD, LOOK, ("crouch", ON)];
    let (rest, early) = (pair.hero().clone(), pair.hold(&keys, 1).hero().clone());
    assert!(early.position.z < rest.position.z && early.velocity.z < 0.0 && aim(&early).y < -0.04);
    assert_eq!((stance(&early), stance(pair.true_hero())), ("crouch".into(), "stand".into()));
    let truth = pair.hold(&keys, DELAY).true_hero();
    assert_eq!((early.position, early.velocity, aim(&early)), (truth.position, truth.velocity, aim(truth)));
    assert!(early.previous_position.abs_diff_eq(truth.previous_position, 1e-5), "the feet must not dip");
}

#[test]
fn a_shove_is_corrected_at_once_and_shown_smoothly() {
    let mut pair = yard();
    pair.lua("hero.position = hero.position + v(2, 0, 0)");
    let mut steps = Vec::new();
    for _ in 0..90 {
        let (last, now) = (pair.hero().position, pair.hold(&[], 1).hero());
        assert!(now.previous_position.abs_diff_eq(last, 1e-3));
        steps.push(now.position.distance(last));
    }
    assert!(steps.iter().all(|step| *step < 0.35), "{steps:?}");
    assert_eq!(pair.hero().position, pair.true_hero().position);
    let stats = pair.stats();
    assert!(stats.corrections == 1 && (stats.worst_error - 2.0).abs() < 0.01 && stats.last_error == 0.0, "{stats:?}");
}

#[test]
fn a_long_teleport_is_shown_as_a_jump() {
    let mut pair = yard();
    pair.lua("hero:teleport(hero.position + v(0, 0, -9))").hold(&[], DELAY + 1);
    assert!(pair.hero().previous_position.abs_diff_eq(pair.true_hero().position, 0.01));
}

#[test]
fn a_tick_that_the_server_plays_without_input_is_a_slip() {
    let mut pair = yard();
    pair.hold(&[FORWARD], 20).serve(false);
    let stats = pair.hold(&[FORWARD], 20).stats();
    assert_eq!((stats.corrections, stats.slips), (0, 1));
    pair.hold(&[], 90);
    assert_eq!(pair.hero().position, pair.true_hero().position);
}

#[test]
fn children_go_with_the_prediction_and_do_not_block_it() {
    let mut pair = yard();
    pair.lua("world.spawn('m:block', { name = 'shield', position = hero.position + v(0, 0, -0.7) }):attach(hero)");
    pair.hold(&[], SETTLED).hold(&[FORWARD, LOOK], 25);
    let shield = pair.shown.entities.iter().find(|entity| entity.name.as_deref() == Some("shield")).unwrap();
    let hero = pair.hero();
    assert!(hero.orientation.y.abs() > 0.2);
    assert!(shield.position.abs_diff_eq(hero.position + hero.orientation * Vec3::new(0.0, 0.0, -0.7), 1e-3));
    pair.is_exact_since(PredictionStats::default(), 40);
}

#[test]
fn a_corpse_is_walked_through_and_a_living_body_is_not() {
    let mut pair = yard();
    pair.lua(
        "local function person(z) return world.spawn('m:person', { position = v(0, 0.91, z) }) end
        person(-2):ragdoll() person(-5)",
    );
    pair.hold(&[], 30).hold(&[FORWARD], 120).is_exact_since(PredictionStats::default(), 120);
    assert!((-4.5..-4.0).contains(&pair.hero().position.z), "{}", pair.hero().position);
}

#[test]
fn raising_the_sights_slows_the_walk_and_the_look_at_once() {
    let mut pair = yard();
    pair.lua("hero:hold('std_rifle')").hold(&[], 60);
    let speed = pair.hold(&[FORWARD, LOOK, ("alt_fire", ON)], 30).hero().velocity.length();
    assert!(speed < 3.0 && pair.hold(&[FORWARD, LOOK], 30).hero().velocity.length() > 4.0);
    pair.hold(&[], SETTLED).is_exact_since(PredictionStats::default(), 120);
}

#[test]
fn a_seated_or_locked_character_stays_put_and_still_looks_at_once() {
    let seat = "world.spawn('m:car', { position = v(0, 1, -6) }):enter(hero, 2)";
    for code in [seat, "hero:lock('test', true)"] {
        let mut pair = yard();
        let rest = pair.lua(code).hold(&[], 200).hero().clone();
        let early = pair.hold(&[FORWARD, LOOK], 2).hero().clone();
        assert!(early.position.abs_diff_eq(rest.position, 0.01), "{code}");
        assert!((aim(&early).y - aim(&rest).y + 0.1).abs() < 0.005, "{code}: {} to {}", aim(&rest), aim(&early));
        assert!(aim(pair.hold(&[], SETTLED).true_hero()).abs_diff_eq(aim(&early), 0.005), "{code}");
        pair.stats();
    }
}

#[test]
fn a_drivers_view_keeps_its_angle_to_the_car_that_is_shown() {
    let mut pair = yard();
    pair.lua("world.spawn('m:car', { position = v(0, 1, -2) }):enter(hero, 1)").hold(&[], 60);
    let yaw = |pair: &Pair| pair.hero().orientation.to_euler(glam::EulerRot::YXZ).0;
    // The least motion of the mouse keeps the view from drifting back.
    let keys = [("move", axes(1.0, 1.0)), ("look", axes(1e-6, 0.0))];
    let (first, angle) = (yaw(&pair), aim(pair.hero()).y - yaw(&pair));
    for _ in 0..70 {
        pair.hold(&keys, 1);
        assert!((aim(pair.hero()).y - yaw(&pair) - angle).abs() < 0.01);
    }
    assert!((yaw(&pair) - first).abs() > 0.1 && pair.stats().checked > 0);
}

#[test]
fn nothing_is_predicted_where_the_player_does_not_steer() {
    let players = "game.service('players')";
    let reasons = [format!("{players}.lock(player, 'test', true)"), format!("{players}.set_view(player, 'top')")];
    for code in reasons.iter().map(String::as_str).chain(["hero:kill()", "hero.is_predicted = false"]) {
        let mut pair = yard();
        let rest = pair.lua(code).hold(&[], 30).hero().clone();
        let early = pair.hold(&[FORWARD, LOOK], 2).hero();
        assert_eq!((early.position.z, aim(early)), (rest.position.z, aim(&rest)), "{code}");
        assert!(pair.authority.is_none() && pair.stats().corrections == 0, "{code}");
    }
}

#[test]
fn a_moving_platform_is_ridden_as_the_server_shows_it() {
    let mut pair = yard();
    pair.lua(
        "lift = world.spawn('m:block', { position = v(0, 0.5, -6), body = { kind = 'kinematic', size = v(3, 0.2, 3) } })
        lift.name, lift.velocity = 'lift', v(0, 0.5, 0) hero:teleport(v(0, 1.52, -6))",
    );
    let corrections = pair.hold(&[], 90).stats().corrections;
    let lift = pair.hold(&[], 30).shown.entities.iter().find(|it| it.name.as_deref() == Some("lift")).unwrap().position;
    assert!((pair.hero().position.y - lift.y - 1.01).abs() < 0.02, "{} on {lift}", pair.hero().position);
    let before = pair.lua("lift.velocity = vector.zero").hold(&[], 40).stats();
    assert_eq!(before.corrections, corrections);
    pair.hold(&[FORWARD], 40).is_exact_since(before, 40);
}

#[test]
fn a_player_who_comes_back_finds_their_character_halted() {
    use tidelock_sim::Input;
    let mut pair = yard();
    let (player, count) = (tidelock_sim::PlayerId(2), |pair: &Pair| pair.sim.entity_count());
    let join = Input::Join { player, name: "Bo".into(), key: "key".into(), is_spectator: false };
    pair.sim.tick(&[join.clone(), Input::Action { player, name: "move".into(), value: axes(0.0, 0.1) }]);
    let (entity, before) = (pair.hold(&[], 20).sim.view_of(player).entity.unwrap(), count(&pair));
    let speed = |pair: &Pair| pair.sim.publish(player).entity(entity).unwrap().velocity.length();
    assert!(speed(&pair) > 0.3);
    pair.sim.tick(&[Input::Leave { player }]);
    assert_eq!(speed(pair.hold(&[], 20)), 0.0);
    pair.sim.tick(&[join]);
    assert_eq!((pair.sim.view_of(player).entity, count(&pair)), (Some(entity), before));
    pair.stats();
}
