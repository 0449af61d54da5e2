//! Clips, notifies, bones and ragdolls.

mod gltf;
mod ragdolls;

use crate::support::{Sandbox, assert_has};
use crate::trial::{Trial, both_ways};

const CLIPS: &str = r#"
[walk]
length = 0.5
loop = true
ease = "linear"
leg.pitch = [0.5, -0.5]
notifies.step = [0.1, 0.3]

[run]
length = 0.25
loop = true
leg.pitch = 1
notifies.stride = 0.1

[swing]
length = 1
ease = "linear"
arm.pitch = [0, 1]
leg.pitch = 0.2
notifies.strike = 0.5

[shrug]
length = 1
loop = true
arm.pitch = 0.25
"#;

const PUPPET: &str = r#"
local v = vector.create
local function near(found, expected)
    local gap = found - expected
    gap = type(gap) == "number" and math.abs(gap) or vector.magnitude(gap)
    if not (gap < 0.01) then error(tostring(found) .. " is not near " .. tostring(expected), 2) end
end
local function pitch(e, bone) return select(2, e:bone(bone)).x end
local function say(word) return function() print(word, game.tick) end end
local model = { clips = "clips.toml", parts = {
    { name = "hand", parent = "arm", offset = v(0, -0.6, 0) },
    { name = "torso", size = v(0.5, 0.6, 0.3) },
    { name = "head", parent = "torso", size = v(0.3, 0.3, 0.3), offset = v(0, 0.45, 0) },
    { name = "arm", parent = "torso", offset = v(0.35, 0.3, 0) },
    { parent = "arm", size = v(0.15, 0.6, 0.15), offset = v(0, -0.3, 0) },
    { name = "leg", parent = "torso", offset = v(0, -0.3, 0) },
    { parent = "leg", size = v(0.3, 0.8, 0.2), offset = v(0, -0.4, 0) },
} }
world.class("puppet", {
    model = model,
    on_step = say("step"), on_stride = say("stride"), on_strike = say("strike"),
    on_clip_end = function(_, clip, layer) print("end", clip, layer, game.tick) end,
})
world.class("thing", {})
"#;

/// A mod whose task runs `body` from the start, with a puppet `e`.
fn script(body: &str) -> String {
    format!(
        "{PUPPET}events.on('start', function() task.spawn(function() local e = world.spawn('puppet')\n{body}\nend) end)"
    )
}

fn files(source: &str) -> [(&str, &str); 2] {
    [("m/init.lua", source), ("m/clips.toml", CLIPS)]
}

/// What a task prints in some ticks.
#[track_caller]
fn printed(body: &str, ticks: u64) -> String {
    Trial::new(&files(&script(body))).after(ticks)
}

/// Insists that a task gets to its end.
#[track_caller]
fn passes(body: &str, ticks: u64) {
    assert_has(&printed(&format!("{body}\nprint('passed')"), ticks), "passed");
}

#[test]
fn notifies_come_on_the_nearest_tick() {
    assert_eq!(printed("e:play('walk')", 50), "step 6; step 18; step 36; step 48");
    assert_eq!(printed("e:play('swing', { speed = 2 })", 50), "strike 15; end swing base 30");
    assert_eq!(printed("e:play('swing', { start = 0.75, layer = 'arms' })", 50), "end swing arms 15");
    assert_eq!(printed("e:play('walk', { reverse = true, loop = false })", 50), "step 12; step 24; end walk base 30");
}

#[test]
fn a_loop_that_is_played_again_only_changes_pace() {
    let body = "while true do e:play('walk', { speed = game.tick < 12 and 1 or 2 }) task.wait() end";
    assert_eq!(printed(body, 31), "step 6; step 15; step 24; step 30");
}

#[test]
fn blended_clips_share_a_length_and_the_heavier_one_notifies() {
    let body = "e:play('walk', { toward = 'run', blend = 0.8, fade = 0 }) near(pitch(e, 'leg'), 0.9)";
    assert_eq!(printed(body, 30), "stride 7; stride 25");
}

