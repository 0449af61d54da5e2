//! The menus that join and open a game. They are worked by keys, which wait their turn.

use super::chat::{GREETER, join};
use super::support::{Guest, Server};
use crate::support::{Sandbox, assert_has, eventually};
use crate::x_server::XServer;

const SIZE: [u32; 2] = [320, 240];

const GAME: &str = "
events.on('tick', function() if game.tick % 10 == 0 then print('ticking') end end)
events.on('player_joined', function(player) print('here is ' .. player.name) end)
events.on('player_left', function(player) print('gone is ' .. player.name) end)
events.on('spectator_joined', function(player) print('watched by ' .. player.name) end)";

fn sandbox() -> Sandbox {
    Sandbox::new(&[("m/init.lua", GAME), ("m/client.lua", GREETER), ("enabled.txt", "-outpost\n")])
}

/// The keys that type an address.
fn keys_of(address: &str) -> String {
    let name = |letter| match letter {
        '.' => "period".to_owned(),
        ':' => "colon".to_owned(),
        digit => digit.to_string(),
    };
    address.chars().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_joins_by_address_after_a_wrong_password_and_leaves_again() {
    let sandbox = sandbox();
    let mut server = Server::start(&sandbox, "m --set password=sesame");
    let address = server.address.clone();
    let display = XServer::start(&sandbox, SIZE);
    let mut live = display.play(&sandbox, "");
    live.prints("ticking");
    display.xdotool(&format!("key Down Return {} Down Delete a n n Down o o p s Return", keys_of(&address)));
    live.says("password");
    // Put the message away. The page is as it was left.
    display.xdotool("key Return Delete s e s a m e Return");
    server.prints("here is ann");
    live.prints("I am ann");
    // Below Continue, a guest has only Options, Controls, Leave and Quit.
    display.xdotool("key Escape Down Down Down Return");
    server.prints("gone is ann");
    let run = live.terminate();
    let options = sandbox.read("savegames/options.toml");
    assert_has(&options, &format!("last_server = \"{address}\""));
    assert_has(&options, "player_name = \"ann\"");
    assert!(!options.contains("sesame") && !run.stderr.contains("sesame"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_watches_a_game_that_the_search_has_found() {
    let sandbox = sandbox();
    let mut server = Server::start(&sandbox, "m");
    let address = server.address.clone();
    let display = XServer::start(&sandbox, [640, 360]);
    let mut live = display.play(&sandbox, &format!("--set lan_search={address}"));
    live.prints("ticking");
    display.xdotool("key Down Return Down Down Down Return Up Up Up");
    // The last row is the server, once it has answered. Until then it is Join, which leads back to the empty address.
    assert!(eventually(|| {
        display.xdotool("key Up Return sleep 0.3");
        sandbox.run(&format!("status {address} --json")).stdout.contains("\"Player\"")
    }));
    server.prints("watched by Player");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_opens_the_game_kicks_bans_and_closes_it() {
    let sandbox = sandbox();
    let display = XServer::start(&sandbox, SIZE);
    let mut live = display.play(&sandbox, "m");
    live.prints("ticking");
    // Play together; any free port, a password, and Open.
    display.xdotool("key Escape Down Down Down Down Down Return Down 0 Down k e y Down Down Down Return");
    let address = live.says("listening on ");
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let [ann, bo] = ["Ann", "Bo"].map(Guest::new);
    ann.join(&address, "").finish().exits(1).says("password");

    // The menu is still open, and the game goes on. The last guest is above the first row, and below Close.
    for (keys, reason) in [("Up Return Down Return", "kicked"), ("Down Return Up Return", "banned")] {
        let visit = join(&ann, &address, "--password key");
        display.xdotool(&format!("key {keys}"));
        visit.finish().says(reason);
        live.says("Ann left");
    }
    ann.join(&address, "--password key").finish().exits(1).says("banned");

    let visit = join(&bo, &address, "--password key");
    // Closing asks first.
    display.xdotool("key Return Down Return");
    visit.finish().says("closed");
}
