//! Outpost's match modes, played by bots beside a player who does nothing.

use crate::support::{PATIENT, Sandbox, assert_has};

/// Prints why each round ended, and quits once the result has been on the HUD for a moment.
const REFEREE: &str = r#"
events.on("round_ended", function(winner, reason) print(winner and reason or "draw") end)
events.on("match_ended", function() timer.after(0.2, game.quit) end)
"#;

/// Leaves only the result on the HUD, which otherwise costs as much as the game.
const BARE_HUD: &str = r#"
local widgets = require("@std/hud/client")
for _, name in ipairs(widgets.names()) do
    if name ~= "match_result" and name ~= "scoreboard" then widgets.remove(name) end
end
"#;

/// Five minutes. A match that is won ends the run long before.
const MOST_TICKS: u64 = 18_000;

fn arena() -> Sandbox {
    Sandbox::new(&[
        ("m/mod.toml", "dependencies = ['outpost']"),
        ("m/init.lua", REFEREE),
        ("m/data/quick.toml", "[outpost_match]\nwarm_up = 0.5"),
    ])
}

/// Plays a mode on two seeds, each to a win for one of these reasons.
#[track_caller]
fn bots_win(mode: &str, fighters: u32, limit: u32, reasons: &[&str]) {
    let sandbox = arena();
    let settings = format!("--set outpost.fighters={fighters} --set outpost.score_limit={limit}");
    for seed in 1..=2 {
        let run = sandbox.play(&format!("outpost m --mode {mode} --seed {seed} {settings}"), MOST_TICKS);
        assert_eq!(run.stderr, "", "seed {seed}");
        assert!(reasons.contains(&run.stdout.trim()), "seed {seed}: {}", run.stdout);
        sandbox.write("m/client.lua", BARE_HUD);
    }
}

#[test]
fn bots_win_deathmatch_by_kills() {
    bots_win("deathmatch", 6, 2, &["std-match-by-score"]);
}

#[test]
fn bots_win_team_deathmatch_by_kills() {
    bots_win("team_deathmatch", 6, 3, &["std-match-by-score"]);
}

#[test]
fn bots_win_ctf_by_a_capture() {
    bots_win("ctf", 3, 1, &["std-match-by-score"]);
}

#[test]
fn bots_win_domination_by_holding_points() {
    bots_win("domination", 4, 3, &["std-match-by-score"]);
}

#[test]
fn bots_kill_a_vip_whom_nobody_defends() {
    bots_win("vip", 2, 1, &["outpost-vip-killed"]);
}

#[test]
fn bots_escort_a_vip_past_hunters_who_stand_still() {
    let sandbox = arena();
    let freeze =
        "events.on('member_spawned', function(member, e) if member.team == 'blue' then e:lock('test', true) end end)";
    sandbox.write("m/init.lua", format!("{REFEREE}{freeze}"));
    sandbox.write("m/client.lua", BARE_HUD);
    let run = sandbox.play("outpost m --mode vip --set outpost.fighters=6 --set outpost.score_limit=1", MOST_TICKS);
    assert_eq!(run.lines(), ["outpost-vip-escaped"]);
}

#[test]
fn every_mode_passes_verify() {
    let sandbox = arena();
    for mode in ["deathmatch", "team_deathmatch", "ctf", "domination", "vip"] {
        let run = sandbox.run(&format!("verify outpost m --mode {mode} --ticks 45 --every 40 {PATIENT}")).exits(0);
        assert_has(&run.stderr, "the game is the same up to tick 45");
    }
}

#[test]
fn saves_and_reloads_change_nothing_in_a_fight_for_the_flags() {
    let sandbox = arena();
    sandbox.write("m/client.lua", BARE_HUD);
    let hash = |options: &str| sandbox.hash_after(&format!("outpost m --mode ctf {options}"), 1200);
    assert_eq!(hash("--exec 'wait 700; save s; load s; wait 200; reload; wait 200; save s; load s'"), hash(""));
}
