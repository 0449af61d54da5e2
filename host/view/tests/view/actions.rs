//! From devices to actions.

use glam::Vec2;
use tidelock_sim::ActionValue::{Axis, Axis2, Button};
use tidelock_sim::{ActionDef, ActionKind, ActionValue, Input, PlayerId};
use tidelock_view::{Actions, DeviceFrame, Key};

fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(str::to_owned).collect()
}

fn frame(held: &str, pressed: &str) -> DeviceFrame {
    let keys = |list| names(list).iter().map(|name| Key::from_name(name).unwrap()).collect();
    DeviceFrame { held: keys(held), pressed: keys(pressed), ..DeviceFrame::default() }
}

fn jump() -> ActionKind {
    ActionKind::Button { keys: names("space mouse_left") }
}

fn stick(mouse: bool) -> ActionKind {
    ActionKind::Axis2 { left: names("a"), right: names("d"), down: names("s"), up: names("w"), mouse }
}

/// What one tick sends for an action of this kind.
fn tick(actions: &mut Actions, kind: ActionKind) -> Option<ActionValue> {
    let mut inputs = Vec::new();
    actions.drain(&[ActionDef { name: "act".into(), kind }], PlayerId(1), &mut inputs);
    match &inputs[..] {
        [] => None,
        [Input::Action { player: PlayerId(1), name, value }] if name == "act" => Some(*value),
        other => panic!("unexpected {other:?}"),
    }
}

#[test]
fn a_tap_shorter_than_a_tick_lasts_one_tick() {
    let mut actions = Actions::default();
    actions.feed(&frame("", "mouse_left"));
    actions.feed(&frame("", ""));
    assert_eq!([(); 3].map(|()| tick(&mut actions, jump())), [Some(Button(true)), Some(Button(false)), None]);
}

#[test]
fn a_held_key_is_sent_once_and_again_on_request() {
    let mut actions = Actions::default();
    actions.feed(&frame("space", "space"));
    assert_eq!([(); 2].map(|()| tick(&mut actions, jump())), [Some(Button(true)), None]);
    actions.resend();
    assert_eq!(tick(&mut actions, jump()), Some(Button(true)));
    actions.release_all();
    assert_eq!(tick(&mut actions, jump()), Some(Button(false)));
}

#[test]
fn opposite_keys_cancel() {
    let (mut actions, axis) = (Actions::default(), ActionKind::Axis { negative: names("q"), positive: names("e") });
    actions.feed(&frame("q", ""));
    assert_eq!(tick(&mut actions, axis.clone()), Some(Axis(-1.0)));
    actions.feed(&frame("q e", ""));
    assert_eq!(tick(&mut actions, axis), Some(Axis(0.0)));
}

#[test]
fn a_diagonal_is_no_faster() {
    let mut actions = Actions::default();
    actions.feed(&frame("w d", ""));
    assert_eq!(tick(&mut actions, stick(false)), Some(Axis2(Vec2::ONE.normalize())));
}

#[test]
fn mouse_motion_adds_up_and_is_spent_by_one_tick() {
    let mut actions = Actions::default();
    for mouse_delta in [Vec2::new(3.0, 1.0), Vec2::NAN, Vec2::new(4.0, 1.0)] {
        actions.feed(&DeviceFrame { mouse_delta, ..DeviceFrame::default() });
    }
    assert_eq!(tick(&mut actions, stick(true)), Some(Axis2(Vec2::new(7.0, -2.0))));
    assert_eq!(tick(&mut actions, stick(true)), Some(Axis2(Vec2::ZERO)));
}

#[test]
fn every_key_is_found_by_its_name() {
    assert!(Key::names().all(|name| Key::from_name(name).map(Key::name) == Some(name)));
    assert_eq!(Key::from_name("any"), None);
}

#[test]
fn taps_in_two_ticks_running_are_two_presses() {
    let (mut actions, mut inputs) = (Actions::default(), Vec::new());
    for _ in 0..2 {
        actions.feed(&frame("", "space"));
        actions.drain(&[ActionDef { name: "jump".into(), kind: jump() }], PlayerId(1), &mut inputs);
    }
    let values = inputs.iter().map(|input| if let Input::Action { value, .. } = input { Some(*value) } else { None });
    assert_eq!(values.collect::<Vec<_>>(), [true, false, true].map(|held| Some(Button(held))));
}
