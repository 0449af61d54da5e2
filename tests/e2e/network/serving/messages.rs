//! What `net.on` lets through.

use super::{Guest, Sandbox, Server};
use crate::support::assert_has;

#[test]
fn a_handler_gets_only_the_arguments_that_it_declares() {
    let server = "world.class('c', {})
        events.on('start', function() world.spawn('c', { name = 'here' }) end)
        net.on('buy', function(_, ...) print('buy', ...) end, { args = {
            { type = 'string', choices = { 'rope' } }, { type = 'integer', min = 1, max = 9 }, 'boolean?',
        } })
        net.on('aim', function(_, at, whom) print('aim', at.x, whom.name) end,
            { args = { { type = 'vector', max = 5 }, 'entity' } })
        net.on('tune', function(_, level) print('tune', level) end, { args = { 'number' } })";
    let client = "events.on('frame', function()
        if game.frame_count > 1 then return end
        for _ = 1, 50 do
            for _, args in ipairs({ {}, { 'gold', 1 }, { 'rope', 1.5 }, { 'rope', 10 }, { 'rope', '1' }, { 'rope', 1, 0 },
                { 'rope', 1, true, 'more' } }) do net.send('buy', unpack(args)) end
        end
        net.send('buy', 'rope', 9)
        net.send('aim', vector.create(6, 0, 0), world.find('here'))
        net.send('aim', vector.create(3, 0, 0), 1)
        net.send('aim', vector.create(4, 0, 0), world.find('here'))
        for _, level in ipairs({ 0 / 0, 1 / 0, 0.5 }) do net.send('tune', level) end
    end)";
    let run = Sandbox::new(&[("m/init.lua", server), ("m/client.lua", client)]).play("m", 3);
    assert_eq!(run.lines(), ["buy\trope\t9", "aim\t4\there", "tune\t0.5"]);
    assert_eq!(run.stderr.matches("a message `buy` was refused").count(), 6, "{}", run.stderr);
    run.says("argument 2 is beyond its `min` or `max`").says("m/init.lua:3");
}

#[test]
fn a_rate_allows_a_burst_and_then_holds_through_a_reload() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "net.on('shout', function() print(game.tick) end, { rate = 3 })"),
        ("m/client.lua", "events.on('frame', function() net.send('shout') end)"),
    ]);
    let mut game = sandbox.host(&["m"]);
    game.ticks(10).command("reload").ticks(55);
    assert_eq!(game.prints(), ["2", "3", "4", "22", "42", "62"]);
    assert_has(&game.said(), "faster than its `rate`");
}

#[test]
fn mistakes_in_what_a_handler_accepts_are_named() {
    for (options, said) in [
        ("{ args = { 'strnig' } }", "argument 1: unknown type \"strnig\""),
        ("{ args = { 'any', { type = 'number', min = 2, max = 1 } } }", "argument 2: `min` must not be above `max`"),
        ("{ args = { { type = 'entity', max = 1 } } }", "takes no `min` or `max`"),
        ("{ rate = 0 }", "`rate` must be from"),
        ("{ rates = 1 }", "did you mean `rate`?"),
    ] {
        Sandbox::script(&format!("net.on('m', print, {options})")).run("check m").exits(1).says(said);
    }
}

#[test]
fn a_message_that_makes_a_handler_overrun_suspends_no_mod() {
    let server = "net.on('count', function(_, times) print('counting') for _ = 1, times do end end)
        net.on('pad', function(_, width) print('padding') mod.shared.text = ('x'):rep(width) end)
        net.on('hello', function() print('hello') end)";
    let client = "local has_sent
        events.on('frame', function()
            if has_sent then return end
            has_sent = true
            for _ = 1, 3 do net.send('count', 1e15) net.send('pad', 1e9) end
            net.send('hello')
        end)";
    let sandbox = Sandbox::new(&[("m/init.lua", server), ("m/client.lua", client)]);
    let limits = "--set script_timeout_ms=400 --set script_memory_mb=64";
    let mut server = Server::start(&sandbox, &format!("m {limits} --record r.replay --report r.json"));
    let _ann = server.admit(&Guest::new("Ann"), "");
    server.prints("hello");
    let run = server.quit().says("`count` ran for too long").says("`pad` used too much memory");
    assert_eq!(run.lines(), ["counting", "padding", "hello"]);
    assert_eq!(sandbox.json("r.json")["mods"][0]["status"], "running");
    let replay = sandbox.run("replay r.replay --headless").exits(0).says("the replay matches");
    assert_eq!(replay.lines(), run.lines());
}
