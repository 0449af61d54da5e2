//! A guest, from the command line to the game and out again.

use std::net::UdpSocket;
use std::path::PathBuf;

use super::support;
use crate::shot::Shot;
use crate::support::{Live, PATIENT, Sandbox, assert_has, eventually, files_below};
use crate::x_server::XServer;

const MANIFEST: &str = "[settings.greeting]\ndefault = 'hello'";

const INIT: &str = "
print('init.lua runs')
world.class('pawn', {
    properties = { jumps = 0 },
    replicate = { 'jumps' },
    model = { shape = 'box', size = vector.create(2, 2, 2), color = '#00ff00' },
})
input.action('jump', { keys = 'space' })
events.on('player_joined', function(player)
    if not player.entity and not player.spectator then
        player:possess(world.spawn('pawn', { position = vector.create(100, 50, 0), name = player.name }))
    end
end)
events.on('tick', function()
    for _, player in ipairs(game.players()) do
        if player.entity and player:pressed('jump') then player.entity.jumps = player.entity.jumps + 1 end
    end
end)
net.on('ping', function(player, word) player:send('pong', word .. '!') end)";

const CLIENT: &str = "
local said = {}
local function say(line)
    if not said[line] then print(line) end
    said[line] = true
end
net.on('pong', function(word) print('pong ' .. word) end)
events.on('frame', function()
    if not said.ping then net.send('ping', mod.settings.greeting); said.ping = true end
    local pawn = game.player and game.player.entity
    if pawn and pawn.alive then
        say('first edition: ' .. game.player.name .. ' has jumped ' .. pawn.jumps)
        camera.look_at(pawn.position + vector.create(0, 0, 4), pawn.position)
    end
    hud.rect({ anchor = 'top_left', width = 100, height = 100, color = '#ff00ff' })
end)";

/// The colour of the HUD's top left corner.
const HUD: [u8; 3] = [255, 0, 255];

/// It loads on a server, but not on a guest that allows a mod less memory.
const GREEDY: &str = "hoard = string.rep('x', 64e6)";

/// A dedicated server with a folder of its own. The fields end in this order.
struct Server {
    live: support::Server,
    address: String,
    sandbox: Sandbox,
}

impl Server {
    fn start(options: &str) -> Self {
        Self::with_client(CLIENT, options)
    }

    fn with_client(client: &str, options: &str) -> Self {
        let sandbox = Sandbox::new(&[("m/mod.toml", MANIFEST), ("m/init.lua", INIT), ("m/client.lua", client)]);
        let live = support::Server::start(&sandbox, &format!("m {options}"));
        Self { address: live.address.clone(), live, sandbox }
    }

    fn guest(&self, home: &Sandbox, options: &str) -> Live {
        home.spawn(&format!("join {} --headless {PATIENT} {options}", self.address))
    }
}

/// A port on which nothing answers, for as long as the socket lasts.
fn silent_port() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

#[test]
fn a_guest_with_no_mods_fetches_them_once_and_plays() {
    let (server, home) = (Server::start("--set m.greeting=ahoy"), Sandbox::new(&[]));
    home.put("moves.txt", "2 jump on\n4 jump off\n");
    let mut guest = server.guest(&home, "--name Ada --input moves.txt --strict --report first.json");
    guest.prints("Ada has jumped 1");
    guest.send("action jump on");
    guest.prints("Ada has jumped 2");
    guest.send("inspect Ada; status");
    assert_eq!(guest.says("jumps").trim(), "2");
    guest.says("ms round trip");
    let run = guest.quit();
    assert_has(&run.stdout, "pong ahoy!");
    assert!(!run.stdout.contains("init.lua runs"), "{}", run.stdout);
    assert_eq!(files_below(&home.path("mods")), [] as [PathBuf; 0]);

    let first = home.json("first.json");
    assert_eq!((&first["mods"][0]["id"], &first["entities"]), (&"m".into(), &1.into()));
    assert!(first["tick"].as_u64().unwrap() > 4);
    assert!(first["network"]["downloaded_bytes"].as_u64().unwrap() > 500);

    let mut guest = server.guest(&home, "--name Ada --report second.json");
    guest.prints("Ada has jumped 2");
    guest.quit();
    let second = home.json("second.json");
    assert_eq!(second["network"]["downloaded_bytes"], 0);
    assert_eq!(second["network"]["player"].as_u64().unwrap(), first["network"]["player"]);
}

