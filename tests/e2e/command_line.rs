//! Choosing mods, options, exit statuses, and what is written on exit.

use crate::shot::Shot;
use crate::support::{Live, Sandbox, assert_has, program};

const SAYS_ITS_NAME: &str = "print(mod.id)";
const NEEDS_BROKEN: &str = "[dependencies]\nbroken = '*'";

#[test]
fn mods_are_named_by_id_or_path_with_spaces_or_commas() {
    let sandbox = Sandbox::new(&[("a/init.lua", SAYS_ITS_NAME), ("b/init.lua", SAYS_ITS_NAME)]);
    sandbox.put("else where, too/c.lua", SAYS_ITS_NAME);
    sandbox.put("list.txt", "# mine\nb\n");
    assert_eq!(sandbox.play("b a", 1).lines(), ["b", "a"]);
    assert_eq!(sandbox.play("run a,b", 1).lines(), ["a", "b"]);
    assert_eq!(sandbox.play("'else where, too/c.lua' a, b", 1).lines(), ["c", "a", "b"]);
    assert_eq!(sandbox.play("a --mod-list list.txt", 1).lines(), ["b", "a"]);
}

#[test]
fn folders_can_be_given_before_or_after_the_command() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("one/a/init.lua", SAYS_ITS_NAME);
    sandbox.put("two/b/init.lua", SAYS_ITS_NAME);
    assert_eq!(sandbox.play("--mods-dir one run a b --mods-dir=two --saves-dir kept --save s", 1).lines(), ["a", "b"]);
    assert_has(&sandbox.run("--saves-dir kept saves list").exits(0).stdout, "a, b");
    assert!(!sandbox.path("savegames").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_mods_folder_the_users_data_folder_is_used() {
    let sandbox = Sandbox::new(&[]);
    sandbox.remove("");
    sandbox.put(".local/share/tidelock/mods/a/init.lua", SAYS_ITS_NAME);
    assert_eq!(sandbox.play("a --save s", 1).lines(), ["a"]);
    assert!(sandbox.path(".local/share/tidelock/savegames/s.save").is_file());
}

#[test]
fn the_bundled_game_plays_from_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = program(folder.path());
    command.args(["--headless", "--strict", "--ticks", "5", "--exec", "mods"]);
    Live::start(command).finish().exits(0).says("outpost");
}

#[test]
fn wrong_usage_exits_with_2_and_says_what_is_wrong() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "console.var('gain', 1, 'how much')"),
        ("m/mod.toml", "[settings.guards]\ndefault = 4\nmax = 20"),
    ]);
    for (options, complaint) in [
        ("--tick 1", "--ticks"),
        ("--seed many", "many"),
        ("--threads 0", "--threads"),
        ("--set nothing", "NAME=VALUE"),
        ("--set fps_max=fast", "expected a number"),
        ("--set fps_mx=1", "did you mean `fps_max`?"),
        ("--set m.guards=21", "above the maximum"),
        ("--set m.gards=2", "did you mean `m.guards`?"),
        ("--set gain=loud", "loud"),
        ("--save ../up", "cannot be the name of a save"),
    ] {
        sandbox.run(&format!("m --headless --ticks 1 {options}")).exits(2).says(complaint);
    }
    sandbox.run("saves show").exits(2);
}

#[test]
fn help_lists_the_commands_and_the_options_of_run() {
    let help = Sandbox::new(&[]).run("--help").exits(0).stdout;
    ["verify", "replay", "saves", "--headless", "--mods-dir"].iter().for_each(|word| assert_has(&help, word));
}

