//! The real window, on an X server of the test's own, with keys from xdotool.

use crate::support::{Live, Sandbox, eventually};
use crate::x_server::XServer;

/// The library's player on a floor. It prints where that is whenever P is pressed, and how it comes to move and stop.
const PROBE: &str = "
world.class('floor', { body = { size = vector.create(900, 1, 900) } })
events.on('start', function() world.spawn('floor') end)
events.on('player_joined', require('@std/players').spawn)
input.action('probe', { keys = 'p' })
events.on('tick', function()
    local player = game.players()[1]
    local hero, was_moving = player.entity, player.is_moving
    player.is_moving = hero.velocity.z ~= 0
    if game.tick == 30 then print('ready') end
    if game.tick > 30 and player.is_moving ~= was_moving then print(player.is_moving and 'moving' or 'stopped') end
    if player:pressed('probe') then print(string.format('at %.2f %.2f', hero.position.z, hero.aim.y)) end
    if player.is_probing and not player:action('probe') then print('released') end
    player.is_probing = player:action('probe')
end)";

const PAINT: &str = "require('@std/players/client') events.on('frame', function() hud.rect({ anchor = 'center', width = 500, height = 500, color = '#ff00ff' }) end)";

/// A game in a window that fills the screen and has the focus. The fields end in this order.
struct Desktop {
    game: Live,
    server: XServer,
    sandbox: Sandbox,
}

impl Desktop {
    fn open() -> Self {
        let sandbox = Sandbox::new(&[("m/init.lua", PROBE), ("m/client.lua", "require('@std/players/client')")]);
        let server = XServer::start(&sandbox, [480, 270]);
        let mut desktop = Self { game: server.play(&sandbox, "m --set fps_max=30"), server, sandbox };
        desktop.game.prints("ready");
        desktop.server.focus();
        desktop
    }

    /// The hero's Z and yaw.
    fn probe(&mut self) -> [f64; 2] {
        self.server.xdotool("key p");
        let line = self.game.prints("at ");
        // Taps in two ticks running would look like one long press.
        self.game.prints("released");
        line.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    }

    /// Holds W until the hero is a metre further north, and returns where it comes to rest.
    fn walk(&mut self) -> [f64; 2] {
        let [from, _] = self.probe();
        self.server.xdotool("keydown w");
        self.game.prints("moving");
        assert!(eventually(|| self.probe()[0] < from - 1.0));
        self.server.xdotool("keyup w");
        self.game.prints("stopped");
        self.probe()
    }

    fn close(self) {
        let run = self.game.terminate();
        assert!(!run.stderr.contains("error"), "{}", run.stderr);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_keys_move_the_player_and_f9_returns_to_where_f5_saved() {
    let mut desktop = Desktop::open();
    let saved = desktop.walk();
    desktop.server.xdotool("key F5");
    desktop.game.says("saved");

    desktop.walk();
    desktop.server.xdotool("keydown Left");
    assert!(eventually(|| desktop.probe()[1] != saved[1]));
    desktop.server.xdotool("keyup Left");

    desktop.server.xdotool("key F9");
    desktop.game.says("loaded");
    assert_eq!(desktop.probe(), saved);
    desktop.close();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_shows_an_edited_script_and_keeps_the_game() {
    let mut desktop = Desktop::open();
    let is_sky = |[red, _, blue]: [u8; 3]| red > 30 && blue.saturating_sub(red) > 40;
    assert!(eventually(|| is_sky(desktop.server.pixel(170, 45))), "{:?}", desktop.server.pixel(170, 45));
    let place = desktop.walk();

    desktop.sandbox.write("m/client.lua", PAINT);
    assert!(eventually(|| desktop.server.pixel(170, 135) == [255, 0, 255]), "{:?}", desktop.server.pixel(170, 135));
    desktop.sandbox.edit("m/client.lua", "#ff00ff", "#00ffff");
    assert!(eventually(|| desktop.server.pixel(170, 135) == [0, 255, 255]), "{:?}", desktop.server.pixel(170, 135));
    assert_eq!(desktop.probe(), place);
    desktop.close();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_opens_and_plays_on_one_thread() {
    let sandbox = Sandbox::script("timer.every(0.1, function() print('playing') end)");
    let server = XServer::start(&sandbox, [480, 270]);
    assert_eq!(server.play(&sandbox, "m --threads 1 --ticks 6").finish().exits(0).lines(), ["playing"]);
}