#[test]
fn ticks_and_waits_count_from_the_arrival() {
    let (server, home) = (Server::start(""), Sandbox::new(&[]));
    let options = "--ticks 30 --exec 'report start.json; wait 10; report later.json' --report end.json";
    server.guest(&home, options).finish().exits(0);
    let ticks = ["start", "later", "end"].map(|name| home.json(&format!("{name}.json"))["network"]["ticks"].as_u64());
    assert_eq!(ticks, [0, 10, 30].map(Some));
}

#[test]
fn a_join_that_gets_no_answer_fails_after_five_tries() {
    let (_socket, address) = silent_port();
    let home = Sandbox::new(&[]);
    let mut command = home.command(&format!("join {address} --headless"));
    command.env("TIDELOCK_RETRY_MS", "400");
    Live::start(command).finish().exits(1).says("yet; try ").says("in 5 attempts");
}

#[test]
fn a_join_can_be_given_up_and_the_game_before_it_goes_on() {
    let ((_socket, address), home) = (silent_port(), Sandbox::script(""));
    let mut guest = home.spawn(&format!("join {address} --headless"));
    guest.says("connecting to");
    guest.quit();

    let mut game = home.spawn(&format!("m --headless --exec 'lua kept = 7; join {address}'"));
    game.says("connecting to");
    game.send("leave; wait 2; lua print('kept', kept)");
    game.says("joining is cancelled");
    assert_eq!(game.prints("kept").trim(), "7");
    game.quit();
}

#[test]
fn only_the_right_password_lets_a_guest_in() {
    let (server, home) = (Server::start("--set password=sesame"), Sandbox::new(&[]));
    let refused = server.guest(&home, "--password barley").finish().exits(1).says("password");
    assert!(!refused.stderr.contains("barley") && !home.path("savegames/downloads").exists());
    server.guest(&home, "--password sesame --ticks 1").finish().exits(0).says("joined");
}

#[test]
fn wrong_options_and_limits_are_explained() {
    let (server, home) = (Server::start(""), Sandbox::new(&[]));
    server.guest(&home, "--set m.greeting=hi").finish().exits(2).says("chosen on the server");
    server.guest(&home, "--set download_limit_mb=0").finish().exits(1).says("download_limit_mb");
    home.put("moves.txt", "1 jmup on");
    server.guest(&home, "--input moves.txt").finish().exits(1).says("did you mean `jump`?");
    home.run("join 127.0.0.1:99999 --headless").exits(1).says("99999");
}

#[test]
fn a_guest_follows_reloads_and_loads_and_outlives_an_edit_that_it_cannot_load() {
    let (mut server, home) = (Server::start(""), Sandbox::new(&[]));
    let mut guest = server.guest(&home, "--name Ada --set script_memory_mb=16 --exec 'action jump on'");
    guest.prints("first edition: Ada has jumped 1");
    server.sandbox.edit("m/client.lua", "first edition", "second edition");
    guest.prints("second edition: Ada has jumped 1");
    server.live.send("save before");
    server.live.says("saved");

    server.sandbox.write("m/client.lua", GREEDY);
    guest.says("the old ones go on");
    guest.send("action jump off; wait 2; action jump on; wait 2; action jump off");
    guest.prints("second edition: Ada has jumped 2");

    server.sandbox.write("m/client.lua", CLIENT.replace("first edition", "third edition"));
    guest.prints("third edition: Ada has jumped 2");
    server.live.send("load before");
    guest.prints("third edition: Ada has jumped 1");
    guest.quit();
}

#[test]
fn a_client_script_that_overruns_the_guests_own_limits_ends_the_join() {
    let home = Sandbox::new(&[]);
    let server = Server::with_client(GREEDY, "");
    server.guest(&home, "--set script_memory_mb=16").finish().exits(1).says("too much memory").says("failed to load");
}

#[test]
fn downloaded_code_reaches_nothing_of_the_guests() {
    let prying = "
        for _, path in ipairs({ 'mine/diary.txt', 'm/own.txt', '../mine/diary.txt', '../../savegames/identity' }) do
            assert(not vfs.read(path), path)
        end
        assert(vfs.read('m/mod.toml') and not mod.find('mine') and not pcall(require, '@mine/init'))
        local ways = { 'io.open', 'os.execute', 'os.remove', 'os.getenv', 'vfs.write', 'game.save', 'game.load',
            'game.write_level', 'game.quit', 'console.set', 'console.command' }
        for _, way in ipairs(ways) do
            local is_there, found = pcall(assert(loadstring('return ' .. way)))
            assert(not (is_there and found), way)
        end
        print('found nothing')";
    let server = Server::with_client(prying, "");
    let home = Sandbox::new(&[("mine/init.lua", ""), ("mine/diary.txt", "x"), ("m/init.lua", ""), ("m/own.txt", "x")]);
    let before = files_below(&home.path(""));
    assert_eq!(server.guest(&home, "--ticks 2 --strict").finish().exits(0).lines(), ["found nothing"]);
    let is_expected = |path: &PathBuf| {
        before.contains(path) || path.starts_with(home.path("savegames/downloads")) || path.ends_with("identity")
    };
    assert_eq!(files_below(&home.path("")).into_iter().find(|path| !is_expected(path)), None);
}

