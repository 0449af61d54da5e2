//! The HUD, scripts' windows, translations, and the host's tools.

mod desktop;
mod hud;
mod inspector;
mod locale;
mod windows;

use crate::shot::Shot;
use crate::support::{Game, Sandbox};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// Plays a tick, and takes a screenshot of 320 by 180 pixels, so that each is four units of the HUD.
fn shoot(sandbox: &Sandbox, game: &mut Game) -> Shot {
    game.command("window_width 320; window_height 180").ticks(1).host.screenshot(sandbox.path("shot.png")).unwrap();
    Shot::read(&sandbox.path("shot.png"))
}

/// The mod `m`, which runs `body` in each frame, over black, looking from (0, 0, 10) at the origin. Its `quarters.png`
/// is red, green, blue and white.
fn client(body: &str) -> Sandbox {
    let source = format!(
        "events.on('frame', function()
            camera.look_at(vector.create(0, 0, 10), vector.zero)
            hud.rect({{ anchor = 'center', width = 4000, height = 4000, color = '#000' }})
            {body}
        end)"
    );
    let sandbox = Sandbox::new(&[("m/client.lua", &source)]);
    let texel = |at: usize| [RED, GREEN, BLUE, [255; 3]][at / 128 * 2 + at % 16 / 8];
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16, 16);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&(0..256).flat_map(texel).collect::<Vec<_>>()).unwrap();
    sandbox.write("m/quarters.png", file);
    sandbox
}

/// What such a mod shows. It must not fail.
#[track_caller]
fn shot(body: &str) -> Shot {
    let sandbox = client(body);
    let mut game = sandbox.host(&["m"]);
    let shot = shoot(&sandbox, &mut game);
    game.prints();
    shot
}
