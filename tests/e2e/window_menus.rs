//! The menus, the loading screen and the stored options, in a real window. They are worked by keys, which wait their
//! turn, so nothing here depends on how fast frames come.

use std::fs;

use tidelock_store::read_thumbnail;
use tidelock_view::decode_thumbnail;

use crate::support::{Sandbox, assert_has, eventually};
use crate::x_server::XServer;

const SIZE: [u32; 2] = [320, 240];

/// Counts presses of P. Behind the main menu it also tries to save.
const GAME: &str = "
local count = 0
input.action('count', { keys = 'p' })
game.mode('calm', { on_start = function() game.save('checkpoint') end })
game.mode('storm', { title = 'The storm', on_start = function() print('storm begins') end })
events.on('tick', function()
    if game.tick == 10 then print('ticking') end
    if game.players()[1]:pressed('count') then count = count + 1 print('count ' .. count) end
end)";

fn sandbox() -> Sandbox {
    Sandbox::new(&[("game/init.lua", GAME), ("game/mod.toml", "default_mode = 'calm'"), ("enabled.txt", "-outpost\n")])
}

fn saves(sandbox: &Sandbox) -> Vec<String> {
    let files = fs::read_dir(sandbox.path("savegames")).into_iter().flatten().flatten();
    files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".save")?.to_owned())).collect()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_goes_through_the_mod_manager_options_play_saving_and_loading() {
    let sandbox = sandbox();
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "");
    live.prints("ticking");

    // Mods, and there Apply, which shows that the page is open.
    server.xdotool("key Down Down Down Return Up Return");
    assert_eq!(live.says("the mods are now: "), "game");
    sandbox.put("download/init.lua", "events.on('start', function() print('lamps ' .. mod.settings.lamps) end)");
    sandbox.put("download/mod.toml", "enabled = false\n[settings.lamps]\ndefault = 4\nmin = 1\nmax = 9");
    fs::rename(sandbox.path("download"), sandbox.path("mods/lamp")).unwrap();
    live.says("found the mod `lamp`");
    // Switch it on, move it up, raise its setting, and apply on the way out.
    server.xdotool("key Up space Prior Return Down Down Right Escape Escape Return");
    assert_eq!(live.says("the mods are now: "), "lamp, game");
    assert_eq!(live.prints("lamps "), "5");
    assert_has(&sandbox.read("mods/enabled.txt"), "+lamp");

    // Raise the quality, and start the second mode.
    server.xdotool("key Down Return Right Escape Up Up Up Up Return Down Return");
    live.prints("storm begins");
    live.prints("ticking");
    server.xdotool("key p");
    live.prints("count 1");
    server.xdotool("key Escape Down Return c a m p Return");
    live.says("camp.save");
    assert!(decode_thumbnail(&read_thumbnail(sandbox.path("savegames/camp.save")).unwrap()).is_some());
    server.xdotool("key p");
    live.prints("count 2");
    // Loading asks first, since there has been play since the save.
    server.xdotool("key Escape Down Down Return Return Return");
    live.says("loaded");
    server.xdotool("key p");
    assert_eq!(live.prints("count "), "2");
    // So does quitting.
    server.xdotool("key Escape Up Return Down Return");
    live.finish().exits(0);
    assert_eq!(saves(&sandbox), ["camp"]);
    assert!(!sandbox.read("savegames/options.toml").contains("window_width"), "`--set` must not be stored");

    let mut live = server.play(&sandbox, "");
    assert_eq!(live.prints("lamps "), "5");
    live.prints("ticking");
    server.xdotool("key Return");
    live.says("camp.save");
    server.xdotool("key p");
    assert_eq!(live.prints("count "), "2");
    // Quit again, and let it save this time.
    server.xdotool("key Escape Up Return Return");
    live.finish().exits(0).says("autosave-1.save");
    server.play(&sandbox, "--exec 'quality; quit'").finish().exits(0).says("quality = high");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_game_behind_the_main_menu_is_never_saved() {
    let sandbox = sandbox();
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "--set autosave=0.05");
    live.prints("ticking");
    server.xdotool("key F5 F12");
    assert!(sandbox.path(&live.says("wrote ")).is_file());
    live.terminate();
    assert_eq!(saves(&sandbox), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_damaged_save_offers_the_one_before_and_deleting_asks_first() {
    let sandbox = sandbox();
    sandbox.play("game --mode storm --exec 'save a; save a'", 0);
    sandbox.put("savegames/a.save", "not a save");
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "");
    live.prints("ticking");
    server.xdotool("key Down Down Return Delete Return Return Return");
    assert_has(&live.says("loaded "), "a.previous.save");
    server.xdotool("key Escape Down Down Return Delete Down Return");
    live.says("deleted");
    assert_eq!(saves(&sandbox), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn mods_that_cannot_start_lead_to_the_mod_manager() {
    let sandbox = sandbox();
    sandbox.write("broken/mod.toml", "default_mode = 'missing'");
    sandbox.write("enabled.txt", "-outpost\norder: broken");
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "");
    live.says("unknown mode");
    // Put the message away, switch the first mod off, and apply.
    server.xdotool("key Return space Up Return");
    assert_eq!(live.says("the mods are now: "), "game");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn mods_applied_during_play_keep_the_game_and_replay() {
    let sandbox = sandbox();
    sandbox.write("lamp/init.lua", "events.on('tick', function() mod.shared.x = math.random() end)");
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "game --mode storm --record run.replay");
    live.prints("ticking");
    server.xdotool("key p");
    live.prints("count 1");
    server.xdotool("key Escape Down Down Down Down Return Up Up Up space Down Down Return");
    assert_eq!(live.says("the mods are now: "), "game, lamp");
    server.xdotool("key Escape Escape");
    // Keys count for the game only once the menus have closed.
    assert!(eventually(|| {
        server.xdotool("key p F5");
        live.says("saved");
        sandbox.run("saves show quick --json").stdout.contains("\"x\"")
    }));
    live.terminate();
    sandbox.run("replay run.replay --headless").exits(0).says("matches the recording");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_loading_screen_moves_and_a_signal_ends_it() {
    let sandbox = Sandbox::script("while true do end");
    let server = XServer::start(&sandbox, SIZE);
    let live = server.play(&sandbox, "m --set script_load_timeout_ms=1000000");
    let mut seen = Vec::new();
    assert!(eventually(|| {
        seen.push(server.screen());
        seen.dedup();
        seen.len() > 8
    }));
    live.terminate();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_sample_of_the_options_still_loads_and_the_command_line_wins() {
    let sandbox = Sandbox::new(&[]);
    let sample = include_str!("../../savegames/v1/options.toml");
    sandbox.put("savegames/options.toml", sample);
    let server = XServer::start(&sandbox, SIZE);
    let line = "outpost --set volume=0.1 --exec 'quality; volume; invert_mouse; outpost.difficulty; bind jump; quit'";
    let run = server.play(&sandbox, line).finish().exits(0);
    let run = run.says("quality = low").says("volume = 0.1").says("invert_mouse = true");
    let run = run.says("outpost.difficulty = hard").says("left_alt");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert_eq!(sandbox.read("savegames/options.toml"), sample);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn damaged_options_are_explained_and_kept_with_their_unknown_keys() {
    let sandbox = Sandbox::script("");
    let damaged = "[options]\nvolume = 7\nhologram = true\nquality = 'low'\nsubtitles = = 1\n";
    sandbox.put("savegames/options.toml", damaged);
    let server = XServer::start(&sandbox, SIZE);
    let run = server.play(&sandbox, "m --exec 'quality; volume 0.5; quit'").finish().exits(0);
    run.says("options.toml:5").says("7 is above the maximum").says("quality = low");
    assert_eq!(sandbox.read("savegames/options.damaged.toml"), damaged);
    let written = sandbox.read("savegames/options.toml");
    ["hologram = true", "volume = 0.5", "quality = \"low\""].iter().for_each(|line| assert_has(&written, line));
}
