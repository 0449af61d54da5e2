//! A client's guess at its own movement: here with real processes, and in the modules below with no network.

mod pair;
mod players;
mod steps;

use serde_json::Value;

use super::support::{Guest, Server};
use crate::support::{Live, Sandbox};

/// A player among steps, walls, slopes, a low roof and a pond with a bank.
const YARD: &str = include_str!("prediction/yard.lua");
const CAMERA: &str = "require('@std/players/client')";

/// The server's word on where a character is, which reaches the client unpredicted.
const WITNESS: &str = "
events.on('tick', function()
    for _, player in ipairs(game.players()) do player.shared.truth = player.entity.position end
end)";

const WATCH: &str = "
local said, frames = {}, 0
local function say(line)
    if not said[line] then print(line) end
    said[line] = true
end
events.on('frame', function()
    local hero, truth = game.player and game.player.entity, game.player and game.player.shared.truth
    if not (hero and hero.alive and truth) then return end
    frames = frames + 1
    if frames > 60 then say('ready') end
    if hero.position.z < -0.005 and not said.moved then
        said.moved = true
        print('moved, and the server is known to be at ' .. math.abs(truth.z))
    end
    if truth.x < -2.9 and vector.magnitude(hero.position - truth) < 0.001 then say('agreed') end
    say(hero.stance)
end)";

fn serve() -> (Server, Sandbox) {
    let sandbox = Sandbox::new(&[("m/init.lua", &format!("{YARD}{WITNESS}")), ("m/client.lua", WATCH)]);
    (Server::start(&sandbox, "m"), sandbox)
}

fn join(ann: &Guest, address: &str) -> Live {
    let mut guest = ann.join(address, "--strict --report report.json");
    guest.prints("ready");
    guest
}

fn prediction(guest: Live, ann: &Guest) -> Value {
    guest.quit();
    ann.home.json("report.json")["network"]["prediction"].clone()
}

#[test]
fn there_is_no_error_on_a_clean_link() {
    let ((server, _folder), ann) = (serve(), Guest::new("Ann"));
    let mut guest = join(&ann, &server.address);
    guest.send("action move 0.2 1; action sprint on; wait 30; action turn 1 0; action jump on; wait 40");
    guest.send("action jump off; action turn 0 0; action crouch on; wait 60; action crouch off; action move 0 0");
    guest.prints("air");
    guest.prints("crouch");
    let stats = prediction(guest, &ann);
    assert!(stats["checked"].as_u64().unwrap() >= 30, "{stats}");
    assert_eq!((&stats["corrections"], &stats["worst_error"]), (&0.into(), &0.0.into()), "{stats}");
}

#[test]
fn through_a_bad_link_a_move_shows_at_once_and_a_shove_is_recovered_from() {
    let ((mut server, _folder), ann) = (serve(), Guest::new("Ann"));
    let (_relay, address) = server.bad_link(1);
    let mut guest = join(&ann, &address);
    guest.send("action move 0 1; wait 10; action move 0 0");
    assert_eq!(guest.prints("moved, and the server is known to be at "), "0");
    server.send("lua local hero = game.players()[1].entity hero.position = hero.position - vector.create(3, 0, 0)");
    guest.prints("agreed");
    let stats = prediction(guest, &ann);
    assert!(stats["corrections"].as_u64().unwrap() + stats["slips"].as_u64().unwrap() > 0, "{stats}");
}
