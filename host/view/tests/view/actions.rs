//! From devices to actions.

use glam::Vec2;
use tidelock_sim::ActionPart::{Down, Keys, Left, Negative, Positive, Right, Up};
use tidelock_sim::ActionValue::{Axis, Axis2, Button};
use tidelock_sim::{
    ActionDef, ActionKind, ActionPart, ActionTrigger, ActionValue, ContextDef, ControlScheme, Input, PlayerId,
};
use tidelock_view::{Actions, Bindings, Chord, Conditions, DeviceFrame, Key, Pad, PadAxis, Reading};

fn keys(list: &str) -> Vec<Key> {
    list.split_whitespace().map(|name| Key::from_name(name).unwrap()).collect()
}

fn frame(held: &str, pressed: &str) -> DeviceFrame {
    DeviceFrame { held: keys(held), pressed: keys(pressed), ..DeviceFrame::default() }
}

fn action(name: &str, kind: ActionKind, parts: &[(ActionPart, &str)]) -> ActionDef {
    let keys = parts.iter().map(|(part, list)| (*part, list.split(' ').map(str::to_owned).collect())).collect();
    ActionDef { name: name.into(), kind, keys, scale: Vec2::ONE, ..ActionDef::default() }
}

fn button(name: &str, keys: &str) -> ActionDef {
    action(name, ActionKind::Button, &[(Keys, keys)])
}

fn walk() -> ActionDef {
    let parts = [(Left, "a left_stick_left"), (Right, "d left_stick_right"), (Down, "s"), (Up, "w left_stick_up")];
    action("walk", ActionKind::Axis2, &parts)
}

/// Actions with one context, `car`.
struct Rig {
    actions: Actions,
    scheme: ControlScheme,
    is_in_car: bool,
}

impl Rig {
    fn new(defs: impl Into<Vec<ActionDef>>) -> Self {
        let car = ContextDef { name: "car".into(), priority: 1, ..ContextDef::default() };
        let (mut actions, scheme) = (Actions::default(), ControlScheme { actions: defs.into(), contexts: vec![car] });
        actions.bind(&scheme, &Bindings::default());
        Self { actions, scheme, is_in_car: false }
    }

    /// Takes in a frame of half a second, and gives the first action's reading.
    fn listen(&mut self, frame: DeviceFrame) -> Reading {
        let priority = |action: &ActionDef| self.scheme.priority(action, |_| self.is_in_car);
        let conditions = Conditions { priority: &priority, dt: 0.5, sensitivity: Vec2::ONE };
        self.actions.listen(&frame, conditions)[&self.scheme.actions[0].name]
    }

    fn tick(&mut self) -> Vec<(&str, ActionValue)> {
        let mut inputs = Vec::new();
        self.actions.drain(PlayerId(1), &mut inputs);
        let sent = inputs.into_iter().map(|input| match input {
            Input::Action { name, value, .. } => (self.scheme.action(&name).unwrap().name.as_str(), value),
            other => panic!("unexpected {other:?}"),
        });
        sent.collect()
    }

    fn after(&mut self, held: &str, pressed: &str) -> Vec<(&str, ActionValue)> {
        self.listen(frame(held, pressed));
        self.tick()
    }
}

#[test]
fn a_tap_shorter_than_a_tick_lasts_one_tick() {
    let mut rig = Rig::new([button("jump", "space mouse_left"), walk()]);
    rig.listen(frame("", "mouse_left w"));
    assert_eq!(rig.after("", ""), [("jump", Button(true)), ("walk", Axis2(Vec2::Y))]);
    assert_eq!(rig.tick(), [("jump", Button(false)), ("walk", Axis2(Vec2::ZERO))]);
    assert_eq!(rig.tick(), []);
}

#[test]
fn a_held_key_is_sent_once_and_again_on_request() {
    let mut rig = Rig::new([button("jump", "space")]);
    assert_eq!(rig.after("space", "space"), [("jump", Button(true))]);
    assert_eq!(rig.after("space", ""), []);
    rig.actions.resend();
    assert_eq!(rig.tick(), [("jump", Button(true))]);
    assert_eq!(rig.after("", ""), [("jump", Button(false))]);
}

#[test]
fn taps_in_two_ticks_running_are_two_presses() {
    let mut rig = Rig::new([button("jump", "space")]);
    assert_eq!(rig.after("", "space"), [("jump", Button(true))]);
    assert_eq!(rig.after("", "space"), [("jump", Button(false)), ("jump", Button(true))]);
}

