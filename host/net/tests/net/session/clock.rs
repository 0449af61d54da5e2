//! The tick that a client shows, and the speed that a server reports, in simulated time.

use std::time::{Duration, Instant};

use tidelock_net::session::{Playhead, Tempo};

use super::rig::Dice;

/// The newest tick and the one shown, at each tick of a client.
fn follow(ticks: u64, mut newest_at: impl FnMut(u64) -> u64) -> Vec<(u64, u64)> {
    let (mut playhead, mut newest) = (Playhead::default(), 0);
    let step = |tick| {
        newest = newest.max(newest_at(tick));
        (newest, playhead.advance(newest, false))
    };
    (1000..1000 + ticks).map(step).collect()
}

fn hitches(course: &[(u64, u64)]) -> usize {
    course.windows(2).filter(|pair| pair[1].1 != pair[0].1 + 1).count()
}

fn is_close_behind(course: &[(u64, u64)]) -> bool {
    course.iter().all(|(newest, shown)| (shown + 2..=shown + 3).contains(newest))
}

#[test]
fn on_a_steady_link_each_tick_is_shown_once() {
    let course = follow(1000, |tick| tick);
    assert!(hitches(&course) == 0 && is_close_behind(&course));
}

#[test]
fn the_delay_grows_with_jitter_and_shrinks_without() {
    let mut dice = Dice(3);
    let bursts = |tick: u64| if tick < 3000 { tick - tick % 8 - (dice.roll() * 2.0) as u64 } else { tick };
    let course = follow(2600, bursts);
    let (rough, calm) = (&course[200..2000], &course[2400..]);
    assert!(rough.iter().all(|(newest, shown)| shown <= newest));
    assert!(hitches(rough) < 6, "{}", hitches(rough));
    assert!(is_close_behind(calm), "{calm:?}");
}

#[test]
fn a_stalled_server_is_waited_for_and_followed_closely_again() {
    // It stands for five seconds, and makes up for a quarter of one.
    let course = follow(900, |tick| if tick < 1500 { tick.min(1200) } else { tick - 285 });
    assert!(course.windows(2).all(|pair| pair[0].1 <= pair[1].1 && pair[1].1 <= pair[1].0 + 2));
    assert!(is_close_behind(&course[600..]), "{:?}", &course[500..620]);
}

#[test]
fn a_stalled_client_catches_up() {
    for missed in [20, 600] {
        let course = follow(400, |tick| if tick < 1200 { tick } else { tick + missed });
        assert!(is_close_behind(&course[240..]), "{missed}");
    }
}

#[test]
fn a_pause_shows_the_last_tick_and_no_later_one() {
    let mut playhead = Playhead::default();
    (100..200).for_each(|tick| _ = playhead.advance(tick, false));
    let shown: Vec<_> = (0..5).map(|_| playhead.advance(199, true)).collect();
    assert_eq!(shown, [197, 198, 199, 199, 199]);
}

#[test]
fn a_server_reports_lasting_slowness_but_not_one_stall() {
    let (mut tempo, mut now) = (Tempo::default(), Instant::now());
    let mut run = |tempo: &mut Tempo, ticks, micros| {
        for _ in 0..ticks {
            now += Duration::from_micros(micros);
            tempo.tick(now);
        }
        tempo.speed()
    };
    assert_eq!(run(&mut tempo, 100, 16_700), 1.0);
    run(&mut tempo, 1, 3_000_000);
    assert!((0..100).all(|_| run(&mut tempo, 1, 16_700) == 1.0));
    assert!((run(&mut tempo, 100, 33_333) - 0.5).abs() < 0.001);
    tempo.set(0.25);
    assert_eq!(run(&mut tempo, 100, 66_700), 0.25);
}
