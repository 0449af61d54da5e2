//! Sectors that are broken, missing or edited.

use tidelock::Severity;

use super::{rock, rocks, row, sector, start, states, watch};
use crate::support::{Sandbox, assert_has};

#[test]
fn a_missing_or_broken_sector_gives_one_message_and_nobody_waits() {
    for (text, words) in [
        (None, "sector 0, 0 is left empty: there is no file `row/0.toml`"),
        (Some("[[entity]\n"), "not valid TOML"),
        (Some("terrain.heights = 'gone.r16'"), "there is no file `gone.r16`"),
        (Some("terrain.heights = [[0, 0], [0]]"), "row 2 of `heights` has 1 points"),
        (Some("terrain.class = 'soil'"), "world.class(\"soil\", {})"),
    ] {
        let sandbox = row("");
        text.map_or_else(|| sandbox.remove(&sector(0)), |text| sandbox.write(&sector(0), text));
        let mut game = start(&sandbox);
        game.command("lua crate = world.spawn('m:crate', { position = t.at(10) })");
        [10, 630, 10].into_iter().for_each(|x| _ = watch(&mut game, x));
        let errors: Vec<_> = game.problems().into_iter().filter(|it| it.severity == Severity::Error).collect();
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_has(&errors[0].to_string(), words);
        assert_eq!(game.ask("t.states(), crate.awaits_ground, crate.position.y < 0"), "!......... false true");
        assert_has(&game.ask("t.news()"), "loaded0");

        sandbox.write(&sector(0), rock("mended", 5));
        game.command("reload").ticks(5);
        assert_eq!(game.ask("t.states(), t.floor(10), world.find('mended').online"), "#......... 0 true");
    }
}

#[test]
fn a_bad_preload_dependency_or_entry_leaves_the_rest_of_its_sector() {
    let sandbox = row("");
    let head = "preload = ['gone.txt']\ndependencies = [[50, 0]]\n[[entity]]\nclass = 'rok'\n";
    sandbox.write(&sector(0), format!("{head}{}", rock("sound", 5)));
    let mut game = start(&sandbox);
    let said = watch(&mut game, 10).said();
    ["no file `gone.txt`", "no sector 50, 0", "did you mean `m:rock`?"].iter().for_each(|it| assert_has(&said, it));
    assert_eq!(game.ask("t.states(), world.find('sound').alive"), "#......... true");
}

#[test]
fn a_reload_picks_up_edits_to_a_loaded_sector() {
    let sandbox = row("");
    let mut game = start(&sandbox);
    watch(&mut game, 10).command("lua rock = world.find('rock0')");
    sandbox.write(&sector(0), format!("dependencies = [[4, 0]]\nterrain.heights = 7\n{}hits = 2", rock("rock0", 20)));
    game.command("reload");
    assert_eq!(game.ask("t.floor(10), rock.position.x, rock.hits, world.count('m:rock')"), "7 20 2 1");
    assert_eq!(states(game.ticks(30)), "#...#.....");

    sandbox.write(&sector(0), "terrain.heights = 'gone.r16'");
    assert_has(&game.command("reload").said(), "no file `gone.r16`");
    assert_eq!(game.ask("t.floor(10)"), "7");
    sandbox.write(&sector(0), "terrain = false");
    assert_eq!(game.command("reload").ask("t.floor(10), sectors.state(0, 0)"), "nil loaded");
}

#[test]
fn an_edit_while_a_sector_fills_neither_doubles_nor_loses_things() {
    let sandbox = row("");
    sandbox.write(&sector(0), [rock("first", 1), rocks(20)].concat());
    let mut game = start(&sandbox);
    assert_eq!(game.command("lua t.watch(10)").ticks(14).ask("world.count('m:rock')"), "10");
    sandbox.write(&sector(0), [rock("new", 1), rocks(20), rock("first", 1)].concat());
    game.command("reload")
        .ticks(10)
        .command("lua sum = 0 for _, rock in world.all('m:rock') do sum = sum + rock.hits end");
    assert_eq!(game.ask("world.count('m:rock'), sum, world.find('new').alive"), "22 190 true");
}