#[test]
fn opposite_keys_cancel_and_a_diagonal_is_no_faster() {
    let mut rig = Rig::new([walk()]);
    assert_eq!(rig.after("w d", ""), [("walk", Axis2(Vec2::ONE.normalize()))]);
    assert_eq!(rig.after("w d a", ""), [("walk", Axis2(Vec2::Y))]);
}

#[test]
fn motion_of_mouse_and_keys_adds_up_and_is_spent_by_one_tick() {
    let mut rig = Rig::new([ActionDef { mouse: Some(100.0), scale: Vec2::new(2.0, -1.0), ..walk() }]);
    for mouse_delta in [Vec2::new(3.0, 1.0), Vec2::NAN] {
        rig.listen(DeviceFrame { mouse_delta, ..DeviceFrame::default() });
    }
    let reading = rig.listen(frame("d", ""));
    assert_eq!((reading.value, reading.unsent), (Axis2(Vec2::new(100.0, 0.0)), Vec2::new(106.0, 1.0)));
    assert_eq!(rig.tick(), [("walk", Axis2(Vec2::new(106.0, 1.0)))]);
    assert_eq!(rig.tick(), [("walk", Axis2(Vec2::ZERO))]);
}

#[test]
fn the_wheel_counts_notches_on_an_axis_and_presses_a_button() {
    let zoom = action("zoom", ActionKind::Axis, &[(Negative, "wheel_down"), (Positive, "wheel_up")]);
    let (mut rig, mut devices) = (Rig::new([zoom, button("next", "wheel_down")]), DeviceFrame::default());
    [Vec2::NEG_Y; 3].into_iter().for_each(|turn| devices.turn_wheel(turn));
    rig.listen(devices);
    assert_eq!(rig.tick(), [("zoom", Axis(-3.0)), ("next", Button(true))]);
    assert_eq!(rig.tick(), [("zoom", Axis(0.0)), ("next", Button(false))]);
}

#[test]
fn the_longest_chord_takes_the_key_until_it_comes_up() {
    let mut rig = Rig::new([walk(), button("save", "ctrl+s"), button("save_as", "shift+ctrl+s")]);
    assert_eq!(rig.after("right_ctrl s", "right_ctrl s"), [("save", Button(true))]);
    assert_eq!(rig.after("s", ""), []);
    assert_eq!(rig.after("", ""), [("save", Button(false))]);
    assert_eq!(rig.after("", "left_ctrl left_shift s"), [("save_as", Button(true))]);
    assert_eq!(rig.after("s", "s"), [("walk", Axis2(Vec2::NEG_Y)), ("save_as", Button(false))]);
    assert_eq!(rig.after("s left_ctrl", "left_ctrl"), []);
}

#[test]
fn a_higher_context_takes_a_key_but_its_buttons_wait_for_a_new_press() {
    let in_car = |def| ActionDef { contexts: vec!["car".into()], ..def };
    let gas = action("gas", ActionKind::Axis, &[(Positive, "w")]);
    let mut rig = Rig::new([button("enter", "e"), walk(), in_car(button("leave", "e")), in_car(gas)]);
    assert_eq!(rig.after("e w", "e w"), [("enter", Button(true)), ("walk", Axis2(Vec2::Y))]);
    rig.is_in_car = true;
    assert_eq!(rig.after("e w", ""), [("enter", Button(false)), ("walk", Axis2(Vec2::ZERO)), ("gas", Axis(1.0))]);
    assert_eq!(rig.after("e w", "e"), [("leave", Button(true))]);
}

#[test]
fn bindings_replace_keys_and_store_only_what_differs() {
    let (mut rig, mut bindings) = (Rig::new([walk()]), Bindings::default());
    bindings.set(&walk(), Up, &[Chord::parse("I").unwrap()]);
    rig.actions.bind(&rig.scheme, &bindings);
    assert_eq!(rig.after("w", "w"), []);
    assert_eq!(rig.after("i", "i"), [("walk", Axis2(Vec2::Y))]);
    bindings.reset(&walk(), Up);
    assert_eq!(bindings, Bindings::default());
}

