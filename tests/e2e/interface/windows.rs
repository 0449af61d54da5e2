//! Scripts' windows: what `ui` shows, and what the devices do to it.

use glam::Vec2;
use tidelock_ui::{Gui, show_windows};
use tidelock_view::{Anchor, Answer, DeviceFrame, Key, Picture, ScriptWindow, Widget, WidgetKind};

use super::hud::no_assets;
use super::{GREEN, client, shoot, shot};
use crate::support::assert_has;

#[test]
fn a_window_is_in_a_headless_screenshot_and_widgets_return_what_they_were_given() {
    let sandbox = client(
        "print(ui.window('Shop', { width = 200 }, function()
            ui.progress(1, { color = '#0f0' })
            ui.row(function() print(ui.button('Buy'), ui.checkbox('Wrap', true)) end)
            print(ui.slider('Count', 3, { max = 9 }))
            ui.grid(2, function() print(ui.list({ 'a', 'b' }, 2)) print(ui.field('Name', 'Ann')) end)
        end))",
    );
    let mut game = sandbox.host(&["m"]);
    let shown = shoot(&sandbox, &mut game);
    assert!(shown.pixels.iter().filter(|pixel| **pixel == GREEN).count() > 500);
    assert_eq!(game.prints(), ["false\ttrue\tfalse", "3\tfalse", "2\tfalse", "Ann\tfalse", "true"]);
    assert!(shown == shoot(&sandbox, &mut game));
}

#[test]
fn an_error_midway_keeps_what_came_before_and_spoils_no_later_window() {
    let window = |end| {
        format!(
            "pcall(ui.window, nil, {{ anchor = 'top_left' }}, function() ui.row(function() ui.label('Before') {end} end) end)"
        )
    };
    let later = "ui.window(nil, { anchor = 'bottom_right' }, function() ui.button('After') end) assert(not pcall(ui.label, 'loose'))";
    let whole = shot(&format!("{} {later}", window("")));
    assert!(whole == shot(&format!("{} {later}", window("error('midway') ui.label('Never')"))));
    assert!(whole != shot(later));
}

#[test]
fn mistakes_and_floods_are_errors_that_say_what_to_do() {
    for (body, said) in [
        ("ui.button('Loose')", "inside ui.window"),
        ("ui.window('A', {})", "needs a function"),
        ("ui.window('A', function() ui.button('B', { toltip = 'x' }) end)", "did you mean `tooltip`?"),
        ("ui.window('A', function() ui.slider('B', 0 / 0) end)", "a slider's numbers"),
        ("ui.window('A', function() while true do ui.button('B') end end)", "4,000 widgets"),
        ("ui.window('A', function() while true do ui.label(('x'):rep(4000), { size = 72 }) end end)", "too much text"),
        ("while true do ui.window('A', function() end) end", "32 windows"),
        ("local function deep() ui.row(deep) end ui.window('A', deep)", "nested more than"),
    ] {
        let sandbox = client(body);
        let mut game = sandbox.host(&["m"]);
        shoot(&sandbox, &mut game);
        assert_has(&game.said(), said);
    }
}

#[test]
fn a_huge_window_stays_within_the_picture() {
    let body = "ui.window('Huge', { width = 1e30, height = 1e30, x = 1e30, y = -1e30 }, function()
        ui.image('quarters.png', { width = 1e30 }) ui.space(1e30) ui.list(table.create(10000, 'line'), 1e9)
    end)";
    let [left, top, right, bottom] = shot(body).covered().unwrap();
    assert!(right - left > 280 && bottom - top > 150 && right - left < 320, "{left} {top} {right} {bottom}");
}

/// A window at the top left of a picture with one pixel to a point. Its widgets' ids count from 1.
struct Bench {
    gui: Gui,
    window: ScriptWindow,
}