#[test]
fn a_guest_can_neither_change_nor_save_the_game() {
    let (server, home) = (Server::start(""), Sandbox::new(&[]));
    let mut guest = server.guest(&home, "--set autosave=0.1");
    for command in
        ["save", "load", "reload", "restart", "lua print(1)", "pause", "step", "time_scale 2", "m.greeting x"]
    {
        guest.send(command);
        guest.says("only the server can");
    }
    guest.send("wait 20; action jump on");
    guest.prints("has jumped 1");
    guest.terminate();
    assert!(files_below(&home.path("")).iter().all(|path| path.extension().is_none_or(|it| it != "save")));
}

#[test]
fn a_kick_is_a_failure_and_a_closing_server_is_none() {
    let (mut server, home) = (Server::start(""), Sandbox::new(&[]));
    let mut guest = server.guest(&home, "--name Ada");
    guest.says("joined");
    server.live.send("kick Ada too loud");
    guest.finish().exits(1).says("too loud");

    let mut guest = server.guest(&home, "--spectate");
    guest.says("joined");
    server.live.quit();
    guest.finish().exits(0).says("the server has closed");
}

#[test]
fn a_guest_waits_for_a_paused_server_and_takes_edits_during_a_pause() {
    let (mut server, home) = (Server::start(""), Sandbox::new(&[]));
    server.live.send("pause");
    server.live.says("paused");
    let mut guest = server.guest(&home, "");
    guest.says("the server is paused");
    server.live.send("pause");
    guest.prints("has jumped 0");
    server.live.send("pause");
    assert!(eventually(|| {
        guest.send("report now.json; echo written");
        guest.says("written");
        home.json("now.json")["network"]["is_paused"] == true
    }));
    server.sandbox.edit("m/client.lua", "first edition", "second edition");
    guest.says("the server has reloaded");
    guest.quit();
}

#[test]
fn joining_from_the_console_saves_the_game_and_a_kick_leads_to_the_title() {
    let (mut server, home) = (Server::start("--set m.greeting=ahoy"), Sandbox::new(&[("m/mod.toml", MANIFEST)]));
    home.write("m/init.lua", "print('at home: ' .. mod.settings.greeting)");
    let mut game =
        home.spawn(&format!("m --headless {PATIENT} --exec 'player_name Ada; wait 2; join {}'", server.address));
    game.prints("Ada has jumped 0");
    assert!(eventually(|| home.run("saves list").stdout.contains("auto")));
    server.live.send("kick Ada");
    assert_eq!(game.prints("at home: "), "hello");
    game.quit();
}

#[test]
fn a_guests_screenshot_has_its_camera_and_its_hud() {
    let (server, home) = (Server::start(""), Sandbox::new(&[]));
    let mut guest = server.guest(&home, "--set window_width=320 --set window_height=180 --screenshot seen.png");
    guest.prints("has jumped 0");
    guest.quit();
    let shot = Shot::read(&home.path("seen.png"));
    assert_eq!(shot.at(10, 10), HUD);
    let is_green = |it: [u8; 3]| it[1] > it[0].max(it[2]).saturating_add(30);
    assert!(is_green(shot.at(160, 90)) && !is_green(shot.at(300, 20)), "{:?}", shot.at(160, 90));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_guests_window_takes_keys_plays_behind_its_menu_and_can_cancel_a_join() {
    let (mut server, home) = (Server::start(""), Sandbox::new(&[]));
    let display = XServer::start(&home, [480, 270]);
    let mut guest = display.play(&home, &format!("join {} {PATIENT} --set fps_max=10", server.address));
    guest.prints("has jumped 0");
    display.focus();
    display.xdotool("key space");
    guest.prints("has jumped 1");
    assert!(eventually(|| display.pixel(10, 10) == HUD));
    display.xdotool("key Escape");
    assert!(eventually(|| display.pixel(10, 10) != HUD));
    server.live.send("lua game.players()[1].entity.jumps = 7");
    guest.prints("has jumped 7");
    guest.terminate();

    let (_socket, address) = silent_port();
    let mut guest = display.play(&home, &format!("join {address}"));
    guest.says("connecting to");
    display.focus();
    display.xdotool("key Escape");
    guest.finish().exits(0).says("joining is cancelled");
}
