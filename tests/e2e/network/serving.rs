//! Running a server: who is in its game, and what its console does with players connected.

mod keeping;
mod messages;
mod operating;

use super::support::{Guest, Server};
use crate::support::{PATIENT, Sandbox, assert_has};

/// A mod for one player, that says who comes and goes.
const WALK: &str = "input.action('move', { left = 'a', right = 'd', down = 's', up = 'w' })
    world.class('pawn', { model = { shape = 'capsule' } })
    game.mode('play', { on_player_joined = function(player) player:possess(world.spawn('pawn')) end })
    events.on('tick', function()
        for _, player in ipairs(game.players()) do
            local move = player:action('move')
            player.entity.velocity = vector.create(move.x, 0, -move.y)
        end
    end)
    for _, name in ipairs({ 'player_joined', 'player_left', 'player_forgotten', 'spectator_joined', 'spectator_left' }) do
        events.on(name, function(player) print(name, player.id, player.name, player.entity and player.entity.id) end)
    end";

/// Someone who walks forward for as long as they are there, if they join with `--input walk`.
fn walker(name: &str) -> Guest {
    let guest = Guest::new(name);
    guest.home.put("walk", "1 move 0 1");
    guest
}

#[test]
fn a_returning_player_gets_their_character_and_a_namesake_does_not() {
    let (sandbox, ann) = (Sandbox::script(WALK), walker("Ann"));
    let mut server = Server::start(&sandbox, "m");
    assert_eq!(server.eval("#game.players()"), "0");
    let first = server.admit(&ann, "--input walk");
    assert_eq!(server.prints("player_joined"), "\t1\tAnn\t1");
    server.send("lua ann = game.players()[1] ann.coins = 7");
    server.until("ann.entity.position.z < -0.1");
    first.quit();
    assert_eq!(server.prints("player_left"), "\t1\tAnn\t1");
    assert_eq!(server.eval("not ann.connected and ann.entity.velocity == vector.zero"), "true");

    let _namesake = server.admit(&Guest::new("Ann"), "");
    assert_eq!(server.prints("player_joined"), "\t2\tAnn\t2");
    let _second = ann.join(&server.address, "");
    assert_eq!(server.prints("player_joined"), "\t1\tAnn (2)\t1");
    assert_eq!(server.eval("game.players()[1] == ann and ann.entity.online and ann.coins"), "7");
    assert_eq!(server.eval("world.count('m:pawn') .. ' ' .. #ann.public_key"), "2 64");
}

#[test]
fn a_mode_that_hears_players_go_hears_them_return() {
    let mode = "game.patch('play', { on_player_left = function(player) player.entity:destroy() end })";
    let (sandbox, ann) = (Sandbox::script(&format!("{WALK}\n{mode}")), Guest::new("Ann"));
    let mut server = Server::start(&sandbox, "m");
    server.admit(&ann, "").quit();
    assert_eq!(server.prints("player_left"), "\t1\tAnn\tnil");
    let _again = server.admit(&ann, "");
    assert_eq!(server.prints("player_joined"), "\t1\tAnn\t2");
}

#[test]
fn a_spectator_moves_nothing_and_keeps_the_character_that_they_have() {
    let handlers = "net.on('poke', function() print('poked') end)
        net.on('cheer', function(who) print('cheered', who.spectator) end, { spectators = true })";
    let client = "events.on('frame', function()
        if game.player.spectator and #game.players() == 0 and game.spectators()[1] == game.player then
            net.send('poke') net.send('cheer')
        end
    end)";
    let sandbox = Sandbox::new(&[("m/init.lua", &format!("{WALK}\n{handlers}")), ("m/client.lua", client)]);
    let (mut server, ann) = (Server::start(&sandbox, "m"), walker("Ann"));
    server.admit(&ann, "").quit();
    server.prints("player_left");

    let watching = server.admit(&ann, "--spectate --input walk");
    assert_eq!(server.prints("spectator_joined"), "\t1000000001\tAnn\tnil");
    (0..30).for_each(|_| assert_eq!(server.prints("cheered"), "\ttrue"));
    assert_eq!(server.eval("#game.players() == 0 and game.spectators()[1]:action('move') == vector.zero"), "true");
    server.send("lua game.spectators()[1]:possess(world.get(1))");
    server.says("a spectator cannot possess");
    watching.quit();
    server.prints("spectator_left");

    let _playing = server.admit(&ann, "");
    assert_eq!(server.prints("player_joined"), "\t1\tAnn\t1");
    assert!(!server.quit().stdout.contains("poked"));
}

#[test]
fn only_so_many_absent_players_are_remembered() {
    let (sandbox, ann) = (Sandbox::script(WALK), Guest::new("Ann"));
    let mut server = Server::start(&sandbox, "m --set remembered_players=1");
    for guest in [&ann, &Guest::new("Bob")] {
        server.admit(guest, "").quit();
        server.prints("player_left");
    }
    assert_eq!(server.prints("player_forgotten"), "\t1\tAnn\t1");
    assert_eq!(server.eval("world.count('m:pawn')"), "1");
    let _again = server.admit(&ann, "");
    assert_eq!(server.prints("player_joined"), "\t3\tAnn\t3");
}

#[test]
fn a_running_game_opens_to_others_and_goes_on_when_it_closes() {
    let (sandbox, ann) = (Sandbox::script(WALK), Guest::new("Ann"));
    let mut host = sandbox.spawn(&format!("m --headless --set max_players=2 {PATIENT}"));
    host.send("open 0");
    let address = host.says("listening on ");
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let mut guest = ann.join(&address, "");
    assert_eq!(host.prints("player_joined\t2"), "\tAnn\t2");
    Guest::new("Bob").join(&address, "").finish().exits(1).says("full");

    host.send("open 0; close");
    host.says("the game is open already");
    guest.says("the host closed the game");
    assert_eq!(host.prints("player_left"), "\t2\tAnn\t2");
    host.send("open 0");
    let _again = ann.join(&host.says("listening on "), "");
    assert_eq!(host.prints("player_joined"), "\t2\tAnn\t2");
}

#[test]
fn an_empty_server_can_wait_for_a_mod_that_needs_a_player() {
    let sandbox = Sandbox::script("events.on('tick', function() game.players()[1].seen = true end)");
    let run = sandbox.run("serve m --bind 0 --ticks 5").exits(0);
    assert_eq!(run.stderr.matches("pause_when_empty").count(), 1, "{}", run.stderr);

    let mut server = Server::start(&sandbox, "m --set pause_when_empty=true --strict");
    server.send("pause_when_empty");
    server.says("pause_when_empty = true");
    assert_eq!(server.eval("game.tick"), "0");
    Guest::new("Ann").join(&server.address, "--ticks 10").finish().exits(0);
    server.says("Ann left");
    assert_eq!(server.eval("game.tick >= 10"), "true");
    server.quit();
}

#[test]
fn a_port_that_is_taken_is_an_error_that_saves_nothing() {
    let (sandbox, taken) = (Sandbox::script(WALK), std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let run = sandbox.run(&format!("serve m --resume world --bind {}", taken.local_addr().unwrap())).exits(1);
    assert_has(&run.stderr, "stop the program that has this port");
    assert!(!sandbox.path("savegames/world.save").exists());
}
