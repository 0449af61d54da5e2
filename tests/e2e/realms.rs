//! What passes between the simulation and the client, the player and the console.

use tidelock::ActionValue;

use crate::support::{Sandbox, assert_has};

const HERO: &str = "
    world.component('health', { properties = { health = 9, gear = { 'hat' } }, replicate = { 'health', 'gear' } })
    world.class('hero', { components = { 'health' }, properties = { secret = 1 }, states = { idle = {} } })
    game.mode('only', { on_player_joined = function(player)
        player:possess(world.spawn('hero', { name = 'ann', state = 'idle', position = vector.one }))
    end })
    events.on('tick', function() player = game.players()[1] end)
";

/// A game in which the player has a hero, with more of each realm's script.
fn realms(simulation: &str, client: &str) -> Sandbox {
    Sandbox::new(&[("m/init.lua", &format!("{HERO}{simulation}")), ("m/client.lua", client)])
}

#[test]
fn the_client_sees_only_replicated_fields() {
    let sandbox = realms(
        "events.on('tick', function() player.entity.health = game.tick end)",
        "events.on('frame', function(dt)
            local hero = game.player.entity
            assert(hero == world.find('ann') and hero == world.all('health')[1] and hero == world.get(hero.id))
            assert(hero:is_a('hero') and hero:is_in_state('idle') and world.near(vector.zero, 2)[1] == hero)
            assert(player == nil and dt == 1 / 60 and game.current_mode == 'm:only')
            print(game.tick, hero.class, hero.position, hero.health, hero.gear[1], hero.secret)
        end)",
    );
    assert_eq!(sandbox.play("m", 2).lines(), ["1\tm:hero\t1, 1, 1\t1\that\tnil", "2\tm:hero\t1, 1, 1\t2\that\tnil"]);
}

#[test]
fn shared_data_overwrites_no_table_that_a_client_has_put_in_its_place() {
    let sandbox = realms(
        "mod.shared.score = 3",
        "mod.shared = math
        events.on('frame', function() print(mod.shared.score, _G.math.score, _G.math.pi == nil) end)",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["3\tnil\tfalse"]);
}

#[test]
fn the_client_cannot_change_what_it_sees() {
    let sandbox = realms(
        "mod.shared.scores = { 1 }",
        "events.on('frame', function()
            local hero = game.player.entity
            for _, seen in ipairs({ hero, hero.gear, mod.shared, mod.shared.scores, game.player, game.player.shared }) do
                print((pcall(function() seen.health = 0 end)))
            end
        end)",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["false"; 6]);
}

#[test]
fn shared_data_follows_the_simulation_and_leaves_out_what_is_not_plain() {
    let sandbox = realms(
        "events.on('tick', function()
            mod.shared.tick, mod.shared.code = game.tick, print
            mod.shared.first = game.tick == 1 or nil
            player.shared.target = { entity = player.entity }
        end)",
        "local shared = mod.shared
        events.on('frame', function()
            print(shared.tick, shared.first, shared.code, game.player.shared.target.entity == game.player.entity)
        end)",
    );
    assert_eq!(sandbox.play("m", 2).lines(), ["1\ttrue\tnil\ttrue", "2\tnil\tnil\ttrue"]);
}

#[test]
fn what_is_left_out_of_shared_data_gets_one_warning_with_its_mod_and_key() {
    let sandbox = realms(
        "mod.shared.code = print
        events.on('tick', function() player.shared.menu = { act = function() end } end)",
        "events.on('frame', function() end)",
    );
    sandbox.write("first/init.lua", "");
    let run = sandbox.play("first m", 5).says("`mod.shared.code` of mod `m` is a function");
    let run = run.says("`player.shared.menu.act` of mod `m` is a function").says("--> m/init.lua:9");
    assert_eq!(run.stderr.matches("warning: ").count(), 2, "{}", run.stderr);
}

#[test]
fn the_client_keeps_hold_of_an_entity_that_goes() {
    let sandbox = realms(
        "events.on('tick', function() if game.tick == 2 then player.entity:destroy() end end)",
        "events.on('frame', function()
            hero = hero or game.player.entity
            print(hero.id, hero.alive, game.player.entity ~= nil, world.count())
        end)",
    );
    assert_eq!(sandbox.play("m", 2).lines(), ["1\ttrue\ttrue\t1", "1\tfalse\tfalse\t0"]);
}

