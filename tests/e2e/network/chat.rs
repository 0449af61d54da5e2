//! Chat, the scoreboard and spectators.

use std::fs;

use super::support::{Guest, Server};
use crate::support::{Live, Sandbox, assert_has, eventually};
use crate::x_server::XServer;

/// Joins with no window, and waits for [`GREETER`] to see it.
pub fn join(guest: &Guest, address: &str, options: &str) -> Live {
    let mut live = guest.join(address, options);
    live.prints("I am ");
    live
}

/// A `client.lua` that tells when it is in the game.
pub const GREETER: &str = "
local is_in = false
events.on('frame', function()
    if game.player and not is_in then is_in = true print('I am ' .. game.player.name) end
end)";

const MODERATOR: &str = "
events.on('player_joined', function(player) player.team = player.name == 'Cy' and 'blue' or 'red' end)
events.on('chat', function(line)
    local secret = line.text:match('^/team (.+)')
    if line.text == '/id' then
        line.text = nil
        chat.say('You are number ' .. line.player.id, line.player)
    elseif secret then
        line.name, line.text, line.to = line.name .. ' (team)', secret, {}
        for _, other in ipairs(game.players()) do
            if other.team == line.player.team then table.insert(line.to, other) end
        end
    else
        line.text = line.text:gsub('darn', '****')
        if line.text:find('%?') then chat.say('Nobody knows') end
    end
end)";

fn chat_in(log: &str) -> Vec<&str> {
    log.lines().filter_map(|line| Some(line.split_once("[chat] ")?.1)).collect()
}

#[test]
fn mods_change_drop_and_answer_lines() {
    let mut game = Sandbox::script(MODERATOR).host(&["m"]);
    game.command("say where is the darn key?; say /id; say \" \"");
    assert_eq!(chat_in(&game.said()), ["<Player> where is the **** key?", "* Nobody knows", "* You are number 1"]);
}

#[test]
fn a_line_that_a_handler_has_spoiled_goes_to_nobody() {
    let cases = [("line.to = 'red'", "`to`: expected a player"), ("line.too = {}", "did you mean `to`")];
    for (handler, complaint) in cases.into_iter().chain([("line.text = {}", "`text`: expected a string")]) {
        let mut game = Sandbox::script(&format!("events.on('chat', function(line) {handler} end)")).host(&["m"]);
        let said = game.command("say a secret").said();
        assert_has(&said, complaint);
        assert_eq!(chat_in(&said), [""; 0]);
    }
}

#[test]
fn chat_is_one_plain_line_of_bounded_length() {
    let script = r"events.on('chat', function(line) line.name = 'Ann> yes\n<Bo' end)
        timer.every(1, function() chat.say('a\n[tidelock] b\27[2J\u{202e}c\255' .. ('x'):rep(1e6)) end)";
    let mut game = Sandbox::script(script).host(&["m"]);
    let said = game.command("say no\u{7}\u{202e}pe").ticks(60).said();
    let start = "a [tidelock] b[2Jc\u{fffd}";
    let cut = format!("* {start}{}", "x".repeat(400 - start.chars().count()));
    assert_eq!(chat_in(&said), ["<Ann› yes <Bo> nope", &cut]);
    assert_has(&game.command(&format!("say {}", "x".repeat(201))).said(), "can have 200 characters");
}

#[test]
fn a_script_cannot_chat_without_end_or_while_it_loads() {
    let flood = "timer.every(0, function() while true do chat.say('spam') end end)";
    assert_has(&Sandbox::script(flood).host(&["m"]).ticks(1).said(), "more than 4,096 lines");
    Sandbox::script("chat.say('early')").run("m --headless --ticks 1").says("cannot be used while scripts load");
}

#[test]
fn chat_that_changes_the_game_is_replayed() {
    let sandbox = Sandbox::script("events.on('chat', function(line) mod.shared.last = line.text end)");
    sandbox.play("m --record run.replay --exec 'wait 3; say hello'", 10);
    sandbox.run("replay run.replay --headless").exits(0).says("<Player> hello").says("matches the recording");
}

#[test]
fn lines_reach_only_those_whom_they_are_for_and_comings_and_goings_are_told() {
    let sandbox = Sandbox::new(&[("m/init.lua", MODERATOR), ("m/client.lua", GREETER)]);
    let mut server = Server::start(&sandbox, "m");
    let [mut ann, mut bo, mut cy] = ["Ann", "Bo", "Cy"].map(|name| join(&Guest::new(name), &server.address, ""));
    ann.says("[chat] * Cy has joined");
    ann.send("say /team go left; say darn");
    bo.says("[chat] <Ann (team)> go left");
    cy.says("[chat] <Ann> ****");
    server.send("say closing soon");
    cy.says("[chat] * closing soon");
    assert_eq!(chat_in(&cy.quit().stderr), ["<Ann> ****", "* closing soon"]);
    ann.says("[chat] * Cy has left");
    assert_eq!(chat_in(&server.quit().stderr), ["<Ann (team)> go left", "<Ann> ****", "* closing soon"]);
}

