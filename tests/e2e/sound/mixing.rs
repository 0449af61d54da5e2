//! Loudness, place, pitch, groups and the budget of voices.

use super::{Recording, record, stage};
use crate::support::assert_has;

#[test]
fn a_sound_plays_once_at_its_volume_and_pitch_and_a_loop_goes_on() {
    let sandbox = stage(
        "sound.play('500.wav', { volume = 0.5 })
        sound.play('700.wav', { pitch = 2 })
        sound.play('1100.wav', { loop = true })",
    );
    let heard = record(&sandbox, "", 72);
    assert_eq!(heard.0[0].len(), 72 * 800);
    heard.has(&[(500.0, 0.0, 0.5), (500.0, 0.44, 0.5), (500.0, 0.51, 0.0)]);
    heard.has(&[(700.0, 0.1, 0.0), (1400.0, 0.19, 1.0), (1400.0, 0.26, 0.0)]);
    heard.has(&[(1100.0, 0.475, 1.0), (1100.0, 0.975, 1.0), (1100.0, 1.1, 1.0)]);
    assert!(heard.0 == record(&sandbox, "", 72).0, "the same game gave another recording");
}

#[test]
fn a_sound_comes_from_its_side_and_dies_away_at_its_range() {
    let sandbox = stage(
        "sound.play('500.wav', { position = V(4, 0, 0) })
        sound.play('700.wav', { position = V(0, 0, -10), range = 50 })
        sound.play('1100.wav', { position = V(0, 0, -31), range = 30 })",
    );
    let heard = record(&sandbox, "", 12);
    let ([left, right], ahead) = (heard.sides(500.0, 0.1), heard.sides(700.0, 0.1));
    assert!(right > left * 4.0 && (ahead[0] - ahead[1]).abs() < 0.01, "{left} {right} {ahead:?}");
    heard.has(&[(500.0, 0.1, 1.0), (700.0, 0.1, 0.49), (1100.0, 0.1, 0.0)]);

    sandbox.write("m/client.lua", "camera.look_at(vector.create(0, 0, -30), vector.zero)");
    let turned = record(&sandbox, "", 12);
    turned.has(&[(1100.0, 0.1, 1.0)]);
    let [left, right] = turned.sides(500.0, 0.1);
    assert!(left > right * 1.1, "{left} {right}");
}

#[test]
fn a_sound_follows_its_entity_and_only_a_loop_ends_with_it() {
    let sandbox = stage(
        "local e = world.spawn('thing', { position = V(-4, 0, 0) })
        sound.play('500.wav', { entity = e })
        local hum = sound.play('700.wav', { entity = e, loop = true })
        timer.after(0.1, function() e:teleport(V(4, 0, 0)) end)
        timer.after(0.3, function() e:destroy(); assert(not hum:is_playing()) end)",
    );
    let heard = record(&sandbox, "", 30);
    let [before, after, last] = [0.02, 0.2, 0.4].map(|time| heard.sides(500.0, time));
    assert!(before[0] > 1.3 && after[1] > 1.3 && last[1] > 1.3, "{before:?} {after:?} {last:?}");
    heard.has(&[(700.0, 0.2, 1.0), (700.0, 0.4, 0.0)]);
}

#[test]
fn a_handle_fades_changes_and_stops_a_sound_in_either_realm() {
    let steps = "local tone, ticks = nil, 0
        events.on('EVENT', function()
            ticks = ticks + 1
            if ticks == 1 then tone = sound.play('500.wav', { loop = true, fade = 0.4, on_end = error }) end
            if ticks == 31 then tone:change({ volume = 0.5, pitch = 2 }) end
            if ticks == 43 then tone:stop(0.4) end
            assert(tone:is_playing() == (ticks < 43))
        end)";
    for (file, event) in [("m/init.lua", "tick"), ("m/client.lua", "frame")] {
        let sandbox = stage("");
        sandbox.write(file, steps.replace("EVENT", event));
        record(&sandbox, "", 78).has(&[
            (500.0, 0.19, 0.5),
            (500.0, 0.44, 1.0),
            (1000.0, 0.6, 0.5),
            (1000.0, 0.89, 0.25),
            (1000.0, 1.2, 0.0),
        ]);
    }
}

#[test]
fn groups_obey_their_volumes_and_the_mask_silences_all() {
    let sandbox = stage(
        "sound.play('500.wav'); sound.play('700.wav', { group = 'music' }); sound.play('1100.wav', { group = 'voice' })",
    );
    let heard = record(&sandbox, "--set volume=0.8 --set volume_music=0.5 --set volume_voice=0 --report r.json", 12);
    heard.has(&[(500.0, 0.1, 0.8), (700.0, 0.1, 0.4), (1100.0, 0.1, 0.0)]);
    assert_has(&sandbox.json("r.json")["frame_phases"].to_string(), "sound");
    assert_eq!(record(&sandbox, "--set no_sound=1", 12).peak(), 0.0);

    sandbox.play("m --report r.json", 12);
    let phases = sandbox.json("r.json")["frame_phases"].to_string();
    assert!(!phases.contains("sound") && !phases.contains("publish"), "{phases}");
}

