//! A client's frames on their way into ticks, in simulated time.

use glam::Vec2;
use proptest::prelude::*;
use tidelock_net::session::wire::{ActionId, Run, Step, decode, encode};
use tidelock_net::session::{InputQueue, Recorder, nudge};
use tidelock_net::transport::MOST_STATE_BYTES;
use tidelock_sim::{ActionValue, Input, PlayerId};

use super::rig::{Avatar, DOWN, Dice, UP, look, scheme};
use crate::seeded;

/// Both ends of the input, with nothing between them.
struct Ends {
    recorder: Recorder,
    queue: InputQueue,
    avatar: Avatar,
    tick: u64,
}

impl Ends {
    fn new() -> Self {
        let mut queue = InputQueue::default();
        queue.set_scheme(&scheme());
        Self { recorder: Recorder::default(), queue, avatar: Avatar::default(), tick: 0 }
    }

    /// Once frames are flowing.
    fn flowing() -> Self {
        let mut ends = Self::new();
        (0..10).for_each(|_| drop(ends.round()));
        ends
    }

    fn deliver(&mut self) {
        assert!(self.queue.hear(&self.recorder.run(self.queue.received())));
    }

    fn play(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.queue.play(PlayerId(2), self.tick, &mut inputs);
        self.avatar.play(&inputs);
        self.tick += 1;
        inputs
    }

    fn round(&mut self) -> Vec<Input> {
        self.recorder.end_frame(self.tick.saturating_sub(3));
        self.deliver();
        self.play()
    }

    /// Lets go of everything, and plays what is left.
    fn finish(&mut self) {
        self.recorder.set("walk", UP);
        self.recorder.set("look", look(0.0));
        (0..60).for_each(|_| drop(self.round()));
    }
}

/// What became of a minute of play over a simulated link.
#[derive(Debug, Default)]
struct Outcome {
    /// After the first ten seconds: the ticks that did not play exactly the next frame, and the most frames waiting.
    irregular: u32,
    deepest: u64,
    turned: f32,
    frames: u64,
}

/// The client's clock runs `drift` times as fast as it should. Times are in ticks, each way.
fn minute(drift: f64, delay: f64, jitter: f64, loss: f64) -> Outcome {
    let (mut ends, mut dice, mut outcome) = (Ends::new(), Dice(7), Outcome::default());
    let (mut up, mut down) = (Vec::<(f64, Run)>::new(), Vec::<(f64, (u64, u64, f32))>::new());
    let (mut owed, mut heard) = (0.3, (0, 0, 0.0));
    for tick in 0..3660 {
        let now = f64::from(tick);
        let mut arrival = || (dice.roll() >= loss).then(|| now + delay + jitter * dice.roll());
        for (_, pulse) in down.extract_if(.., |(at, _)| *at <= now) {
            heard = if pulse.0 > heard.0 { pulse } else { heard };
        }
        owed += drift * nudge(heard.2);
        while owed >= 1.0 {
            owed -= 1.0;
            outcome.frames += u64::from(tick < 3600);
            ends.recorder.set("look", look(if tick < 3600 { 1.0 } else { 0.0 }));
            ends.recorder.end_frame(0);
            up.extend(arrival().map(|at| (at, ends.recorder.run(heard.1))));
        }
        up.extract_if(.., |(at, _)| *at <= now).for_each(|(_, run)| assert!(ends.queue.hear(&run)));
        let before = ends.queue.played();
        ends.play();
        down.extend(arrival().map(|at| (at, (ends.tick, ends.queue.received(), ends.queue.surplus()))));
        if tick > 600 {
            outcome.irregular += u32::from(ends.queue.played() != before + 1 || ends.queue.is_guessing());
            outcome.deepest = outcome.deepest.max(ends.queue.received() - ends.queue.played());
        }
    }
    Outcome { turned: ends.avatar.turned, ..outcome }
}

#[test]
fn on_a_clean_link_each_frame_has_its_own_tick_though_the_clocks_drift() {
    for (drift, delay) in [(1.0, 0.0), (0.995, 1.0), (1.005, 4.5), (1.0, 15.0)] {
        let outcome = minute(drift, delay, 0.0, 0.0);
        assert_eq!((outcome.irregular, outcome.turned), (0, outcome.frames as f32), "{drift} {delay}");
        assert!(outcome.deepest <= 3, "{drift} {delay}: {outcome:?}");
    }
}

#[test]
fn the_buffer_grows_with_jitter_and_loss_and_no_motion_is_lost() {
    let outcome = minute(1.0, 4.0, 3.0, 0.05);
    assert_eq!(outcome.turned, outcome.frames as f32);
    assert!(outcome.irregular < 15 && (4..10).contains(&outcome.deepest), "{outcome:?}");
}

#[test]
fn a_faster_clock_walks_no_further() {
    let mut ends = Ends::flowing();
    ends.recorder.set("walk", DOWN);
    for _ in 0..300 {
        (0..3).for_each(|_| ends.recorder.end_frame(0));
        ends.round();
        assert!(ends.queue.received() - ends.queue.played() <= 32);
    }
    assert!((290..=300).contains(&ends.avatar.walked), "{:?}", ends.avatar);
}

