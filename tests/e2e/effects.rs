//! Weather, lights, particles and passing effects, as scripts use them and as screenshots show them.

mod pictures;

use crate::support::{Sandbox, assert_has};

/// A mod that runs this as the game starts.
fn at_start(source: &str) -> Sandbox {
    Sandbox::script(&format!("local at = vector.create\nevents.on('start', function()\n{source}\nend)"))
}

#[test]
fn weather_changes_evenly_and_both_realms_read_it() {
    let sandbox = at_start("weather.set({ rain = 0.8, wind = at(4, 0, 0), sea_level = 2 }, 2); weather.clouds = 0.3");
    let show = "if game.tick % 60 == 0 then print(weather.rain, weather.wind.x, weather.clouds, weather.sea_level) end";
    sandbox.write("m/client.lua", format!("events.on('frame', function() if game.tick > 0 then {show} end end)"));
    assert_eq!(sandbox.play("m", 180).lines(), ["0.4\t2\t0.3\t2", "0.8\t4\t0.3\t2", "0.8\t4\t0.3\t2"]);
}

#[test]
fn the_clock_runs_by_the_length_of_a_day_and_skips_forward() {
    let sandbox = at_start(
        "local function show() print(weather.day, weather.time_of_day, weather.daylight) end
        task.spawn(function()
            weather.set({ time_of_day = 12, day_length = 2 })
            task.wait(1); show()
            weather.day_length = 0
            task.wait(1); show()
            weather.time_of_day = 22
            weather.set({ time_of_day = 10 }, 1)
            task.wait(0.25); show()
            task.wait(1); show()
        end)",
    );
    assert_eq!(sandbox.play("m", 200).lines(), ["2\t0\t0", "2\t0\t0", "3\t1\t0", "3\t10\t1"]);
}

#[test]
fn the_ground_soaks_and_dries_behind_the_rain() {
    let sandbox = at_start(
        "task.spawn(function()
            task.wait(1); weather.rain = 1
            task.wait(5); print(weather.wetness); weather.rain = 0
            task.wait(15); print(weather.wetness)
        end)",
    );
    assert_eq!(sandbox.play("m", 1300).lines(), ["0.5", "0.25"]);
}

#[test]
fn gusts_and_lightning_keep_to_their_settings() {
    let sandbox = at_start(
        "weather.set({ wind = at(10, 0, 0), gusts = 0.5, lightning = 20 })
        local least, most, strikes, last = math.huge, 0, 0, nil
        events.on('tick', function()
            least, most = math.min(least, weather.current_wind.x), math.max(most, weather.current_wind.x)
            if weather.flash > 0 and last ~= game.tick // 60 then strikes, last = strikes + 1, game.tick // 60 end
        end)
        timer.after(180, function()
            assert(least >= 5 and least < 8 and most > 12 and most <= 15, least .. ' to ' .. most)
            assert(strikes > 40 and strikes < 80, tostring(strikes))
            print('done')
        end)",
    );
    assert_eq!(sandbox.play("m", 10_800).lines(), ["done"]);
}

#[test]
fn a_save_keeps_a_change_of_weather_that_is_under_way() {
    let sandbox = at_start(
        "weather.set({ day_length = 60 })
        weather.set({ rain = 1, fog_distance = 40, wind = at(9, 0, 2), time_of_day = 20 }, 3)
        local total = 0
        timer.every(0.1, function() total += weather.wetness + weather.current_wind.x + weather.time_of_day end)
        timer.after(2, weather.set, { wind = vector.zero, sea_level = 3 }, 5)",
    );
    sandbox.play("m --save half", 70);
    assert_eq!(sandbox.hash_after("--load half", 130), sandbox.hash_after("m", 200));
}

