//! Fixed ticks under a free frame rate. The clock is given made-up frames, so that no test depends on real time.

use std::time::Duration;

use crate::support::Sandbox;

#[path = "../../host/app/src/clock.rs"]
mod clock;

use clock::{Clock, least_frame_time};

/// Returns how many ticks the frames bring.
fn frames(clock: &mut Clock, count: usize, seconds: f64, speed: f64) -> usize {
    let frame = |_| {
        clock.begin_frame(Duration::from_secs_f64(seconds), speed);
        std::iter::from_fn(|| clock.take_tick().then_some(())).count()
    };
    (0..count).map(frame).sum()
}

#[test]
fn a_second_has_sixty_ticks_at_any_frame_rate() {
    for fps in [5, 30, 59, 144, 1000] {
        let mut clock = Clock::default();
        let ticks = frames(&mut clock, fps * 10, 1.0 / fps as f64, 1.0);
        assert!((599..=600).contains(&ticks), "{ticks} ticks at {fps} fps");
        assert_eq!((clock.frames, clock.fps().round()), (fps as u64 * 10, fps as f64));
    }
}

#[test]
fn the_frame_rate_has_a_limit_and_a_lower_one_without_the_focus() {
    let limits =
        [(100.0, 20.0, true), (100.0, 20.0, false), (10.0, 20.0, false), (0.0, 20.0, true), (1e-9, 0.0, false)];
    let times = limits.map(|(max, unfocused, is_focused)| least_frame_time(max, unfocused, is_focused).as_millis());
    assert_eq!(times, [10, 50, 100, 0, 1000]);
}

#[test]
fn frames_between_ticks_blend_from_one_to_the_next() {
    let mut clock = Clock::default();
    let seen = [(); 4].map(|()| (frames(&mut clock, 1, 0.005, 1.0), (clock.blend() * 10.0).round()));
    assert_eq!(seen, [(0, 3.0), (0, 6.0), (0, 9.0), (1, 2.0)]);
}

#[test]
fn a_stall_is_made_up_for_only_in_part() {
    let mut clock = Clock::default();
    assert_eq!(frames(&mut clock, 1, 3600.0, 1.0), 15);
    assert_eq!((clock.real_dt, clock.game_dt), (3600.0, 0.25));
    (0..100).for_each(|_| clock.begin_frame(Duration::from_secs(1), 1.0));
    assert_eq!(frames(&mut clock, 1, 0.0, 1.0), 15);
    clock.begin_frame(Duration::from_secs(1), 1.0);
    clock.forgive();
    assert!(!clock.take_tick());
}

#[test]
fn the_time_scale_changes_game_time_and_not_real_time() {
    let mut clock = Clock::default();
    assert_eq!([0.5, 4.0].map(|speed| frames(&mut clock, 8, 0.125, speed)), [30, 240]);
    assert_eq!((clock.real_dt, clock.game_dt), (0.125, 0.5));
}

#[test]
fn a_paused_clock_gives_only_the_steps_asked_for() {
    let mut clock = Clock::default();
    assert_eq!((frames(&mut clock, 10, 0.1, 0.0), clock.is_stalled(), clock.blend()), (0, true, 1.0));
    clock.step(2);
    assert_eq!((clock.is_stalled(), frames(&mut clock, 10, 0.1, 0.0)), (false, 2));
}

#[test]
fn a_paused_game_answers_the_console_and_moves_by_steps() {
    let sandbox = Sandbox::script("timer.every(1, function() print('second') end)");
    let mut live = sandbox.spawn("m --headless --exec pause");
    live.send("wait 5; lua print('at', game.tick); step 3; lua print('at', game.tick); step; status");
    assert_eq!([live.prints("at\t"), live.prints("at\t")], ["0", "3"]);
    live.says("tick 4, 0 entities");
    live.send("time_scale 100; pause; wait 596; quit");
    assert_eq!(live.finish().exits(0).stdout.matches("second").count(), 10);
}

#[test]
fn a_headless_client_has_a_frame_after_each_tick_and_is_heard_in_the_next() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "net.on('saw', function(_, tick) print(game.tick .. ' hears ' .. tick) end)"),
        ("m/client.lua", "events.on('frame', function() net.send('saw', game.tick) end)"),
    ]);
    assert_eq!(sandbox.play("m", 3).lines(), ["2 hears 1", "3 hears 2"]);
}

#[test]
fn frames_that_end_when_the_next_tick_is_due_have_one_tick_each() {
    let mut clock = Clock::default();
    for late in [0.0001, 0.009, 0.0001, 0.004, 0.0001].repeat(50) {
        let seconds = clock.until_tick(1.0).as_secs_f64() + late;
        assert_eq!(frames(&mut clock, 1, seconds, 1.0), 1);
    }
}
