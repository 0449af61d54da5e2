//! Screenshots: what must be true of their pixels, and that they stay like those stored beside this file.
//! `TIDELOCK_BLESS=1` writes the stored ones again.

use std::fs;

use crate::shot::Shot;
use crate::support::{Sandbox, root};

const WIDTH: usize = 256;
const HEIGHT: usize = 144;

/// Shares of the picture: left, top, right and bottom.
type Region = [f32; 4];

const SKY: Region = [0.0, 0.0, 1.0, 0.1];
const GROUND: Region = [0.3, 0.62, 0.55, 0.75];

const ISLAND: &str = include_str!("island.lua");
const CAMERA: &str = "camera.look_at(vector.create(3, 4, 15), vector.create(0, 1.5, 0), 0.9)\n";

/// The island, with this run as the game starts.
fn island(source: &str) -> Sandbox {
    let script = format!("{ISLAND}\nevents.on('start', function()\n{source}\nend)");
    Sandbox::new(&[("m/init.lua", &script), ("m/client.lua", CAMERA)])
}

fn shoot(sandbox: &Sandbox, options: &str, ticks: u64) -> Shot {
    let size = format!("--set window_width={WIDTH} --set window_height={HEIGHT}");
    sandbox.play(&format!("m --screenshot shot.png {size} {options}"), ticks);
    Shot::read(&sandbox.path("shot.png"))
}

fn shot(source: &str) -> Shot {
    shoot(&island(source), "", 12)
}

/// A [`shot`], of which no more than one pixel in 200 may differ from the stored picture.
#[track_caller]
fn shot_like(name: &str, source: &str) -> Shot {
    let sandbox = island(source);
    let taken = shoot(&sandbox, "", 12);
    let stored = root().join(format!("tests/e2e/effects/{name}.png"));
    if std::env::var_os("TIDELOCK_BLESS").is_some() {
        fs::copy(sandbox.path("shot.png"), &stored).unwrap();
    }
    let differences = taken.differences(&Shot::read(&stored));
    assert!(
        differences <= WIDTH * HEIGHT / 200,
        "{differences} pixels differ from {name}.png; TIDELOCK_BLESS=1 renews it"
    );
    taken
}

#[test]
fn the_sky_is_blue_by_day_and_the_horizon_red_at_dusk() {
    let (day, dusk) = (shot_like("day", "weather.clouds = 0.3"), shot_like("dusk", "weather.time_of_day = 17.7"));
    let ([red, _, blue], horizon) = (day.mean(SKY), dusk.mean([0.0, 0.26, 0.1, 0.31]));
    assert!(blue > red + 30.0 && horizon[0] > horizon[2] + 30.0, "{red} {blue} {horizon:?}");
    assert!(dusk.brightness(GROUND) < day.brightness(GROUND));
}

#[test]
fn lamps_light_the_ground_under_a_dark_sky() {
    let night = shot_like("night", "weather.time_of_day = 23");
    let unlit = island("weather.time_of_day = 23");
    unlit.edit("m/init.lua", "intensity = 1.6", "intensity = 0");
    unlit.edit("m/init.lua", "intensity = 1.5", "intensity = 0");
    assert!(night.brightness(SKY) < 50.0);
    assert!(night.brightness(GROUND) > shoot(&unlit, "", 12).brightness(GROUND) + 10.0);
}

#[test]
fn a_storm_is_grey_and_lightning_brightens_it() {
    const STORM: &str = "weather.set({ rain = 1, wind = at(12, 0, 3) })";
    let storm = shot_like("storm", STORM);
    let [red, _, blue] = storm.mean(SKY);
    assert!(blue - red < 30.0 && blue < 160.0, "{red} {blue}");
    let struck = island(&format!("{STORM} weather.lightning = 60"));
    struck.write(
        "m/client.lua",
        format!("{CAMERA} events.on('frame', function() if weather.flash > 0.8 then print(game.tick) end end)"),
    );
    let tick = struck.play("m", 60).lines()[0].parse().unwrap();
    assert!(shoot(&struck, "", tick).brightness(SKY) > storm.brightness(SKY) + 30.0);
}