#[test]
fn a_reload_picks_up_an_edited_grid() {
    let sandbox = row("");
    let mut game = start(&sandbox);
    watch(&mut game, 60);
    sandbox.edit("m/levels/row.toml", "from = [0, 0]", "from = [1, 0]");
    assert_eq!(game.command("reload").ticks(30).ask("sectors.state(0, 0), t.floor(10), t.floor(100)"), "nil nil 0");
    sandbox.edit("m/levels/row.toml", "size = 64", "size = 50");
    assert_eq!(game.command("reload").ticks(30).ask("sectors.ground(1, 0).position.x, t.floor(51)"), "75 0");
}

#[test]
fn a_grid_rests_while_its_mod_is_missing() {
    let sandbox = row("");
    sandbox.write("other/init.lua", "");
    let mut game = start(&sandbox);
    watch(&mut game, 10).command("lua world.find('rock0'):destroy()").host.save("a").unwrap();
    sandbox.run("other --load a --save b --headless --ticks 30").exits(0).says("the grid of m/levels/row.toml is gone");
    let mut game = sandbox.load(&["m"], "b");
    game.command("lua crate = world.spawn('m:crate', { position = t.at(300), can_switch_offline = false })").ticks(1);
    assert_eq!(game.ask("crate.awaits_ground, t.floor(10), world.find('rock0')"), "true 0 nil");
    assert_eq!(states(game.ticks(60)), "#...#.....");
}

#[test]
fn a_suspended_mod_loses_none_of_its_things() {
    let sandbox = row("timer.every(14 / 60, function() while game.tick == 14 do end end)");
    sandbox.write(&sector(0), rocks(20));
    let mut game = start(&sandbox);
    assert_has(&game.command("script_timeout_ms 50").command("lua t.watch(10)").ticks(60).said(), "suspended");
    assert_eq!(
        game.command("script_timeout_ms 20000; reload").ticks(30).ask("t.states(), world.count('m:rock')"),
        "#......... 20"
    );
}

#[test]
fn a_long_chain_of_dependencies_is_cut_with_a_warning() {
    let sandbox = row("");
    sandbox.edit("m/levels/row.toml", "to = [9, 0]", "to = [99, 0]");
    (0..99).for_each(|x| sandbox.write(&sector(x), format!("dependencies = [[{}, 0]]", x + 1)));
    let mut game = start(&sandbox);
    assert_has(&watch(&mut game, 2).ticks(500).said(), "more than 64 sectors");
    assert_eq!(game.ask("sectors.state(0, 0), sectors.state(64, 0)"), "loaded unloaded");
}

fn findings(sandbox: &Sandbox) -> Vec<String> {
    let document: serde_json::Value = serde_json::from_str(&sandbox.run("check m --json").stdout).unwrap();
    let describe =
        |it: &serde_json::Value| format!("{}:{} {}", it["file"].as_str().unwrap(), it["line"], it["message"]);
    document["problems"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn check_reads_every_sector() {
    let sandbox = row("");
    assert_eq!(findings(&sandbox), [""; 0]);
    sandbox.remove(&sector(1));
    sandbox.write(&sector(2), "terrain.class = 'grond'");
    sandbox.write(&sector(3), rock("stray", 5));
    sandbox.write(&sector(4), "[[entity]]\nclass = 'rok'\npreload = ['init.lua']");
    sandbox.write(&sector(5), "dependences = [[0, 0]]");
    sandbox.write(&sector(9), "terrain.heights = [[0, 0], [1.5, 0], [0, 0]]");
    sandbox.write(&sector(10), "preload = []");
    let found = findings(&sandbox);
    let expected = [
        "row.toml:10 \"sector 1, 0 is left empty",
        "2.toml:1 \"unknown class `m:grond`",
        "3.toml:1 \"this entity is outside its sector, 3, 0",
        "4.toml:1 \"unknown class `m:rok`",
        "4.toml:3 \"here `preload` is only a field",
        "5.toml:1 \"`dependences` has no meaning",
        "9.toml:1 \"the terrain of sector 9, 0 is up to 1.50 m from that of 8, 0",
        "10.toml:1 \"`preload` is ignored",
    ];
    expected.iter().for_each(|part| assert_has(&found.join("\n"), part));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
}