#[test]
fn clients_see_scores_and_the_scoreboard_shows_while_its_key_is_held() {
    let init = "events.on('player_joined', function(player) player.score = 7 end)";
    let client = "events.on('frame', function()
        local me = game.player
        if me and me.score then print('score ' .. me.score .. ' ' .. type(me.ping_ms)) end
    end)";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/client.lua", &format!("{GREETER}\n{client}"))]);
    let server = Server::start(&sandbox, "m");
    let guest = Guest::new("Ann");
    let mut ann = join(&guest, &server.address, "--set window_width=320 --set window_height=240");
    assert_eq!(ann.prints("score "), "7 number");
    ann.send("screenshot a.png; action player_list on; screenshot b.png; action player_list off; screenshot c.png");
    ann.quit();
    let [before, held, after] = ["a.png", "b.png", "c.png"].map(|name| fs::read(guest.home.path(name)).unwrap());
    assert!(before != held && before == after);
}

#[test]
fn a_spectator_follows_each_player_and_flies_and_is_sent_what_is_near() {
    let init = "world.class('thing', { model = { shape = 'sphere' } })
        events.on('start', function() world.spawn('thing', { name = 'cloud', position = vector.create(300, 130, 0) }) end)
        events.on('player_joined', function(player)
            player:possess(world.spawn('thing', { name = player.name, position = vector.create(player.id * 300, 0, 0) }))
        end)";
    // It has a camera of its own, as a game would.
    let client = "events.on('frame', function()
        for _, thing in ipairs(world.all()) do
            if thing.name == 'cloud' then print('a cloud') end
            if camera.position and vector.magnitude(thing.position - camera.position) < 8 then print('by ' .. thing.name) end
        end
        camera.look_at(vector.create(0, 0, 9), vector.zero)
    end)";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/client.lua", &format!("{GREETER}\n{client}"))]);
    let server = Server::start(&sandbox, "m --set net_distance=60");
    let [mut ann, bo] = ["Ann", "Bo"].map(|name| join(&Guest::new(name), &server.address, ""));
    let mut eve = join(&Guest::new("Eve"), &server.address, "--spectate");
    ann.says("* Eve has come to watch");
    eve.prints("by Ann");
    eve.send("action spectate_next on");
    eve.prints("by Bo");
    bo.quit();
    eve.prints("by Ann");
    eve.send("action spectate_rise 1; action spectate_fast on");
    eve.prints("a cloud");
    assert!(!ann.quit().stdout.contains("a cloud"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_chat_key_takes_the_keyboard_from_the_game_and_can_be_rebound() {
    let init = "input.action('poke', { keys = 'p' })
        input.on('poke', 'started', function() print('poked') end)
        events.on('tick', function() print('tick') end)";
    let sandbox = Sandbox::script(init);
    let display = XServer::start(&sandbox, [320, 240]);
    let mut live = display.play(&sandbox, "m --bind 127.0.0.1:0 --exec 'bind text_chat u'");
    live.prints("tick");
    display.xdotool("key u h i space t h e r e Return");
    assert_eq!(live.says("[chat] <Player> "), "hi there");

    assert!(eventually(|| !is_prompt_shown(&display)));
    display.xdotool("key u");
    // Keys of the same frame as the chat key still reach the game.
    assert!(eventually(|| is_prompt_shown(&display)));
    display.xdotool("key y p Return");
    assert_eq!(live.says("[chat] <Player> "), "yp");
    assert!(eventually(|| !is_prompt_shown(&display)));

    display.xdotool("key u n o");
    assert!(eventually(|| is_prompt_shown(&display)));
    display.xdotool("key Escape");
    assert!(eventually(|| !is_prompt_shown(&display)));
    // No menu has opened.
    display.xdotool("key p");
    live.prints("poked");
    let run = live.terminate();
    assert_eq!((chat_in(&run.stderr).len(), run.stdout.matches("poked").count()), (2, 1));
}

/// Whether the screen has a long run of the colour of a text field.
fn is_prompt_shown(display: &XServer) -> bool {
    let screen = display.screen();
    let is_well = |pixel: &&[u8]| pixel[..3] == [19, 12, 7];
    screen.rchunks_exact(4).filter(is_well).count() > 1000
}