#[test]
fn messages_cross_as_copies_and_arrive_before_timers() {
    let sandbox = realms(
        "timer.every(2 / 60, print, 'timer')
        net.on('ask', function(sender, hero, gap, data)
            print('asked', game.tick, sender == player, hero == player.entity, gap, data.way, #data.bytes)
            sender:send('answer', data, hero)
            data.way = 'changed'
        end)",
        "net.on('answer', function(data, hero) print('answered', game.tick, data.way, hero.name) end)
        events.on('frame', function()
            if game.tick == 1 then net.send('ask', game.player.entity, nil, { way = vector.one, bytes = '\\0\\255' }) end
        end)",
    );
    let expected = ["asked\t2\ttrue\ttrue\tnil\t1, 1, 1\t2", "timer", "answered\t2\t1, 1, 1\tann"];
    assert_eq!(sandbox.play("m", 3).lines(), expected);
}

#[test]
fn each_realm_has_its_own_events_and_modules() {
    let script = "require('counter').count += 1
        events.on('ping', function() print('REALM', require('counter').count) end)";
    let sandbox = realms(
        &format!("{} events.on('tick', function() events.emit('ping') end)", script.replace("REALM", "simulation")),
        &format!("{} events.on('frame', function() events.emit('ping') end)", script.replace("REALM", "client")),
    );
    sandbox.write("m/counter.lua", "return { count = 0 }");
    assert_eq!(sandbox.play("m", 1).lines(), ["simulation\t1", "client\t1"]);
}

#[test]
fn nothing_that_a_client_does_alone_changes_the_game() {
    let hash = |client: &str| {
        let sandbox = realms("events.on('tick', function() print(math.random(1000), {}) end)", client);
        let mut game = sandbox.host(&["m"]);
        let lines = game.ticks(3).prints();
        (lines, game.host.state_hash())
    };
    assert_eq!(hash("events.on('frame', function() hud.text(math.random() .. tostring({})) end)"), hash(""));
}

#[test]
fn an_action_keeps_its_value_and_a_press_lasts_one_tick() {
    let sandbox = realms(
        "input.action('jump', { keys = 'space' })
        input.action('lean', { negative = 'q', positive = 'e' })
        events.on('tick', function() print(player:action('jump'), player:pressed('jump'), player:action('lean')) end)",
        "",
    );
    let mut game = sandbox.host(&["m"]);
    game.host.set_action("jump", ActionValue::Button(true));
    game.host.set_action("lean", ActionValue::Axis(-0.5));
    game.ticks(2).host.set_action("jump", ActionValue::Button(false));
    assert_eq!(game.ticks(1).prints(), ["true\ttrue\t-0.5", "true\tfalse\t-0.5", "false\tfalse\t-0.5"]);
}

#[test]
fn console_commands_get_words_and_variables_keep_their_type() {
    let sandbox = realms(
        "local speed, loud = console.var('speed', 1, ''), console.var('loud', false, '')
        console.command('show', '', function(id, ...) print(world.get(id).name, speed.value + 1, loud.value, ...) end)",
        "",
    );
    let mut game = sandbox.host(&["m"]);
    assert_has(&game.ticks(1).command("speed 2.5; loud on; speed fast").said(), "`speed` must be a number");
    assert_eq!(game.command("reload; show 1 \"b; c\" 3").prints(), ["ann\t3.5\ttrue\tb; c\t3"]);
}

#[test]
fn a_fault_in_what_a_player_shares_is_not_put_down_to_the_first_mod() {
    let looped = "events.on('player_joined', function(player) player.shared.all = player.shared end)";
    let sandbox = Sandbox::new(&[("first/init.lua", ""), ("m/init.lua", looped), ("m/client.lua", "")]);
    let problems = sandbox.host(&["first", "m"]).ticks(2).problems();
    let problem = problems.iter().find(|problem| problem.message.contains("player.shared")).unwrap();
    assert_eq!(problem.mod_id, None);
}
