//! The console, notices, a script's window and the inspector, in the real window.

use crate::support::{Live, Sandbox, eventually};
use crate::x_server::XServer;

const INIT: &str = "
input.action('walk', { keys = 'w' })
world.class('crate', { model = { shape = 'box', size = vector.create(2, 2, 2) } })
events.on('start', function() world.spawn('crate') end)
events.on('tick', function() if game.players()[1]:pressed('walk') then print('walks') end end)
console.command('fail', '', function() error('on purpose') end)";

const CAMERA: &str = "
events.on('frame', function()
    camera.look_at(vector.create(0, 0, 10), vector.zero)
    hud.rect({ anchor = 'center', width = 4000, height = 4000, color = '#00f' })
end)";

const SHOP: &str = "
local name = ''
events.on('frame', function()
    ui.window(nil, { anchor = 'top_left' }, function()
        if ui.button('Buy', { width = 200 }) then print('bought') end
        local is_entered
        name, is_entered = ui.field('Name', name)
        if is_entered then print('named ' .. name) end
    end)
end)";

/// It covers everything, takes the keyboard anew in each frame, and then fails.
const BULLY: &str = "
local frames = 0
events.on('frame', function()
    frames = frames + 1
    ui.window('Mine', { width = 1e9 }, function()
        ui.field('Mine', '', { id = tostring(frames), focus = true })
        ui.space(2000)
        error('midway')
    end)
end)";

const BLUE: [u8; 3] = [0, 0, 255];

/// A window with three pixels to four points. The fields end in this order.
struct Desktop {
    game: Live,
    server: XServer,
}

fn mod_with(client: &str) -> Sandbox {
    Sandbox::new(&[("m/init.lua", INIT), ("m/client.lua", &format!("{CAMERA}{client}"))])
}

impl Desktop {
    fn open(sandbox: &Sandbox) -> Self {
        let server = XServer::start(sandbox, [640, 360]);
        let desktop = Self { game: server.play(sandbox, "m --set fps_max=30 --set quality=low"), server };
        desktop.server.focus();
        desktop.shows(2, 300, true);
        desktop
    }

    /// Waits until a pixel shows the HUD's blue, or something over it.
    #[track_caller]
    fn shows(&self, x: usize, y: usize, hud: bool) {
        assert!(eventually(|| (self.server.pixel(x, y) == BLUE) == hud), "{x}, {y}: {:?}", self.server.pixel(x, y));
    }

    /// Ends the game, and returns all that it has printed.
    fn close(self) -> String {
        self.game.terminate().stdout
    }

    fn open_console(&self) {
        self.server.xdotool("key grave");
        self.shows(2, 2, false);
    }

    /// Clicks until something comes of it, since a slow machine may see no frame in which the button is down.
    #[track_caller]
    fn click(&self, x: usize, y: usize, mut has_worked: impl FnMut() -> bool) {
        let line = format!("mousemove {x} {y} sleep 0.1 mousedown 1 sleep 0.2 mouseup 1 sleep 0.2");
        assert!(eventually(|| self.server.try_xdotool(&line) && has_worked()));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_console_completes_edits_and_remembers_across_runs() {
    let sandbox = mod_with("");
    let mut desktop = Desktop::open(&sandbox);
    desktop.open_console();
    desktop.server.xdotool("key q u a l Tab h Tab Return");
    desktop.game.says("> quality high");
    desktop.server.xdotool("key s a v e space z e d Return");
    desktop.game.says("saved");
    desktop.server.xdotool("key l o a Tab Tab Return");
    desktop.game.says("> load zed");
    desktop.game.says("loaded");
    desktop.server.xdotool("key c h o space w x BackSpace Home e Return");
    desktop.game.says("> echo w\n");
    assert!(!desktop.close().contains("walks"));

    let mut desktop = Desktop::open(&sandbox);
    desktop.open_console();
    desktop.server.xdotool("key Up Up Return");
    desktop.game.says("> load zed");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_scripts_window_takes_clicks_and_typing_from_the_player() {
    let sandbox = mod_with(SHOP);
    let mut desktop = Desktop::open(&sandbox);
    desktop.shows(200, 20, false);
    desktop.click(75, 23, || true);
    desktop.game.prints("bought");
    desktop.click(75, 52, || true);
    desktop.server.xdotool("key w o w Return");
    desktop.game.prints("named wow");
    desktop.server.xdotool("sleep 0.5 key w");
    desktop.game.prints("walks");
    assert_eq!(desktop.close().matches("walks").count(), 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_inspects_and_notices_and_the_profiler_lie_over_the_hud() {
    let sandbox = mod_with("");
    let mut desktop = Desktop::open(&sandbox);
    desktop.server.xdotool("key F4");
    desktop.shows(600, 30, false);
    desktop.shows(600, 160, true);
    desktop.click(315, 180, || desktop.server.pixel(600, 160) != BLUE);
    desktop.server.xdotool("key Escape");
    desktop.shows(600, 20, true);
    desktop.open_console();
    desktop.server.xdotool("key f a i l Return");
    desktop.game.says("on purpose");
    desktop.server.xdotool("key grave");
    desktop.shows(2, 2, true);
    desktop.shows(600, 20, false);
    desktop.server.xdotool("key F3");
    desktop.shows(40, 100, false);
    desktop.shows(320, 180, true);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_window_keeps_the_player_from_the_menu_or_the_console() {
    let sandbox = mod_with(BULLY);
    let mut desktop = Desktop::open(&sandbox);
    desktop.game.says("midway");
    desktop.server.xdotool("sleep 0.3 key Escape sleep 0.3 key Escape sleep 0.3");
    // The HUD is not drawn behind the menu.
    desktop.shows(2, 300, false);
    desktop.server.xdotool("key grave sleep 0.3 key q u i t Return");
    desktop.game.says("> quit");
}