#[test]
fn presses_within_one_tick_count() {
    let mut ends = Ends::flowing();
    let ticks: [&[ActionValue]; 4] = [&[DOWN, UP], &[DOWN], &[UP, DOWN], &[UP]];
    for values in ticks {
        values.iter().for_each(|value| ends.recorder.set("walk", *value));
        ends.round();
    }
    ends.finish();
    assert_eq!((ends.avatar.presses, ends.avatar.walked), (3, 2));
}

#[test]
fn late_frames_that_were_guessed_right_cost_no_step_and_no_motion() {
    let mut ends = Ends::flowing();
    ends.recorder.set("walk", DOWN);
    ends.recorder.set("look", look(2.0));
    for tick in 0..40 {
        ends.recorder.end_frame(0);
        if !(20..28).contains(&tick) {
            ends.deliver();
        }
        ends.play();
        assert_eq!(ends.queue.is_guessing(), (22..28).contains(&tick), "{tick}");
    }
    ends.finish();
    assert_eq!((ends.avatar.walked, ends.avatar.turned, ends.avatar.presses), (40, 80.0, 1));
}

#[test]
fn late_frames_that_start_a_walk_are_all_played() {
    let mut ends = Ends::flowing();
    ends.recorder.set("walk", DOWN);
    for _ in 0..8 {
        ends.recorder.end_frame(0);
        ends.play();
    }
    ends.finish();
    assert_eq!(ends.avatar.walked, 8);
}

#[test]
fn a_silent_client_comes_to_rest_and_goes_on_when_it_is_back() {
    let mut ends = Ends::flowing();
    ends.recorder.set("walk", DOWN);
    ends.recorder.set("look", look(1.0));
    (0..10).for_each(|_| drop(ends.round()));
    (0..300).for_each(|_| drop(ends.play()));
    assert_eq!((ends.avatar.walked, ends.avatar.turned), (25, 10.0));
    assert!(!ends.queue.is_guessing());
    (0..30).for_each(|_| drop(ends.round()));
    ends.finish();
    assert_eq!(ends.avatar.turned, 40.0);
    assert_eq!(ends.avatar.walked, 55);
}

#[test]
fn a_stalled_server_drops_the_backlog_but_keeps_its_presses_and_motion() {
    let mut ends = Ends::flowing();
    ends.recorder.set("look", look(1.0));
    for frame in 0..200 {
        ends.recorder.set("walk", if frame == 5 { DOWN } else { UP });
        ends.recorder.end_frame(0);
        ends.deliver();
    }
    assert!(ends.queue.received() - ends.queue.played() <= 32);
    ends.finish();
    assert_eq!((ends.avatar.presses, ends.avatar.turned), (1, 200.0));
}

#[test]
fn only_changes_are_told_until_a_retelling() {
    let mut ends = Ends::flowing();
    assert_eq!(ends.round(), []);
    ends.queue.retell();
    let (player, inputs) = (PlayerId(2), ends.round());
    assert!(inputs.contains(&Input::Lag { player, ticks: 6 }), "{inputs:?}");
    assert!(inputs.contains(&Input::Action { player, name: "walk".into(), value: UP }));
    assert_eq!(inputs.len(), 3);
}

#[test]
fn unknown_actions_and_values_of_the_wrong_kind_are_ignored() {
    let mut ends = Ends::flowing();
    ends.recorder.set("fly", DOWN);
    ends.recorder.set("walk", ActionValue::Axis(9.0));
    assert!((0..9).all(|_| ends.round().is_empty()));
}

#[test]
fn frames_that_no_client_would_send_are_refused() {
    let step = |value| Step { shown: 0, changes: vec![(ActionId::of("look"), value)] };
    let mut queue = Ends::new().queue;
    assert!(!queue.hear(&Run { first: 1, before: vec![], steps: vec![step(ActionValue::Axis2(Vec2::NAN))] }));
    assert!(!queue.hear(&Run { first: u64::MAX, before: vec![], steps: vec![step(look(1.0)); 2] }));
    assert!(!queue.hear(&Run { first: 1, before: vec![], steps: vec![Step::default(); 500] }));
    assert_eq!(queue.received(), 0);
}

#[test]
fn a_run_fits_in_a_packet_however_many_actions_change() {
    let mut recorder = Recorder::default();
    for frame in 1..50 {
        (0..200).for_each(|action| recorder.set(&format!("action {action}"), look(frame as f32)));
        recorder.end_frame(1 << 50);
        let run = recorder.run(0);
        assert_eq!(run.first + run.steps.len() as u64, frame + 1);
        assert!(encode(&run).len() + 100 < MOST_STATE_BYTES);
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_mutated_run_gives_only_finite_input_for_the_seat(edits in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut ends = Ends::flowing();
        for frame in 0..6 {
            ends.recorder.set("look", look(3e38 - 1e37 * frame as f32));
            ends.recorder.end_frame(9);
        }
        let mut bytes = encode(&ends.recorder.run(ends.queue.received()));
        let length = bytes.len();
        edits.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        (0..8).for_each(|_| drop(ends.play()));
        decode(&bytes).iter().for_each(|run| _ = ends.queue.hear(run));
        for input in (0..12).flat_map(|_| ends.play()) {
            match input {
                Input::Action { player: PlayerId(2), value: ActionValue::Axis2(value), .. } => prop_assert!(value.is_finite()),
                Input::Action { player: PlayerId(2), .. } | Input::Lag { player: PlayerId(2), .. } => {}
                other => prop_assert!(false, "{other:?}"),
            }
        }
    }
}