#[test]
fn the_faintest_give_way_unless_they_have_priority_and_loops_come_back() {
    let sandbox = stage(
        "sound.play('500.wav', { loop = true, volume = 0.5 })
        sound.play('700.wav', { loop = true, volume = 0.2, priority = 5 })
        timer.after(0.2, sound.play, 'm/1100.wav')",
    );
    let heard = record(&sandbox, "--set sound_voices=2", 54);
    heard.has(&[(500.0, 0.1, 0.5), (500.0, 0.4, 0.0), (1100.0, 0.4, 1.0), (700.0, 0.4, 0.2), (500.0, 0.8, 0.5)]);
}

#[test]
fn many_loud_sounds_are_turned_down_rather_than_clipped() {
    let heard = record(&stage("for _ = 1, 20 do sound.play('500.wav') end"), "", 18);
    assert!((0.9..0.96).contains(&heard.peak()), "{}", heard.peak());
    assert!(heard.level(1500.0, 0.2) < heard.level(500.0, 0.2) / 100.0);
}

#[test]
fn pitch_varies_within_its_bounds_and_leaves_random_numbers_alone() {
    let start = "for _ = 1, 40 do sound.play('500.wav', { pitch_variation = 0.2, on_end = function() print(game.tick) end }) end";
    let run = stage(&format!("{start} print(math.random())")).play("m", 40);
    let ticks: Vec<u32> = run.lines()[1..].iter().map(|line| line.parse().unwrap()).collect();
    assert!(ticks.len() == 40 && (25..28).contains(&ticks[0]) && (34..39).contains(&ticks[39]), "{ticks:?}");
    assert_eq!(run.lines()[0], stage("print(math.random())").play("m", 1).lines()[0]);
}

#[test]
fn an_area_is_heard_alike_inside_and_fades_over_its_edge() {
    let sandbox = stage(
        "world.spawn('thing', { position = V(0, 0, -9), rotation = V(0, math.pi / 2, 0), model = { parts = {
            { sound = { file = '500.wav', size = V(20, 4, 2), edge = 4 } },
        } } })
        world.spawn('thing', { position = V(30, 0, 0), model = { sound = { file = '700.wav', radius = 25, edge = 10 } } })
        world.spawn('thing', { position = V(0, 9, 0), model = { sound = { file = '1100.wav', radius = 3 } } })",
    );
    let heard = record(&sandbox, "", 12);
    heard.has(&[(500.0, 0.1, 1.0), (700.0, 0.1, 0.5), (1100.0, 0.1, 0.0)]);
    let [inside, beside] = [500.0, 700.0].map(|frequency| heard.sides(frequency, 0.1));
    assert!((inside[0] - inside[1]).abs() < 0.01 && beside[1] > beside[0] * 1.5, "{inside:?} {beside:?}");
    assert_eq!(record(&sandbox, "--set volume_ambience=0", 6).peak(), 0.0);
}

#[test]
fn a_slot_sounds_while_it_is_shown() {
    let sandbox = stage(
        "local e = world.spawn('thing', { model = { parts = { { name = 'hum', sound = '500.wav', offset = V(-4, 0, 0) } } } })
        timer.after(0.2, function() e:show_slot('hum', false) end)
        timer.after(0.4, function() e:show_slot('hum', true) end)
        timer.after(0.6, function() e:destroy() end)",
    );
    let heard = record(&sandbox, "", 48);
    heard.has(&[(500.0, 0.1, 1.0), (500.0, 0.3, 0.0), (500.0, 0.5, 1.0), (500.0, 0.7, 0.0)]);
    assert!(heard.sides(500.0, 0.1)[0] > 1.3);
}

#[test]
fn a_flood_of_sounds_is_told_of_once_and_all_their_callbacks_come() {
    let sandbox = stage(
        "local ended = 0
        for _ = 1, 5000 do sound.play('500.wav', { pitch = 8, on_end = function() ended = ended + 1 end }) end
        timer.after(0.1, function() print(ended) end)",
    );
    let run = sandbox.play("m --record-sound out.wav", 8);
    assert_eq!((run.stderr.matches("4,096 sounds").count(), run.lines()), (1, vec!["5000"]), "{}", run.stderr);
    assert!(Recording::read(&sandbox).peak() > 0.5);
}

#[test]
fn subtitles_are_drawn_translated_while_their_sound_is_within_earshot() {
    let picture = |options: &str, line: &str| {
        let sandbox = stage(&format!("sound.play('500.wav', {{ {options} }})"));
        sandbox.write("m/locale/en.ftl", "halt = Who goes there?\n");
        record(&sandbox, &format!("--screenshot s.png --set window_width=320 --set window_height=180 {line}"), 3);
        std::fs::read(sandbox.path("s.png")).unwrap()
    };
    let (blank, words) = (picture("", ""), picture("subtitle = 'Who goes there?'", ""));
    assert!(words != blank && picture("subtitle = 'halt'", "--set volume=0") == words);
    assert!(picture("subtitle = 'halt', position = V(99, 0, 0)", "") == blank);
    assert!(picture("subtitle = 'halt'", "--set subtitles=0") == blank);
}
