//! The HUD, scripts' windows, translations, and the host's tools.

mod desktop;
mod hud;
mod inspector;
mod locale;
mod windows;

use std::fs::File;
use std::io::BufReader;

use crate::support::{Game, Sandbox};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A screenshot of 320 by 180 pixels, so that each is four units of the HUD.
#[derive(PartialEq)]
struct Shot(Vec<[u8; 3]>);

impl Shot {
    fn of(sandbox: &Sandbox, game: &mut Game) -> Self {
        game.command("window_width 320; window_height 180").ticks(1).host.screenshot(sandbox.path("shot.png")).unwrap();
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(sandbox.path("shot.png")).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; 320 * 180 * 3];
        reader.next_frame(&mut bytes).unwrap();
        Self(bytes.as_chunks().0.to_vec())
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.0[y * 320 + x]
    }

    /// The left, top, right and bottom of what is not black.
    fn covered(&self) -> Option<[usize; 4]> {
        let lit = (0..self.0.len())
            .filter(|&at| self.0[at] != [0; 3])
            .map(|at| [at % 320, at / 320, at % 320 + 1, at / 320 + 1]);
        lit.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }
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
    let shot = Shot::of(&sandbox, &mut game);
    game.prints();
    shot
}