#[test]
fn a_key_conflicts_within_a_context_unless_one_taps_and_one_holds() {
    let timed = |name, trigger| ActionDef { trigger, ..button(name, "r") };
    let rig = Rig::new([
        timed("reload", ActionTrigger::Tap(10.0)),
        timed("unload", ActionTrigger::Hold { delay: 30.0, interval: None }),
        ActionDef { contexts: vec!["car".into()], ..button("radio", "r") },
        button("restart", "ctrl+r"),
        button("roll", "r"),
    ]);
    let rivals = Bindings::default().rivals(&rig.scheme, &rig.scheme.actions[0], Keys, &Chord::parse("r").unwrap());
    assert_eq!(Vec::from_iter(rivals.iter().map(|(action, _)| action.name.as_str())), ["roll"]);
}

#[test]
fn every_key_is_found_by_its_name() {
    assert!(Key::names().all(|name| Key::from_name(name).map(Key::name) == Some(name)));
    assert_eq!(Chord::parse("ctrl+any"), Err("any".into()));
    assert_eq!(Chord::parse("Shift + page_up").unwrap().label(), "Shift+Page Up");
}

#[test]
fn merged_frames_keep_a_click_where_it_was() {
    let mut devices = DeviceFrame { pointer: Some(Vec2::ONE), ..frame("mouse_left", "mouse_left") };
    devices.merge(DeviceFrame { pointer: Some(Vec2::ZERO), ..frame("a", "a") });
    assert_eq!(devices, DeviceFrame { pointer: Some(Vec2::ONE), ..frame("a", "mouse_left a") });
}

fn pad(vendor: u16, axes: &[(u16, i32, i32)]) -> Pad {
    Pad::new(vendor, &Vec::from_iter(axes.iter().map(|&(code, min, max)| PadAxis { code, min, max })))
}

fn xbox_pad() -> Pad {
    let stick = |code| (code, -32768, 32767);
    pad(0x045e, &[stick(0), stick(1), (2, 0, 255), stick(3), stick(4), (5, 0, 255), (16, -1, 1), (17, -1, 1)])
}

/// The frame after some events, each a type, a code and a value.
fn report(pad: &mut Pad, events: &[(u16, u16, i32)]) -> DeviceFrame {
    events.iter().for_each(|&(kind, code, value)| pad.event(kind, code, value));
    let mut frame = DeviceFrame::default();
    pad.report(&mut frame);
    frame
}

#[test]
fn a_pad_gives_buttons_hat_and_triggers_as_keys() {
    let mut pad = xbox_pad();
    let first = report(&mut pad, &[(1, 0x130, 1), (0, 0, 0), (1, 0x130, 0), (1, 0x133, 1), (3, 17, -1), (3, 5, 255)]);
    assert_eq!(first.pressed, keys("pad_a pad_x pad_up pad_right_trigger"));
    assert_eq!(first.held, keys("pad_x pad_up pad_right_trigger"));
    let second = report(&mut pad, &[(3, 17, 1), (3, 5, 120), (3, 5, 160), (4, 4, 9), (3, 40, 1)]);
    assert_eq!((second.pressed, second.held), (keys("pad_down"), keys("pad_x pad_right_trigger pad_down")));
}

#[test]
fn pads_of_other_layouts_give_the_same_keys() {
    let mut sony = pad(0x054c, &[(2, 0, 255), (3, 0, 255), (4, 0, 255)]);
    let events = [(1, 0x134, 1), (1, 0x138, 1), (3, 2, 20), (3, 4, 0), (1, 0x222, 1)];
    assert_eq!(report(&mut sony, &events).held, keys("pad_x right_stick_up pad_left"));
    let mut wireless = pad(0x045e, &[(2, 0, 65535), (5, 0, 65535), (9, 0, 1023), (10, 7, 7)]);
    let events = [(3, 2, 65535), (3, 9, i32::MAX), (3, 10, 7)];
    assert_eq!(report(&mut wireless, &events).held, keys("right_stick_right pad_right_trigger"));
}

#[test]
fn a_stick_rests_in_its_dead_zone_and_grows_from_its_edge() {
    let (mut pad, mut rig) = (xbox_pad(), Rig::new([ActionDef { dead_zone: 0.2, ..walk() }]));
    assert_eq!(rig.listen(report(&mut pad, &[(3, 0, 3000), (3, 1, -3000)])).value, Axis2(Vec2::ZERO));
    for (raw, expected) in [(-13107, 0.25), (-32768, 1.0)] {
        let Axis2(value) = rig.listen(report(&mut pad, &[(3, 0, 0), (3, 1, raw)])).value else { panic!() };
        assert!(value.abs_diff_eq(Vec2::new(0.0, expected), 0.001), "{value}");
    }
}
