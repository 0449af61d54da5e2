//! What `hud` draws.

use glam::{Vec2, Vec3};
use tidelock_assets::Library;
use tidelock_sim::Color;
use tidelock_ui::{Gui, show_hud};
use tidelock_vfs::{Catalog, Selection};
use tidelock_view::scene::View;
use tidelock_view::{Anchor, DeviceFrame, Display, HudItem, HudKind, ImagePart, Picture};

use super::{BLUE, GREEN, RED, client, shoot, shot};
use crate::support::assert_has;

#[test]
fn an_item_aligns_to_its_anchor() {
    let anchors = "top_left top top_right left center right bottom_left bottom bottom_right";
    for (index, anchor) in anchors.split(' ').enumerate() {
        let (left, top) = (index % 3 * 150, index / 3 * 85);
        let shown = shot(&format!("hud.rect({{ anchor = '{anchor}', width = 80, height = 40 }})"));
        assert_eq!(shown.covered(), Some([left, top, left + 20, top + 10]), "{anchor}");
    }
}

#[test]
fn an_item_follows_a_point_of_the_world_unless_it_is_behind() {
    let at = |point| {
        shot(&format!("hud.rect({{ at = vector.create({point}), x = 40, y = -80, width = 80, height = 40 }})"))
            .covered()
    };
    assert_eq!(at("0, 0, 0"), Some([160, 65, 180, 75]));
    assert!(at("2, 1, 0").is_some_and(|[left, top, ..]| left > 180 && top < 55));
    assert_eq!(at("0, 0, 20"), None);
}

#[test]
fn a_marker_clings_to_the_edge_toward_its_point() {
    let at = |point| shot(&format!("hud.marker(vector.create({point}), nil, {{ size = 32 }})")).covered().unwrap();
    let is_near = |[left, top, right, bottom]: [usize; 4], x: usize, y: usize| {
        ((left + right) / 2).abs_diff(x) <= 3 && ((top + bottom) / 2).abs_diff(y) <= 3
    };
    for (point, x, y) in [("0, 0, 0", 160, 90), ("500, 0, 0", 312, 90), ("0, 500, 0", 160, 8), ("0, 0, 50", 160, 172)] {
        assert!(is_near(at(point), x, y), "{point}: {:?}", at(point));
    }
    assert_eq!(shot("hud.marker(vector.create(500, 0, 0), 'far', { cling = false })").covered(), None);
}

#[test]
fn a_bar_fills_from_the_left() {
    let shown = shot("hud.bar(0.25, { width = 400, height = 40, color = '#f00', background = '#0f0' })");
    assert_eq!((shown.at(23, 5), shown.at(27, 5)), (RED, GREEN));
}

#[test]
fn text_is_centred_wrapped_and_aligned() {
    let [left, top, right, bottom] =
        shot("hud.text('Sharp words', { anchor = 'center', size = 80 })").covered().unwrap();
    assert!(right - left > 70 && (left + right).abs_diff(320) <= 4, "{left}..{right}");
    let wrapped = shot("hud.text('Sharp words', { size = 80, width = 300, align = 'right' })").covered().unwrap();
    assert!(
        wrapped[0] > 10 && wrapped[2].abs_diff(75) <= 3 && wrapped[3] - wrapped[1] > (bottom - top) * 3 / 2,
        "{wrapped:?}"
    );
}

#[test]
fn an_image_is_cut_turned_tinted_and_masked() {
    let corners = |style| {
        let shown = shot(&format!("hud.image('quarters.png', {{ width = 160, {style} }})"));
        [shown.at(3, 3), shown.at(36, 3), shown.at(3, 36), shown.at(12, 12)]
    };
    assert_eq!(corners(""), [RED, GREEN, BLUE, RED]);
    assert_eq!(corners("part = { 8, 0, 8, 8 }"), [GREEN; 4]);
    assert_eq!(corners("rotation = math.pi / 2"), [BLUE, RED, [255; 3], BLUE]);
    assert_eq!(corners("color = '#0f0'"), [[0; 3], GREEN, [0; 3], [0; 3]]);
    assert_eq!(corners("round = true"), [[0; 3], [0; 3], [0; 3], RED]);
}

#[test]
fn a_missing_image_gives_a_placeholder_and_one_message() {
    let sandbox = client("hud.image('nothing.png', { width = 256 })");
    let mut game = sandbox.host(&["m"]);
    shoot(&sandbox, &mut game);
    assert_eq!(shoot(&sandbox, &mut game).at(4, 4), [255, 0, 255]);
    assert_eq!(game.problems().len(), 1);
}

#[test]
fn a_polygon_may_be_concave_and_a_line_follows_its_points() {
    let shown = shot(
        "hud.polygon({ 0, 0, 100, 100, 200, 0, 200, 200, 0, 200 }, { color = '#f00' })
        hud.line({ 0, 0, 200, 0, 200, 200 }, { anchor = 'center', thickness = 16, color = '#0f0' })",
    );
    assert_eq!([shown.at(25, 10), shown.at(4, 14), shown.at(46, 14), shown.at(25, 40)], [[0; 3], RED, RED, RED]);
    assert_eq!([shown.at(180, 90), shown.at(210, 120), shown.at(185, 115)], [GREEN, GREEN, [0; 3]]);
}

