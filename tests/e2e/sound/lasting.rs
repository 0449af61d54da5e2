//! Sounds through time: their ends, saves, reloads and changes of mode.

use super::{record, stage};

const PLAYLIST: &str = "local slow = sound.play('500.wav', { on_end = function() print('slow', game.tick) end })
    timer.after(0.25, function() slow:change({ pitch = 0.5 }) end)
    sound.play('700.wav', { pitch = 2, on_end = function()
        print('quick', game.tick)
        sound.play('two_tones.ogg', { start = 5.75, on_end = function() print('late', game.tick) end })
    end })
    sound.play('1100.wav', { on_end = error }):stop(0.3)";

#[test]
fn a_sound_ends_at_the_same_tick_heard_or_not_and_through_a_save() {
    let sandbox = stage(PLAYLIST);
    let ends = ["quick\t15", "late\t30", "slow\t45"];
    let hash = || sandbox.hash_in("r.json");
    assert_eq!(sandbox.play("m --report r.json", 40).lines(), ends[..2]);
    let unheard = hash();
    record(&sandbox, "--report r.json", 40);
    assert_eq!(hash(), unheard);
    sandbox.play("m --save early", 10);
    sandbox.play("m --load early --report r.json", 30);
    assert_eq!(hash(), unheard);
    assert_eq!(sandbox.play("m --load early", 50).lines(), ends);
    sandbox.run("verify m --ticks 48 --every 7").exits(0);
}

#[test]
fn a_client_hears_of_the_end_of_its_sound() {
    let sandbox = stage("");
    sandbox.write(
        "m/client.lua",
        "sound.play('500.wav', { on_end = function() print(game.tick, sound.length('two_tones.ogg')) end })",
    );
    assert_eq!(sandbox.play("m", 40).lines(), ["30\t6"]);
}

#[test]
fn music_goes_on_after_a_load_from_where_it_was_saved() {
    let sandbox = stage("sound.play('two_tones.ogg', { loop = true, group = 'music' })");
    sandbox.play("m --save middle", 165);
    record(&sandbox, "--load middle", 30).has(&[(500.0, 0.1, 1.0), (1000.0, 0.1, 0.0), (1000.0, 0.35, 1.0)]);
    sandbox.play("m --save end", 345);
    record(&sandbox, "--load end", 30).has(&[(1000.0, 0.1, 1.0), (500.0, 0.35, 1.0)]);
}

#[test]
fn a_reload_does_not_disturb_a_single_sample() {
    let sandbox = stage(
        "sound.play('two_tones.ogg', { group = 'music' })
        world.spawn('thing', { model = { sound = '700.wav' } })",
    );
    sandbox.write("m/client.lua", "sound.play('1100.wav', { loop = true, pitch = 1.01 })");
    sandbox.play("m --record-sound out.wav --exec 'wait 7; reload; wait 6; reload'", 20).says("reloaded");
    let reloaded = super::Recording::read(&sandbox);
    reloaded.has(&[(500.0, 0.25, 1.0)]);
    assert!(reloaded.0 == record(&sandbox, "", 20).0);
}

#[test]
fn verify_records_the_sound_once() {
    let sandbox = stage("sound.play('500.wav')");
    sandbox.run("verify m --ticks 20 --record-sound out.wav").exits(0);
    super::Recording::read(&sandbox).has(&[(500.0, 0.25, 1.0)]);
}

#[test]
fn a_change_of_mode_ends_loops() {
    let sandbox = stage("");
    sandbox.write(
        "m/init.lua",
        "game.mode('a', { on_start = function() sound.play('500.wav', { loop = true }); timer.after(0.2, game.set_mode, 'm:b') end })
        game.mode('b', { on_start = function() sound.play('700.wav', { loop = true }) end })",
    );
    record(&sandbox, "--mode a", 24).has(&[(500.0, 0.1, 1.0), (500.0, 0.3, 0.0), (700.0, 0.3, 1.0)]);
}
