//! Reloads, saves, loads and replays, with players connected.

use super::{Guest, Sandbox, Server, WALK, walker};

const GREET: &str = "local said
    events.on('frame', function()
        local pawn = game.player and game.player.entity
        local now = pawn and ('old code sees player %d as pawn %d'):format(game.player.id, pawn.id)
        if now and now ~= said then print(now) end
        said = now
    end)";

fn sandbox() -> Sandbox {
    Sandbox::new(&[("m/init.lua", WALK), ("m/client.lua", GREET)])
}

#[test]
fn an_edit_reaches_the_players_and_a_broken_one_does_not() {
    let sandbox = sandbox();
    let mut server = Server::start(&sandbox, "m");
    let mut ann = server.admit(&Guest::new("Ann"), "");
    ann.prints("old code sees player 1");
    sandbox.edit("m/client.lua", "local said", "local said = = 1");
    server.says("the reload failed");
    server.admit(&Guest::new("Late"), "").prints("old code sees player 2");
    sandbox.write("m/client.lua", GREET.replace("old code", "new code"));
    assert_eq!(ann.prints("new code sees"), " player 1 as pawn 1");

    let run = ann.quit();
    assert_eq!(run.stdout.matches("old code").count(), 1, "{}", run.stdout);
    assert!(!run.stderr.contains("error"), "{}", run.stderr);
    let run = server.quit();
    assert_eq!(run.stdout.matches("player_joined\t1").count(), 1, "{}", run.stdout);
    assert!(!run.stdout.contains("code sees"), "{}", run.stdout);
}

#[test]
fn players_follow_loads_and_restarts_and_the_recording_of_all_that_replays() {
    let (sandbox, ann, bob) = (sandbox(), walker("Ann"), walker("Bob"));
    let mut server = Server::start(&sandbox, "m --record all.replay --report served.json");
    let first = server.admit(&ann, "--input walk");
    server.until("game.players()[1].entity.position.z < -0.1");
    server.send("save early");
    server.says("early.save");
    first.quit();
    server.prints("player_left");
    let mut second = server.admit(&bob, "--input walk");
    second.prints("player 2 as pawn 2");

    server.send("restart");
    assert_eq!(server.prints("player_joined\t1"), "\tBob\t1");
    second.prints("player 1 as pawn 1");
    server.until("game.players()[1].entity.position.z < -0.1");

    server.send("load early");
    assert_eq!(server.prints("player_joined"), "\t2\tBob\t2");
    assert_eq!(server.prints("player_left"), "\t1\tAnn\t1");
    second.prints("player 2 as pawn 2");
    server.send("reload");
    server.says("reloaded");
    server.send("lua from = world.get(2).position.z");
    server.until("world.get(2).position.z < from - 0.5");
    assert_eq!(server.eval("world.get(1).velocity == vector.zero"), "true");
    server.quit();

    sandbox.run("replay all.replay --headless --strict --report replayed.json").exits(0).says("the replay matches");
    let (served, replayed) = (sandbox.json("served.json"), sandbox.json("replayed.json"));
    assert_eq!(served["state_hash"], replayed["state_hash"]);
    let (figures, phases) = (&served["server"], served["frame_phases"].as_array().unwrap());
    let visits: Vec<_> = figures["players"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(visits, ["Ann", "Bob"]);
    assert!(figures["sent_bytes"].as_u64() > figures["players"][1]["sent_bytes"].as_u64(), "{figures}");
    assert!(figures["network_ms"]["mean"].as_f64() > Some(0.0) && phases.iter().any(|it| it["name"] == "network"));
}

#[test]
fn a_service_tells_its_players_and_carries_on_from_its_own_save() {
    let (sandbox, ann, bob) = (sandbox(), Guest::new("Ann"), Guest::new("Bob"));
    let mut server = Server::start(&sandbox, "m --resume world");
    server.close_stdin();
    let guests = [server.admit(&ann, ""), server.admit(&bob, "")];
    server.signal("TERM");
    server.finish().exits(0);
    guests.into_iter().for_each(|guest| drop(guest.finish().exits(0).says("the server is shutting down")));

    let mut server = Server::start(&sandbox, "m --resume world");
    assert_eq!(server.eval("#game.players() .. ' ' .. world.count('m:pawn')"), "0 2");
    let _bob = server.admit(&bob, "");
    assert_eq!(server.prints("player_joined"), "\t2\tBob\t2");
    server.quit();

    // Alone, one plays player 1, who is still Ann's afterwards.
    let alone = sandbox.play("m --load world --save world", 2);
    assert_eq!(alone.lines()[..2], ["player_left\t2\tBob\t2", "player_joined\t1\tPlayer\t1"]);
    let mut server = Server::start(&sandbox, "m --resume world");
    let _ann = server.admit(&ann, "");
    assert_eq!(server.prints("player_joined"), "\t1\tAnn\t1");
    server.quit();

    sandbox.put("savegames/world.save", "damaged");
    sandbox.run("serve m --bind 0 --resume world").exits(1).says("world.previous.save");
}

#[test]
fn a_server_with_no_save_named_autosaves_as_it_quits() {
    let sandbox = sandbox();
    let mut server = Server::start(&sandbox, "m");
    server.send("lua world.spawn('m:pawn')");
    server.quit();
    assert_eq!(Server::start(&sandbox, "--load autosave-1").eval("world.count('m:pawn')"), "1");
}

#[test]
fn a_player_can_join_a_paused_server() {
    let sandbox = sandbox();
    let mut server = Server::start(&sandbox, "m --set paused=true");
    server.admit(&Guest::new("Ann"), "").says("joined Tidelock server as player 1");
    assert_eq!(server.eval("game.tick"), "0");
}
