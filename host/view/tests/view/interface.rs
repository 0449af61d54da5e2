//! The HUD and the host's panels.

use glam::{Vec2, Vec3};
use tidelock_view::{Anchor, ConsoleView, HudKind, Notice, Picture, Renderer};

use crate::stage::{GREEN, RED, Stage, changed, rgb, text};

/// 20 by 10 pixels in a picture 180 high.
const PATCH: HudKind = HudKind::Rect { size: Vec2::new(80.0, 40.0), color: RED, rounding: 0.0 };

fn covered(stage: &Stage) -> Option<[usize; 4]> {
    changed(&stage.draw(), &Stage::new().draw())
}

#[test]
fn an_item_aligns_to_its_anchor() {
    use Anchor::*;
    let anchors = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight];
    for (index, anchor) in anchors.into_iter().enumerate() {
        let mut stage = Stage::new();
        stage.hud(anchor, Vec2::ZERO, PATCH);
        let (left, top) = (index % 3 * 150, index / 3 * 85);
        assert_eq!(covered(&stage), Some([left, top, left + 20, top + 10]), "{anchor:?}");
    }
}

#[test]
fn an_item_follows_a_point_of_the_world_unless_it_is_behind() {
    let at = |point| {
        let mut stage = Stage::new();
        stage.hud(Anchor::World(point), Vec2::new(40.0, -80.0), PATCH);
        covered(&stage)
    };
    assert_eq!(at(Vec3::ZERO), Some([160, 65, 180, 75]));
    assert_eq!(at(Vec3::new(2.0, 1.0, 0.0)), Some([193, 49, 213, 59]));
    assert_eq!(at(Vec3::Z * 20.0), None);
}

#[test]
fn a_bar_fills_from_the_left() {
    let mut stage = Stage::new();
    let bar = HudKind::Bar { size: Vec2::new(400.0, 40.0), fraction: 0.25, color: RED, background: GREEN };
    stage.hud(Anchor::TopLeft, Vec2::ZERO, bar);
    let picture = stage.draw();
    assert_eq!((rgb(&picture, 23, 5), rgb(&picture, 27, 5)), ([255, 0, 0], [0, 255, 0]));
}

#[test]
fn text_stays_sharp_over_a_reduced_world() {
    let mut stage = Stage::new();
    stage.hud(Anchor::Center, Vec2::ZERO, HudKind::Rect { size: Vec2::splat(2000.0), color: RED, rounding: 0.0 });
    let blank = stage.draw();
    stage.hud(Anchor::Center, Vec2::ZERO, text("Sharp", 80.0));
    let mut renderer = Renderer::new();
    renderer.render_scale = 0.25;
    assert_eq!(changed(&stage.draw_with(&mut renderer, (320, 180)), &stage.draw()), None);
    let [left, _, right, _] = changed(&stage.draw(), &blank).unwrap();
    assert!(right - left > 35 && (left + right).abs_diff(320) <= 4, "{left}..{right}");
}

/// Checks that of many numbered messages the last is shown and the first is not.
fn shows_the_newest(draw: impl Fn(Vec<String>) -> Picture) {
    let edited =
        |index| draw((0..60).map(|at| if at == index { "edited".into() } else { format!("line {at}") }).collect());
    assert_eq!(changed(&edited(0), &edited(60)), None);
    assert_ne!(changed(&edited(59), &edited(60)), None);
}

#[test]
fn the_newest_notices_are_shown() {
    shows_the_newest(|lines| {
        let mut stage = Stage::new();
        stage.overlay.notices = lines.into_iter().map(|text| Notice { text, error: true }).collect();
        stage.draw()
    });
}

#[test]
fn the_console_shows_its_newest_lines() {
    shows_the_newest(|lines| {
        let mut stage = Stage::new();
        stage.overlay.console = Some(ConsoleView { lines, input: "help".into() });
        stage.draw()
    });
}

#[test]
fn the_status_shows_through_any_hud() {
    let mut stage = Stage::new();
    let cover = HudKind::Rect { size: Vec2::splat(2000.0), color: RED, rounding: 0.0 };
    (0..500).for_each(|_| stage.hud(Anchor::Center, Vec2::ZERO, cover.clone()));
    let without = stage.draw();
    stage.overlay.status = Some("Paused".into());
    assert_ne!(changed(&stage.draw(), &without), None);
}