#[test]
fn a_rising_sea_covers_the_ground() {
    let [red, green, blue] = shot_like("water", "weather.sea_level = 1.5").mean(GROUND);
    let dry = shot("").mean(GROUND);
    assert!(blue - red > dry[2] - dry[0] + 25.0, "{red} {green} {blue} against {dry:?}");
}

#[test]
fn bursts_and_beams_show_and_then_leave_no_trace() {
    const BLAST: &str = "effects.burst(particles.explosion, at(-2, 0.5, 4))
        effects.flash(at(-2, 1.5, 4), { duration = 0.5 })
        effects.beam(at(-8, 5, 0), at(6, 2, 6), { duration = 1, width = 0.15 })
        effects.model({ color = '#f0f' }, at(5, 1, 6), { velocity = at(0, 5, 0), spin = vector.one })
        effects.debug_box(at(-3, 1.3, -3), at(5, 3, 4), { duration = 1 })";
    assert!(shot_like("particles", BLAST).differences(&shot("")) > 1000);
    assert!(shoot(&island(BLAST), "", 200) == shoot(&island(""), "", 200));
}

#[test]
fn decals_mark_surfaces_until_they_are_cleared() {
    const MARKS: &str = "effects.decal(at(-1, 0, 3), at(0, 1, 0), { size = 6, pattern = 'puff' })
        effects.decal(at(-4, 1.3, -1.3), at(0, 0, 1), { size = 2, pattern = 'splat', color = '#c02020' })";
    let clean = shot("");
    assert!(shot_like("decals", MARKS).brightness(GROUND) < clean.brightness(GROUND) - 10.0);
    assert!(shot(&format!("{MARKS} timer.after(0.1, effects.clear)")) == clean);
}

#[test]
fn a_screenshot_is_the_same_on_any_threads_and_after_a_load() {
    let sandbox = island("weather.set({ rain = 0.6, day_length = 30 })");
    let whole = shoot(&sandbox, "--threads 1", 40);
    sandbox.play("m --save half", 25);
    assert!(shoot(&sandbox, "--load half --threads 3", 15) == whole);
}

#[test]
fn a_client_overrides_single_keys_of_the_sky() {
    let sandbox = island("weather.time_of_day = 0");
    sandbox.write("m/client.lua", format!("{CAMERA} draw.sky({{ sky_color = '#00c000' }})"));
    let [red, green, blue] = shoot(&sandbox, "", 1).mean(SKY);
    assert!(green > 70.0 && red < 40.0 && blue < 70.0, "{red} {green} {blue}");
}

#[test]
fn a_drawn_model_follows_changes_to_its_table() {
    let sandbox = island("");
    let source = "local model = { parts = { { size = vector.one * 9, glow = true } } }
        events.on('frame', function()
            model.parts[1].color = game.tick < 5 and '#ff0000' or '#0000ff'
            draw.model(model, vector.create(0, 0, 5))
        end)";
    sandbox.write("m/client.lua", format!("{CAMERA}{source}"));
    let (early, late) = (shoot(&sandbox, "", 3).mean(GROUND), shoot(&sandbox, "", 8).mean(GROUND));
    assert!(early[0] > 200.0 && early[2] < 50.0 && late[2] > 200.0 && late[0] < 50.0, "{early:?} {late:?}");
}

#[test]
fn a_missing_texture_is_told_of_once() {
    let sandbox = island("timer.every(0, effects.burst, { texture = 'gone.png' }, at(0, 2, 5))");
    let run = sandbox
        .run("m --headless --ticks 9 --screenshot shot.png --set window_width=256 --set window_height=144")
        .exits(0);
    assert_eq!(
        run.stderr.lines().filter(|line| line.contains("gone.png") && !line.contains("-->")).count(),
        1,
        "{}",
        run.stderr
    );
}
