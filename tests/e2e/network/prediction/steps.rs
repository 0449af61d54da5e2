//! A mod's own step, and what a client can ask of physics.

use std::sync::Arc;

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tidelock_api::PredictionStats;
use tidelock_sim::{BodyDef, BodyKind, InputFrame, Plain, Replica, Shape};

use super::pair::{FORWARD, ON, PLAYER, Pair, axes, field};
use super::{CAMERA, YARD};
use crate::support::{Sandbox, assert_has};

/// A pawn with a `BODY`, which `m/step.lua` moves on both sides.
const PAWN: &str = r#"
local step = require("./step")
input.action("move", { left = "a", right = "d", down = "s", up = "w" })
input.action("jump", { keys = "space" })
world.class("block", { body = {} })
world.class("pawn", {
    body = BODY,
    replicate = { "fuel" },
    properties = { fuel = 1, pack = { thrust = 30 } },
    on_update = function(self, dt) step(self, self.pilot:actions(), dt) end,
})
events.on("start", function()
    physics.gravity = vector.create(0, -12, 0)
    world.spawn("block", { position = vector.create(0, -0.5, 0), body = { size = vector.create(40, 1, 40) } })
    world.spawn("block", { position = vector.create(0, 0, -3), body = { size = vector.create(40, 9, 1) } })
end)
events.on("player_joined", function(player)
    player:possess(world.spawn("pawn", { position = vector.create(0, 1, 0), pilot = player }))
    player:predict("pawn", { "position", "fuel", "pack" })
end)
"#;

const JETPACK: &str = "return function(self, input, dt)
    local burns = input.jump and self.fuel > 0
    self.fuel = self.grounded and 1 or burns and self.fuel - dt or self.fuel
    self.velocity = vector.create(input.move.x * 4, self.velocity.y + (burns and self.pack.thrust * dt or 0), -input.move.y * 4)
end";

const CHARACTER: &str = "{ kind = 'character', shape = 'capsule', radius = 0.4, height = 1.8 }";

fn pawn(body: &str, step: &str, client: &str) -> Pair {
    let init = PAWN.replace("BODY", body);
    Pair::with(Sandbox::new(&[("m/init.lua", &init), ("m/step.lua", step), ("m/client.lua", client)]), None)
}

fn fly(pair: &mut Pair) {
    pair.hold(&[FORWARD, ("jump", ON)], 20).hold(&[("move", axes(1.0, 1.0))], 100).hold(&[], 20);
}

#[test]
fn a_step_that_both_sides_share_is_exact_whatever_the_body() {
    let slide = "return function(self, input, dt)
        local motion = vector.create(input.move.x, 0, -input.move.y) * 4 * dt + physics.gravity * dt * 0.1
        self.position = physics.slide({ shape = 'capsule', radius = 0.4, height = 1.8 }, self.position, motion, { ignore = self })
    end";
    let manual = CHARACTER.replace('}', ", manual = true }");
    for (body, step, stops) in [(CHARACTER, JETPACK, true), ("nil", JETPACK, false), (&manual, slide, true)] {
        let mut pair = pawn(body, step, "net.predict('pawn', require('./step'))");
        fly(&mut pair);
        pair.is_exact_since(PredictionStats::default(), 140);
        let position = pair.hero().position;
        assert!(position.x > 3.0 && (position.z > -2.5) == stops, "{body}: {position}");
    }
}

#[test]
fn a_replicated_field_shows_what_was_predicted() {
    let mut pair = pawn(CHARACTER, JETPACK, "net.predict('pawn', require('./step'))");
    pair.hold(&[("jump", ON)], 3);
    assert_eq!(field(pair.true_hero(), "fuel"), &Plain::Number(1.0));
    assert!(matches!(field(pair.hero(), "fuel"), Plain::Number(fuel) if *fuel < 0.99));
}

#[test]
fn a_step_may_be_named_by_its_file() {
    let mut pair = pawn(CHARACTER, JETPACK, "");
    pair.lua("player:predict('@m/step', { 'position', 'fuel', 'pack' })").hold(&[], 20).heard.problems.take();
    fly(&mut pair);
    pair.is_exact_since(PredictionStats::default(), 140);
    pair.lua("player:predict('@m/stpe', { 'position' })").hold(&[], 20);
    assert_eq!(pair.heard.problems.take().iter().filter(|it| it.message.contains("no step `@m/stpe`")).count(), 1);
}

#[test]
fn a_step_may_return_a_new_state() {
    let client = "net.predict('pawn', function(state, input, dt)
        local after = table.clone(state) require('./step')(after, input, dt) return after end)";
    let mut pair = pawn(CHARACTER, JETPACK, client);
    fly(&mut pair);
    pair.is_exact_since(PredictionStats::default(), 140);
}

#[test]
fn a_step_that_differs_from_the_servers_is_counted_as_wrong() {
    let mut pair = pawn(CHARACTER, JETPACK, "net.predict('pawn', function(state) state.velocity = vector.zero end)");
    fly(&mut pair);
    assert!(pair.stats().corrections > 100 && pair.stats().worst_error > 0.05);
}