#[test]
fn what_is_missing_exits_with_1_and_is_named() {
    let sandbox = Sandbox::new(&[("patrol/init.lua", "")]);
    for (line, complaint) in [
        ("patrl", "did you mean `patrol`?"),
        ("patrol --mode nowhere", "nowhere"),
        ("patrol --load never", "there is no save at"),
        ("patrol --input keys.txt", "cannot read keys.txt"),
        ("--mod-list list.txt", "list.txt"),
        ("replay lost.replay", "lost.replay"),
        ("patrol --report mods", "cannot write mods"),
    ] {
        sandbox.run(&format!("{line} --headless --ticks 1")).exits(1).says(complaint);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_message_says_so_and_names_headless() {
    Sandbox::script("").run("m").exits(1).says("no display").says("--headless");
}

#[test]
fn a_broken_mod_that_was_named_or_is_needed_ends_the_run() {
    let sandbox =
        Sandbox::new(&[("broken/init.lua", "\nlocal = 1"), ("user/init.lua", ""), ("user/mod.toml", NEEDS_BROKEN)]);
    sandbox.run("broken --headless --ticks 1").exits(1).says("broken/init.lua:2");
    sandbox.run("user --headless --ticks 1").exits(1).says("broken/init.lua:2").says("`user` cannot load");
}

#[test]
fn a_broken_mod_that_was_only_found_is_skipped_with_its_dependants_and_nothing_prints_twice() {
    let sandbox = Sandbox::new(&[
        ("a/init.lua", SAYS_ITS_NAME),
        ("broken/init.lua", "error('no good')"),
        ("hud/client.lua", "error('no picture')"),
        ("outpost/init.lua", ""),
        ("user/init.lua", SAYS_ITS_NAME),
        ("user/mod.toml", NEEDS_BROKEN),
        ("z/init.lua", SAYS_ITS_NAME),
    ]);
    let run = sandbox.run("--headless --ticks 1 --report r.json").exits(0).says("no good").says("skipping `broken`");
    assert_eq!(run.lines(), ["a", "z"]);
    let report = sandbox.json("r.json");
    let skipped = report["mods"].as_array().unwrap().iter().filter(|it| it["status"] == "skipped");
    assert_eq!(skipped.map(|it| it["id"].as_str().unwrap()).collect::<Vec<_>>(), ["broken", "hud", "user"]);
    sandbox.run("--headless --ticks 1 --strict").exits(1);
}

#[test]
fn the_mode_and_the_seed_choose_what_starts() {
    let source = "for _, name in ipairs({ 'calm', 'wild' }) do
        game.mode(name, { on_start = function() print(name) print(math.random(1e9)) end })
    end";
    let sandbox = Sandbox::new(&[("m/init.lua", source), ("m/mod.toml", "default_mode = 'calm'")]);
    let [plain, again, other] =
        ["m --seed 1", "m --seed 1 --mode wild", "m --seed 2"].map(|line| sandbox.play(line, 0));
    assert_eq!([plain.lines()[0], again.lines()[0]], ["calm", "wild"]);
    assert_eq!(plain.lines()[1], again.lines()[1]);
    assert_ne!(plain.lines()[1], other.lines()[1]);
}

#[test]
fn the_report_has_the_games_figures_and_ticks_count_on_from_a_save() {
    let source = "world.class('rock', {})
        events.on('start', function() world.spawn('rock') world.spawn('rock') end)";
    let sandbox = Sandbox::new(&[("m/init.lua", source), ("m/mod.toml", "version = '1.2.0'")]);
    sandbox.play("m --save s", 4);
    sandbox.play("--load s --report out/loaded.json", 6);
    sandbox.play("m --threads 1 --report out/straight.json", 10);
    let (loaded, report) = (sandbox.json("out/loaded.json"), sandbox.json("out/straight.json"));
    assert_eq!([&loaded["tick"], &report["entities"], &report["online"]], [10, 2, 2]);
    assert_eq!(loaded["state_hash"], report["state_hash"]);
    assert_eq!(["id", "version", "status"].map(|key| &report["mods"][0][key]), ["m", "1.2.0", "running"]);
    let [p50, p99, max] = ["p50", "p99", "max"].map(|key| report["tick_ms"][key].as_f64().unwrap());
    assert!(0.0 < p50 && p50 <= p99 && p99 <= max, "{report}");
    assert!(report["lua_heap_bytes"].as_u64().unwrap() > 0 && loaded["load_ms"].is_f64(), "{report}");
}

#[test]
fn a_screenshot_shows_the_world_with_no_display() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "world.class('ball', { model = { shape = 'sphere', radius = 1, color = '#ff0000' } })
             events.on('start', function() world.spawn('ball') end)",
        ),
        ("m/client.lua", "events.on('frame', function() camera.look_at(vector.create(2, 2, 2), vector.zero) end)"),
    ]);
    sandbox.play("m --screenshot shots/a.png --set window_width=64 --set window_height=48", 0);
    let shot = Shot::read(&sandbox.path("shots/a.png"));
    assert_eq!((shot.width, shot.height()), (64, 48));
    let [middle, corner] = [shot.at(32, 24), shot.at(0, 0)];
    assert!(middle[0] / 2 > middle[2] && corner[2] > corner[0], "{middle:?} {corner:?}");
}

pub const STEERED: &str = "
    input.action('jump', { keys = { 'space' } })
    input.action('move', { left = 'a', right = 'd', down = 's', up = 'w' })
    local jumps, walked = 0, 0
    events.on('tick', function()
        local player = game.players()[1]
        if player:action('jump') then jumps = jumps + 1 end
        walked = walked + player:action('move').y
        if game.tick % 10 == 0 then print(jumps .. ' ' .. walked) end
    end)";

#[test]
fn scripted_input_holds_each_value_until_the_next_even_through_a_save() {
    let sandbox = Sandbox::script(STEERED);
    sandbox.put("keys.txt", "\u{feff}# a walk\r\n3 jump on\r\n\r\n15 move 0 0.5  # slowly\r\n13 jump off\r\n");
    assert_eq!(sandbox.play("m --input keys.txt", 20).lines(), ["8 0", "10 3"]);
    sandbox.play("m --input keys.txt --save s", 11);
    assert_eq!(sandbox.play("--load s --input keys.txt", 9).lines(), ["10 3"]);
}

#[test]
fn a_bad_line_of_scripted_input_is_refused_with_its_place() {
    let sandbox = Sandbox::script(STEERED);
    for (line, complaint) in [
        ("jump", "TICK ACTION VALUE"),
        ("0 jump on", "from 1 up"),
        ("1 jmup on", "did you mean `jump`?"),
        ("1 jump high", "`on` or `off`"),
        ("1 move nan 0", "two numbers"),
    ] {
        sandbox.put("keys.txt", format!("1 jump on\n{line}"));
        sandbox.run("m --headless --ticks 1 --input keys.txt").exits(1).says("keys.txt:2").says(complaint);
    }
}

#[test]
fn the_mods_listing_explains_the_order_and_what_is_left_out() {
    let sandbox = Sandbox::new(&[
        ("a/mod.toml", "[dependencies]\nz = '*'"),
        ("lost/mod.toml", "[dependencies]\nnowhere = '*'"),
        ("off/mod.toml", "enabled = false"),
        ("z/mod.toml", "version = '2.1.0'"),
    ]);
    let listing = sandbox.run("mods").exits(0).stdout;
    let row =
        |id: &str| listing.lines().enumerate().find(|(_, row)| row.split_whitespace().nth(1) == Some(id)).unwrap();
    assert!(row("z").0 < row("a").0, "{listing}");
    for (id, part) in
        [("z", "2.1.0"), ("z", "needed by a"), ("a", "dependency z"), ("lost", "nowhere"), ("off", "disabled")]
    {
        assert_has(row(id).1, part);
    }
    assert_has(&sandbox.run("mods list off").exits(0).stdout, "not named");
}