#[test]
fn clips_fade_in_and_out_unless_they_hold() {
    passes(
        "e:play('run', { fade = 0.2 }) near(pitch(e, 'leg'), 0)
        task.wait(0.1) near(pitch(e, 'leg'), 0.5)
        task.wait(0.1) near(pitch(e, 'leg'), 1)
        e:play('swing', { speed = 6, fade = 0.05 }) task.wait(0.3)
        near(pitch(e, 'arm'), 0) assert(e:playing() == nil)
        e:play('swing', { speed = 6, hold = true }) task.wait(0.5)
        near(pitch(e, 'arm'), 1) assert(e:playing() == 'swing')",
        70,
    );
}

#[test]
fn layers_mask_weigh_and_add() {
    passes(
        "e:play('run', { fade = 0 })
        e:play('swing', { layer = 'a', mask = 'arm', weight = 0.5, start = 0.8, speed = 0, fade = 0 })
        near(pitch(e, 'leg'), 1) near(pitch(e, 'arm'), 0.4)
        e:play('shrug', { layer = 'b', additive = true, fade = 0 }) near(pitch(e, 'arm'), 0.65)
        e:play('shrug', { layer = 'b', fade = 0 }) near(pitch(e, 'arm'), 0.25) near(pitch(e, 'leg'), 1)
        e:stop('b', 0) near(pitch(e, 'arm'), 0.4)",
        1,
    );
}

#[test]
fn a_models_own_animation_loops_in_silence() {
    let body = "e:set_model({ clips = model.clips, parts = model.parts, animation = 'walk' })
        task.wait(0.75) near(pitch(e, 'leg'), -0.5) print('passed')";
    assert_eq!(printed(body, 46), "passed");
}

#[test]
fn scripts_turn_bones_on_top_of_clips() {
    passes(
        "e.rotation = v(0, math.pi / 2, 0)
        e:play('shrug', { fade = 0 })
        e:set_bone('arm', { rotation = v(0.5, 0, 0), fade = 0.1, ease = 'linear' })
        task.wait(0.05) near(pitch(e, 'arm'), 0.5)
        e:set_bone('arm') near(pitch(e, 'arm'), 0.25)
        e:set_bone('head', { look_at = v(-5, 0.45, -5) }) near(select(2, e:bone('head')).y, math.pi / 4)
        e:set_bone('head', { look_at = v(0, 0.45, -5), limit = 0.5 }) near(select(2, e:bone('head')).y, math.pi / 2 - 0.5)",
        4,
    );
}

#[test]
fn an_attached_entity_follows_its_bone() {
    let source = script(
        "local sword = world.spawn('thing', { position = v(9, 9, 9) })
        sword:attach(e, 'hand') near(sword.position, v(0.35, -0.3, 0))
        e.velocity = v(1, 0, 0) e:play('swing', { hold = true }) task.wait(1.5)
        near(sword.position, e.position + v(0.35, 0.3 - 0.6 * math.cos(1), -0.6 * math.sin(1))) near(sword.rotation.x, 1)
        sword:attach(e) e:stop() task.wait(0.3) near(sword.rotation.x, 1) print('passed')",
    );
    both_ways(&files(&source), |trial| {
        trial.after(20);
        assert_has(&trial.again().after(90), "passed");
    });
}

#[test]
fn a_client_sees_clips_and_bones() {
    let source = script("e.name = 'it' e:play('shrug', { fade = 0 })");
    let client = "events.on('frame', function() local e = world.find('it')
        print(e:playing(), string.format('%.2f', select(2, e:bone('hand')).x)) end)";
    let sandbox = Sandbox::new(&[&files(&source)[..], &[("m/client.lua", client)]].concat());
    assert_eq!(sandbox.play("m", 2).lines().last(), Some(&"shrug\t0.25"));
}

#[test]
fn a_task_waits_for_a_notify_or_an_end_and_never_for_ever() {
    let body = "e:play('swing') print(e:wait_for_notify('strike'), game.tick)
        print(e:wait_for_notify('strike') or 'past', game.tick)
        e:play('swing', { speed = 6 }) print(e:wait_for_clip(), game.tick)
        e:play('shrug') timer.after(0.1, e.stop, e) print(e:wait_for_clip() or 'stopped', game.tick)
        e:play('shrug') timer.after(0.1, e.destroy, e) print(e:wait_for_clip() or 'gone', game.tick)";
    let expected =
        "strike 30; true 30; end swing base 60; past 61; strike 66; end swing base 71; true 71; stopped 78; gone 85";
    assert_eq!(printed(body, 90), expected);
}

