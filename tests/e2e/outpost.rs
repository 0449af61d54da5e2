//! The bundled game's campaign and benchmark, as built into the program.

use crate::support::{Sandbox, assert_has};

/// Names for the tests' own scripts, which start as the opening has been skipped.
const PRELUDE: &str = r#"
local at = require("@outpost").places.island.at
local function hero() return game.players()[1].entity end
local function shared() return mod.find("outpost").shared end
"#;

/// What a task in a mod `m` prints in the campaign. It must cause no error or warning.
#[track_caller]
fn played(options: &str, body: &str) -> Vec<String> {
    let task = format!("task.spawn(function() task.wait_for('outpost:chapter')\n{body}\ngame.quit() end)");
    let script = format!("{PRELUDE}events.on('start', function() {task} end)");
    let sandbox = Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", &script)]);
    sandbox.put("keys", "5 skip on\n50 skip off");
    let run = sandbox.play(format!("outpost m --input keys {options}").trim_end(), 900);
    assert_eq!(run.stderr, "");
    run.lines().into_iter().map(String::from).collect()
}

/// The autopilot only looks at the world and prints values for actions, so this is all that a player could do.
#[test]
fn actions_alone_finish_the_campaign() {
    let sandbox = Sandbox::new(&[
        ("autopilot/mod.toml", include_str!("outpost/autopilot/mod.toml")),
        ("autopilot/init.lua", include_str!("outpost/autopilot/init.lua")),
        ("autopilot/hands.lua", include_str!("outpost/autopilot/hands.lua")),
    ]);
    let options = [("outpost.difficulty", "easy"), ("script_timeout_ms", "20000")];
    let options = options.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let mut game = sandbox.try_host(&["outpost", "autopilot"], |config| config.set.extend(options)).unwrap();
    let mut story = Vec::<String>::new();
    while story.last().is_none_or(|line| line != "won") {
        assert!(game.host.current_tick() < 10 * 60 * 60, "ten minutes have gone, after {story:?}");
        for line in game.ticks(3).prints() {
            if line.starts_with("action ") {
                game.command(&line);
            } else {
                story.push(line);
            }
        }
    }
    let expected = "jeep roadblock lookout scout burn camp loot trade return prepare first-wave second-wave won";
    assert_eq!(story.join(" "), expected);
}

#[test]
fn a_dead_hero_comes_back_at_the_checkpoint_with_what_they_carried() {
    let body = "hero():give('outpost_rifle') hero():teleport(at.medic.position + vector.create(0, 1, 9)) hero():kill()
        task.wait_for('outpost:came_back') task.wait(0.2)
        local gap = vector.magnitude(hero().position - shared().checkpoint)
        print(hero().health, hero():count_of('outpost_rifle'), gap < 5, shared().tally.death)";
    assert_eq!(played("", body), ["100\t1\ttrue\t1"]);
}

#[test]
fn the_difficulty_scales_what_the_hero_takes() {
    let body = "print(hero():send('damage', { amount = 40, kind = 'bullet' }))";
    assert_eq!(played("--set outpost.difficulty=easy", body), ["10"]);
    assert_eq!(played("--set outpost.difficulty=hard", body), ["40"]);
}

#[test]
fn going_straight_to_the_camp_skips_the_road_and_the_lookout() {
    let body = "hero():teleport(at.camp_south_gate.position + vector.create(0, 2, 25))
        print(task.wait_for('outpost:chapter')) task.wait(0.2)
        for _, objective in ipairs(game.players()[1].shared.objectives) do
            if objective.status == 'active' then print(objective.key) end
        end";
    assert_eq!(played("", body), ["camp", "outpost:camp", "outpost:burn"]);
}

#[test]
fn freeing_the_lighthouse_leads_to_a_duel_and_a_reward() {
    let body = "hero():teleport(vector.create(-640, 13, 392)) task.wait(1)
        for _, guard in ipairs(world.near(at.lighthouse.position, 40, 'outpost:soldier')) do guard:kill() end
        task.wait(0.5)
        local chief = world.all('outpost:chief')[1]
        hero():teleport(chief.position + vector.create(0, 0.5, -4)) task.wait(0.2)
        chief:send('use', hero()) task.wait(0.2)
        print(#game.players()[1].shared.turns.members)
        chief:kill() task.wait(0.5)
        print(hero():count_of('std_vest'), shared().tally.bonus)";
    assert_eq!(played("", body), ["2", "1\t2"]);
}

#[test]
fn with_no_mods_named_outpost_plays_without_the_examples() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.play("--report report.json", 5).stderr, "");
    let mods = sandbox.json("report.json")["mods"].as_array().unwrap().clone();
    assert_eq!(mods.iter().map(|found| &found["id"]).collect::<Vec<_>>(), ["outpost"]);
}

#[test]
fn saving_and_loading_change_nothing_in_the_campaign_or_the_benchmark() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("keys", "5 skip on\n50 skip off\n60 move 0 1\n60 fire on");
    for options in ["--input keys --ticks 75 --every 35", "--mode benchmark --ticks 120 --every 60"] {
        let run = sandbox.run(&format!("verify outpost {options}")).exits(0);
        assert_has(&run.stderr, "the game is the same up to tick");
    }
}
