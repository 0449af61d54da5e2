//! The example mods, as built into the program.

use std::fs;

use crate::support::{PATIENT, Sandbox, assert_has, files_below, root};

const EXAMPLES: [&str; 6] = ["kill_tally", "last_stand", "lost_cargo", "nail_gun", "sappers", "tough_raiders"];

/// Names for the tests' own scripts.
const PRELUDE: &str = r#"
local players, v = require("@std/players"), vector.create
local function hero() return game.players()[1].entity end
local function ahead(class, metres)
    return world.spawn(class, { position = hero().position + hero().forward * metres })
end
"#;

/// A mod `m` that runs `body` as a task, once the ground has loaded, and then ends the game.
fn scenario(body: &str) -> Sandbox {
    let task =
        format!("events.on('start', function() task.spawn(function() task.wait(2)\n{body}\ngame.quit() end) end)");
    Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", &format!("{PRELUDE}{task}"))])
}

/// What a scenario prints. It must cause no error or warning.
#[track_caller]
fn played(line: &str, body: &str) -> Vec<String> {
    let run = scenario(body).play(&format!("m {line}"), 3600);
    assert_eq!(run.stderr, "");
    run.lines().into_iter().map(String::from).collect()
}

#[test]
fn each_example_is_under_sixty_lines_described_and_off() {
    let mods = root().join("mods");
    for name in EXAMPLES {
        let files = files_below(&mods.join(name));
        let lines: usize = files.iter().map(|path| fs::read_to_string(path).unwrap().lines().count()).sum();
        assert!(lines < 60, "{name} has {lines} lines");
        let manifest = fs::read_to_string(mods.join(name).join("mod.toml")).unwrap();
        assert_has(&manifest, "enabled = false");
        assert_has(&manifest, "description = \"An example of ");
    }
}

#[test]
fn the_nail_gun_is_carried_sold_and_fired() {
    let body = "print(hero():count_of('nail_gun'), table.find(ahead('outpost:trader', -5).stock, 'nail_gun') ~= nil)
        hero():equip('nail_gun')
        task.wait(1)
        local target = ahead('outpost:villager', 3)
        hero():aim_at(target.position)
        hero():discharge()
        print(hero().weapon.loaded, target.max_health - target.health)";
    assert_eq!(played("nail_gun --mode outpost:explore", body), ["1\ttrue", "59\t9"]);
}

#[test]
fn a_sapper_runs_to_the_hero_and_explodes() {
    let body = "local _, _, sapper = task.wait_for('exploded', 40)
        print(sapper.class, sapper.dead, hero().health < 100)";
    let line = "sappers --mode outpost:explore --set sappers.interval=5";
    assert_eq!(played(line, body), ["sappers:sapper\ttrue\ttrue"]);
}

#[test]
fn the_lost_cargo_is_found_won_back_and_paid_for() {
    let body = "local at = require('@outpost').places.island.at
        local function go(position)
            players.place(hero(), position)
            task.wait(2)
        end
        events.on('objective_ended', function(it, status)
            if it.key:find('^lost_cargo:') then print(it.id, status) end
        end)
        console.set('no_ai', true)
        local money = hero().money
        go(at.lighthouse.position + v(0, 0, -25))
        for _, thief in ipairs(world.near(at.lighthouse.position, 20, 'outpost:soldier')) do thief:kill() end
        task.wait(0.5)
        go(at.start.position)
        print(hero().money - money)
        go(world.find('cargo').position)
        money = hero().money
        go(at.village.position)
        print(hero().money - money)";
    let expected = ["find\tdone", "thieves\tdone", "0", "take\tdone", "return\tdone", "200"];
    assert_eq!(played("lost_cargo --mode outpost:single", body), expected);
}

#[test]
fn the_last_stand_sends_larger_waves_and_starts_afresh_after_a_death() {
    let body = "local function beat_wave()
            task.wait_for('objective_added')
            local beaten = 0
            for _, raider in ipairs(world.all('outpost:soldier')) do
                if not raider.dead then beaten = beaten + 1 raider:kill() end
            end
            print(beaten)
        end
        beat_wave()
        beat_wave()
        hero():kill()
        task.wait(6)
        beat_wave()";
    assert_eq!(played("last_stand", body), ["2", "3", "2"]);
}

#[test]
fn the_kill_tally_counts_the_kills_of_the_player_alone() {
    let body = "ahead('outpost:villager', 3):kill({ amount = 999, attacker = hero(), is_head_shot = true })
        ahead('outpost:villager', 5):kill({ amount = 999, attacker = hero() })
        ahead('outpost:villager', 7):kill()
        local tally = game.players()[1].shared.tally
        print(tally.kills, tally.head_shots)";
    assert_eq!(played("kill_tally --mode outpost:explore", body), ["2\t1"]);
}

#[test]
fn the_kill_tally_is_drawn() {
    let picture = |mods: &str| {
        let sandbox = scenario("game.players()[1].shared.tally = { kills = 3, head_shots = 1, at = 0 } task.wait(9)");
        let size = "--set window_width=320 --set window_height=180";
        sandbox.play(&format!("m {mods} --mode outpost:explore --screenshot hud.png {size}"), 125);
        fs::read(sandbox.path("hud.png")).unwrap()
    };
    let plain = picture("");
    assert!(plain == picture("tough_raiders") && plain != picture("kill_tally"));
}

#[test]
fn tough_raiders_shrug_off_two_bullets() {
    let body = "local raider = ahead('outpost:archer', 5)
        for _ = 1, 3 do
            raider:send('damage', { amount = 10, kind = 'bullet', attacker = hero() })
            print(raider.max_health - raider.health)
        end";
    assert_eq!(played("tough_raiders --mode outpost:explore", body), ["0", "0", "10"]);
}

#[test]
fn the_tower_defence_passes_its_own_tests() {
    let run = Sandbox::new(&[]).run(&format!("test tower_defence --strict {PATIENT}")).exits(0);
    assert_has(&run.stdout, " 0 failed, 0 skipped");
}