#[test]
fn notifies_come_once_with_a_reload_at_every_tick() {
    let source = script("e:play('walk') e:play('swing', { layer = 'arms', speed = 2 }) print(e:wait_for_clip('arms'))");
    let (mut plain, mut reloaded) = (Trial::new(&files(&source)), Trial::new(&files(&source)));
    for _ in 0..40 {
        reloaded.ticks(1).host.reload().unwrap();
    }
    let expected = "step 6; strike 15; step 18; end swing arms 30; true; step 36";
    assert_eq!([plain.after(40), reloaded.after(0)], [expected; 2]);
    assert_eq!(plain.host.state_hash(), reloaded.host.state_hash());
}

#[test]
fn edited_notifies_take_effect_from_the_next_lap() {
    both_ways(&files(&script("e:play('walk')")), |trial| {
        assert_eq!(trial.after(10), "step 6");
        trial.sandbox.edit("m/clips.toml", "[0.1, 0.3]", "[0.05, 0.4]");
        assert_eq!(trial.again().after(50), "step 18; step 33; step 54");
    });
}

#[test]
fn clips_go_on_while_their_file_is_missing() {
    let source = script("e:play('swing') e:wait_for_clip() e:play('swing')");
    let sandbox = Sandbox::new(&files(&source));
    sandbox.play("m --save slot", 10);
    sandbox.remove("m/clips.toml");
    let run = sandbox.run("m --headless --load slot --ticks 120").exits(0);
    assert_eq!(run.lines(), ["strike\t30", "end\tswing\tbase\t60", "end\tswing\tbase\t120"]);
    assert_eq!(run.stderr.matches("there is no file `m/clips.toml`").count(), 1, "{}", run.stderr);
}

#[test]
fn offline_only_clips_that_end_notify() {
    let body = "local eye = world.spawn('thing', { position = v(5000, 0, 0) }) world.add_observer(eye)
        task.wait(0.05) assert(not e.online)
        e:play('walk') e:play('swing', { layer = 'arms' }) task.wait(1.2) eye:teleport(v(0, 0, 0))";
    assert_eq!(printed(body, 100), "strike 33; end swing arms 63; step 81; step 99");
}

#[test]
fn unknown_names_get_a_suggestion() {
    for (call, expected) in [
        ("e:play('wlak')", "unknown clip `wlak`\nhelp: did you mean `walk`?"),
        ("e:bone('troso')", "unknown bone `troso`\nhelp: did you mean `torso`?"),
        ("e:play('walk', { mask = 'ram' })", "did you mean `arm`?"),
        ("e:set_morph('smile', 1)", "unknown morph `smile`"),
        ("e:play('swing') e:wait_for_notify('stirke')", "did you mean `strike`?"),
        ("e:play('walk', { speed = -1 })", "`speed` must be from 0 to 100"),
        ("for n = 1, 9 do e:play('shrug', { layer = 'l' .. n }) end", "8 layers"),
    ] {
        assert_has(&printed(&format!("print(select(2, pcall(function() {call} end)))"), 0), expected);
    }
}

#[test]
fn a_fault_in_a_clip_is_told_once_with_its_line() {
    for (from, to, line, expected) in [
        ("leg.pitch = 1", "leg.pich = 1", 12, "did you mean `pitch`?"),
        ("leg.pitch = 1", "lge.pitch = 1", 12, "did you mean `leg`?"),
        ("length = 0.25", "lenght = 0.25", 10, "did you mean `length`?"),
        ("length = 0.25", "", 12, "needs a `length`"),
        ("[0, 1]", "[[0.5, 0], [0.2, 1]]", 18, "out of place"),
        ("[0, 1]", "[0, nan]", 18, "expected a number"),
        ("[0, 1]", "[0, 1", 19, "not valid TOML"),
    ] {
        let sandbox =
            Sandbox::new(&files(&script("e:play('run') world.spawn('puppet', { model = model }):play('run')")));
        sandbox.edit("m/clips.toml", from, to);
        let run = sandbox.run("m --headless --ticks 2").says(expected).says(&format!("m/clips.toml:{line}"));
        assert_eq!(run.stderr.matches(expected).count(), 1, "{}", run.stderr);
    }
}