#[test]
fn a_missing_or_faulty_step_is_named_and_the_game_goes_on_unpredicted() {
    for (client, words) in [
        ("", "there is no step `pawn`"),
        ("net.predict('pawn', function() error('oops') end)", "oops"),
        ("net.predict('pawn', function(s) s.position = nil end)", "`position` of a predicted state"),
        ("net.predict('pawn', function(s) s.velocity = vector.one / 0 end)", "`velocity` of a predicted state"),
        ("net.predict('pawn', function(s) s.hoard = ('x'):rep(1e5) end)", "beyond 64 KiB"),
        ("net.predict('pawn', function(s) s:set_height(-1) end)", "height"),
    ] {
        let mut pair = pawn(CHARACTER, JETPACK, client);
        fly(&mut pair);
        assert_has(&pair.heard.problems.borrow()[0].message, words);
        assert!(pair.hero().position.x > 3.0 && pair.client.prediction().checked == 0, "{client}");
    }
}

#[test]
fn bad_fields_are_refused_and_a_state_must_fit_a_packet() {
    let mut pair = pawn(CHARACTER, JETPACK, "net.predict('pawn', require('./step'))");
    for (code, words) in [
        ("player:predict('pawn')", "needs the fields"),
        ("player:predict('pawn', { 7 })", "expected a field's name"),
        ("player:predict('pawn', { 'pack.thrust' })", "needs a short name"),
        ("player:predict('pawn', table.create(65, 'fuel'))", "at most 64"),
        ("hero.pack.notes = ('x'):rep(2000)", "more than 900 bytes"),
    ] {
        assert_eq!(
            pair.lua(code).hold(&[], 1).heard.problems.take().iter().filter(|it| it.message.contains(words)).count(),
            1,
            "{code}"
        );
    }
}

#[test]
fn telling_a_client_what_to_predict_changes_nothing() {
    let mut pair = Pair::new(YARD, CAMERA);
    let hash = pair.hold(&[FORWARD], 9).sim.state_hash();
    assert_ne!(pair.sim.view_of(PLAYER).predicted, Plain::Nil);
    assert_eq!(pair.sim.state_hash(), hash);
}

#[test]
fn a_clients_queries_get_the_simulations_answers() {
    let ask = "local v, ball = vector.create, { shape = 'sphere', radius = 0.6 }
        print(physics.gravity, physics.water_level(v(0, 0, -5)), math.ceil(physics.water_level(v(0, 0, 9)) or 9),
            #physics.overlap(ball, v(7, 1, -8)), #physics.overlap(ball, v(0, 30, 0)), physics.slide(ball, v(9, 3, 0), v(5, 0, 1)))";
    let mut pair = Pair::new(YARD, &format!("{CAMERA} events.on('frame', function() {ask} end)"));
    let seen = pair.heard.prints.take().pop();
    pair.lua(ask).stats();
    let (seen, known) = (seen.unwrap(), pair.heard.prints.take());
    assert_has(&seen, "\t2\t0\t10.8");
    assert_eq!(known, [seen]);
}

#[test]
fn nonsense_from_a_server_does_no_harm() {
    let pair = Pair::new(YARD, CAMERA);
    let numbers = || prop_oneof![any::<f32>(), -20f32..20.0, Just(f32::NAN), Just(f32::INFINITY), Just(9e6), Just(0.0)];
    let vectors = move || [numbers(), numbers(), numbers()].prop_map(Vec3::from);
    let plain = prop_oneof![
        Just(Plain::Nil),
        Just(Plain::Table(Vec::new())),
        numbers().prop_map(|number| Plain::Number(number.into())),
        vectors().prop_map(Plain::Vector)
    ];
    let cases = (any::<usize>(), plain, vectors(), any::<u64>(), 0..5);
    let config = Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let run = TestRunner::new(config).run(&cases, |(index, value, vector, number, what)| {
        let (mut replica, mut authority) = (Replica::clone(&pair.shown), pair.authority.clone().unwrap());
        let Plain::Table(entries) = &mut authority.state else { unreachable!() };
        let (entry, other) = (index % entries.len(), index % replica.entities.len());
        match what {
            0 | 1 => entries[entry].1 = value,
            2 => (replica.entities[other].position, replica.gravity) = (vector, vector),
            3 => {
                replica.entities[other].body =
                    Some(Arc::new(BodyDef::new(BodyKind::Character, Shape::Box { size: vector })))
            }
            _ => (authority.tick, replica.entities[other].parent) = (number, Some(replica.entities[other].id)),
        }
        let frame = |step| InputFrame {
            number: authority.frame + step,
            values: vec![("move".into(), FORWARD.1), ("crouch".into(), ON)],
        };
        pair.client.predict(&mut replica, Some(&authority), &[frame(1), frame(2)]);
        let is_sound = |replica: &Replica| replica.entity(authority.entity).unwrap().position.is_finite();
        prop_assert!(what == 2 || is_sound(&replica));
        Ok(())
    });
    run.unwrap();
    assert!(pair.client.prediction().worst_error.is_finite());
}