#[test]
fn scripts_know_the_width_of_the_picture() {
    let mut game = client("print(hud.width, hud.height)").host(&["m"]);
    game.ticks(1).command("window_width 360; window_height 360").ticks(1);
    assert_eq!(game.prints(), ["1280\t720", "720\t720"]);
}

#[test]
fn bad_shapes_are_refused_with_what_to_write() {
    for (call, help) in [
        ("hud.line({ 1, 2, 3 })", "{ x1, y1, x2, y2, ... }"),
        ("hud.polygon(table.create(400, 1))", "at most 128 points"),
        ("hud.image('quarters.png', { part = { 1, 2 } })", "{ left, top, width, height }"),
        ("for _ = 1, 100 do hud.line(table.create(2000, 1)) end", "50,000 points"),
    ] {
        assert_has(&client(call).host(&["m"]).ticks(1).said(), help);
    }
}

#[test]
fn floods_of_text_and_cover_leave_the_last_item_in_sight() {
    let shown = shot(
        "for size = 1, 29 do hud.text(('W\\u{5d0}\\0\\255 '):rep(2000), { anchor = 'center', size = size ^ 3 }) end
        for _ = 1, 500 do hud.rect({ width = 2000, height = 2000, color = '#0f08' }) end
        hud.rect({ width = 2000, height = 360, color = '#f00' })",
    );
    assert!(shown.pixels[..320 * 90].iter().all(|pixel| *pixel == RED));
}

pub(super) fn no_assets() -> Library {
    Library::new(Catalog::scan(&[], &[("m/init.lua", b"")], &[]).select(&Selection::default()).unwrap().vfs)
}

const VIEW: View = View { eye: Vec3::Z, right: Vec3::X, up: Vec3::Y, forward: Vec3::NEG_Z, zoom: 1.0 };

fn draw(gui: &mut Gui, display: &Display, (width, height): (usize, usize)) -> Picture {
    let (mut picture, assets) = (Picture::new(width, height), no_assets());
    gui.run(&DeviceFrame::default(), &mut picture, |ui| show_hud(ui, display, &VIEW, &assets));
    picture
}

#[test]
fn no_number_and_no_size_of_picture_spoils_the_hud() {
    const ODD: [f32; 11] =
        [f32::NAN, f32::INFINITY, -f32::INFINITY, f32::MAX, f32::MIN, 1e-40, 0.0, -3.0, 1e7, 40.0, 700.0];
    let (mut gui, color, mut seed) = (Gui::default(), Color([255, 0, 0, 200]), 1_u32);
    let mut odd = move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ODD[(seed >> 16) as usize % ODD.len()]
    };
    for round in 0..200 {
        let mut display = Display::default();
        let points: Vec<_> = (0..4).map(|_| Vec2::new(odd(), odd())).collect();
        let part = (round % 2 == 0).then(|| [odd(), odd(), odd(), odd()]);
        let image = ImagePart {
            path: "m/x.png".into(),
            part,
            size: [Some(odd()), None],
            tint: color,
            is_round: round % 3 == 0,
        };
        for kind in [
            HudKind::Text { text: "Odd words".into(), size: odd(), color, align: None, width: Some(odd()) },
            HudKind::Rect { size: Vec2::new(odd(), odd()), color, rounding: odd() },
            HudKind::Bar { size: Vec2::new(odd(), odd()), fraction: odd(), color, background: color },
            HudKind::Circle { radius: odd(), color },
            HudKind::Image { image, rotation: odd() },
            HudKind::Line { points: points.clone(), thickness: odd(), color },
            HudKind::Polygon { points, color },
            HudKind::Marker { text: "Odd".into(), size: odd(), color },
        ] {
            let point = Vec3::new(odd(), odd(), odd());
            display.hud.push(HudItem { anchor: Anchor::Center, offset: Vec2::new(odd(), odd()), kind: kind.clone() });
            for anchor in [Anchor::Center, Anchor::World(point), Anchor::Clinging(point)] {
                display.hud.push(HudItem { anchor, offset: Vec2::ZERO, kind: kind.clone() });
            }
        }
        let kind = HudKind::Rect { size: Vec2::splat(200.0), color: Color([0, 255, 0, 255]), rounding: 0.0 };
        display.hud.push(HudItem { anchor: Anchor::TopLeft, offset: Vec2::ZERO, kind });
        assert_eq!(draw(&mut gui, &display, (97, 65)).pixels()[5 * 97 + 5], 0x00ff00, "round {round}");
        if round % 20 == 0 {
            [(1, 1), (1, 300), (300, 1), (8192, 2)].into_iter().for_each(|size| drop(draw(&mut gui, &display, size)));
        }
    }
}

#[test]
fn the_newest_subtitles_are_shown() {
    let edited = |index| {
        let subtitles = (0..60).map(|at| if at == index { "edited".into() } else { format!("line {at}") }).collect();
        draw(&mut Gui::default(), &Display { subtitles, ..Display::default() }, (320, 180))
    };
    assert_eq!(edited(0), edited(60));
    assert_ne!(edited(59), edited(60));
}