#[test]
fn a_change_of_mode_keeps_the_weather_and_reset_does_not() {
    let sandbox = Sandbox::script(
        "game.mode('first', { on_start = function() weather.rain = 1; game.set_mode('second') end })
        game.mode('second', { on_start = function() print(weather.rain); weather.reset(); print(weather.rain) end })",
    );
    assert_eq!(sandbox.play("m --mode first", 2).lines(), ["1", "0"]);
}

#[test]
fn effects_change_no_state_and_draw_no_random_number() {
    let sandbox = Sandbox::script(
        "local particles, at = require('@std/particles'), vector.create
        world.class('crate', { model = {} })
        events.on('start', function() world.spawn('crate') end)
        console.command('fireworks', 'shows every effect', function()
            local crate = world.all('crate')[1]
            for _, layers in pairs(particles) do
                if type(layers) == 'table' then effects.burst(layers, vector.zero, { entity = crate }) end
            end
            effects.decal(vector.zero, at(0, 1, 0), { entity = crate })
            effects.beam(vector.zero, vector.one)
            effects.tracer(vector.zero, vector.one)
            effects.flash(vector.zero)
            effects.model({ shape = 'sphere' }, vector.zero)
            effects.debug_sphere(vector.zero, 1)
        end)
        timer.every(0.1, function() world.all('crate')[1].luck = math.random() end)",
    );
    assert_eq!(sandbox.hash_after("m --exec fireworks", 20), sandbox.hash_after("m", 20));
}

#[test]
fn bad_values_are_explained_and_change_nothing() {
    let cases = [
        ("weather.set({ clouds = 1, rain = 2 })", "`rain` must be from 0 to 1, but is 2"),
        ("weather.set({ clouds = 1 }, 0 / 0)", "`seconds` must be from 0"),
        ("weather.set({ clouds = 1, time_of_day = 25 })", "`time_of_day` must be from 0 to 24"),
        ("weather.set({ cloud = 1 })", "did you mean `clouds`?"),
        ("effects.burst('fire', vector.zero)", "@std/particles"),
        ("effects.burst({ {}, { lfe = 1 } }, vector.zero)", "layer 2: unknown key `lfe`"),
        ("effects.burst({ count = 1e9 }, vector.zero)", "`count` must be from 0 to 2000"),
        ("effects.burst({ size = {} }, vector.zero)", "a list of at most 8"),
        ("effects.decal(vector.zero, vector.zero)", "`normal` has no length"),
        ("effects.beam(vector.zero, at(1e30, 0, 0))", "`to` must be within 1e7"),
        ("effects.flash(vector.zero, { entity = 7 })", "expected an entity"),
        ("effects.model({ emitter = { rate = 1e4 } }, vector.zero)", "`rate` times `life`"),
        ("effects.model({ light = { radius = -1 } }, vector.zero)", "`light`: `radius` must be from 0.01 to 1000"),
    ];
    let calls = cases.map(|(call, _)| format!("print((select(2, pcall(function() {call} end)):gsub('\\n', ' ')))\n"));
    let run = at_start(&(calls.concat() + "print(weather.clouds)")).play("m", 1);
    cases.iter().zip(run.lines()).for_each(|((_, expected), said)| assert_has(said, expected));
    assert_eq!(run.lines()[cases.len()..], ["0"]);
}

#[test]
fn a_client_cannot_change_the_weather_nor_top_level_code_use_it() {
    let client = Sandbox::new(&[("m/client.lua", "weather.rain = 1")]);
    client.run("m --headless --ticks 1").exits(1).says("`weather.rain` cannot be changed");
    for source in ["print(weather.rain)", "weather.set({})", "effects.flash(vector.zero)"] {
        Sandbox::script(source).run("m --headless --ticks 1").exits(1).says("cannot be used while scripts load");
    }
}

#[test]
fn a_flood_of_effects_is_told_of_once() {
    let flood = "timer.every(0, function() for _ = 1, 100 do effects.flash(vector.zero, { duration = 99 }) end end)";
    assert_eq!(Sandbox::script(flood).play("m", 20).stderr.matches("more than 256 flashes").count(), 1);
}