impl Bench {
    fn new(kinds: Vec<WidgetKind>) -> Self {
        let widget = |(kind, id)| Widget {
            id,
            kind,
            text: "Text".into(),
            tooltip: None,
            is_enabled: true,
            width: Some(200.0),
            color: None,
            size: None,
        };
        let window = ScriptWindow {
            id: 0,
            title: String::new(),
            anchor: Some(Anchor::TopLeft),
            offset: Vec2::ZERO,
            width: 320.0,
            height: None,
            is_closable: false,
            is_passive: false,
            widgets: kinds.into_iter().zip(1..).map(widget).collect(),
        };
        Self { gui: Gui::default(), window }
    }

    /// Gives the window three frames at rest, and then one with taps and text.
    fn answers(&mut self, pointer: Option<[f32; 2]>, taps: &str, text: &str) -> Vec<(u64, Answer)> {
        let (mut answers, assets) = (Vec::new(), no_assets());
        let rest = DeviceFrame { pointer: pointer.map(Vec2::from), ..DeviceFrame::default() };
        let pressed: Vec<_> = taps.split_whitespace().map(|name| Key::from_name(name).unwrap()).collect();
        let busy = DeviceFrame { held: pressed.clone(), pressed, text: text.into(), ..rest.clone() };
        for frame in [&rest, &rest, &rest, &busy, &rest] {
            let windows = std::slice::from_ref(&self.window);
            self.gui.run(frame, &mut Picture::new(420, 720), |ui| show_windows(ui, windows, &assets, &mut answers));
        }
        answers
    }

    fn click(&mut self, x: f32, y: f32) -> Vec<(u64, Answer)> {
        self.answers(Some([x, y]), "mouse_left", "")
    }
}

const BUTTON: WidgetKind = WidgetKind::Button { is_selected: false, image: None };

#[test]
fn a_click_works_each_kind_of_widget() {
    assert_eq!(Bench::new(vec![BUTTON]).click(100.0, 30.0), [(1, Answer::Clicked)]);
    assert_eq!(Bench::new(vec![BUTTON]).click(300.0, 30.0), []);
    assert_eq!(Bench::new(vec![WidgetKind::Checkbox(false)]).click(26.0, 30.0), [(1, Answer::Checked(true))]);
    let slider = WidgetKind::Slider { value: 0.0, range: [0.0, 10.0], step: 5.0 };
    assert_eq!(Bench::new(vec![slider]).click(117.0, 30.0).first(), Some(&(1, Answer::Moved(5.0))));
    let list = WidgetKind::List { items: vec!["line".into(); 9], selected: None, height: 200.0 };
    assert_eq!(Bench::new(vec![list]).click(100.0, 90.0), [(1, Answer::Chosen(2))]);
}

#[test]
fn a_disabled_button_and_a_passive_window_take_no_click() {
    let mut bench = Bench::new(vec![BUTTON]);
    bench.window.widgets[0].is_enabled = false;
    assert_eq!(bench.click(100.0, 30.0), []);
    assert!(bench.gui.covers(Some(Vec2::splat(30.0))) && !bench.gui.covers(Some(Vec2::splat(400.0))));
    let mut bench = Bench::new(vec![BUTTON]);
    bench.window.is_passive = true;
    assert_eq!(bench.click(100.0, 30.0), []);
    assert!(!bench.gui.covers(Some(Vec2::splat(30.0))));
}

#[test]
fn a_field_takes_keys_and_text_in_their_order() {
    let mut bench = Bench::new(vec![WidgetKind::Field { value: "ab".into(), limit: 9, takes_focus: true }]);
    assert_eq!(bench.answers(None, "x backspace y", "xé"), [(1, Answer::Typed("abé".into(), false))]);
    assert!(bench.gui.wants_keyboard());
    assert_eq!(bench.answers(None, "enter", ""), [(1, Answer::Typed("ab".into(), true))]);
    assert!(!bench.gui.wants_keyboard());
}

#[test]
fn a_pad_moves_the_focus_and_presses() {
    let mut bench = Bench::new(vec![BUTTON, BUTTON, BUTTON]);
    (0..2).for_each(|_| assert_eq!(bench.answers(None, "pad_down", ""), []));
    assert_eq!(bench.answers(None, "pad_a", ""), [(2, Answer::Clicked)]);
}
