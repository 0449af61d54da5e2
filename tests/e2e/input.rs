//! Actions, phases, contexts and bindings, in both realms.

use tidelock::ActionValue::{Axis, Button};

use crate::support::{Sandbox, assert_has};

/// Prints the tick and the phase, for each phase of `act`.
const TRACE: &str = "for _, phase in { 'started', 'ongoing', 'triggered', 'completed', 'canceled' } do
    input.on('act', phase, function(player)
        assert(player:in_phase('act', phase))
        print(game.tick .. ' ' .. phase)
    end)
end\n";

fn traced(declarations: &str) -> Sandbox {
    Sandbox::script(&format!("{declarations}\n{TRACE}"))
}

/// The phases of a button with these options, which is down for some ticks from the first.
fn phases(options: &str, ticks: u64) -> String {
    let mut game = traced(&format!("input.action('act', {{ {options} }})")).host(&["m"]);
    game.host.set_action("act", Button(true));
    game.ticks(ticks).host.set_action("act", Button(false));
    game.ticks(3).prints().join(", ")
}

#[test]
fn a_plain_action_triggers_while_it_is_held() {
    assert_eq!(phases("", 2), "1 started, 1 triggered, 2 triggered, 3 completed");
    assert_eq!(phases("", 0), "1 started, 1 triggered, 2 completed");
}

#[test]
fn a_hold_triggers_once_or_is_canceled() {
    assert_eq!(phases("hold = 2 / 60", 5), "1 started, 1 ongoing, 2 ongoing, 3 triggered, 6 completed");
    assert_eq!(phases("hold = 2 / 60", 2), "1 started, 1 ongoing, 2 ongoing, 3 canceled");
}

#[test]
fn a_tap_triggers_at_a_quick_release() {
    assert_eq!(phases("tap = 2 / 60", 2), "1 started, 1 ongoing, 2 ongoing, 3 triggered, 3 completed");
    assert_eq!(phases("tap = 2 / 60", 5), "1 started, 1 ongoing, 2 ongoing, 3 canceled");
}

#[test]
fn an_interval_repeats() {
    assert_eq!(phases("interval = 2 / 60", 3), "1 started, 1 triggered, 2 ongoing, 3 triggered, 4 completed");
}

#[test]
fn a_hold_and_a_context_go_on_through_a_save_a_reload_and_a_replay() {
    let sandbox = Sandbox::script(
        "input.context('car')
        input.action('act', { hold = 0.5, context = 'car' })
        events.on('player_joined', function(player) player:set_context('car', true) end)
        input.on('act', 'triggered', function(player, _, seconds) print(game.tick, seconds, player:held_for('act')) end)",
    );
    sandbox.put("keys.txt", "5 act on\n50 act off");
    let whole = sandbox.play("m --input keys.txt --report whole.json --record r.replay", 60);
    assert_eq!(whole.lines(), ["35\t0.5\t0.5"]);
    sandbox.play("m --input keys.txt --save half", 20);
    let rest = sandbox.play("m --input keys.txt --load half --report rest.json --exec 'wait 5; reload'", 40);
    assert_eq!(rest.lines(), whole.lines());
    assert_eq!(sandbox.hash_in("rest.json"), sandbox.hash_in("whole.json"));
    assert_eq!(sandbox.run("replay r.replay --headless").exits(0).lines(), whole.lines());
}

#[test]
fn an_exclusive_context_cancels_and_silences_what_is_below_it() {
    let sandbox = traced(
        "input.context('talk', { exclusive = true })
        input.action('act', { tap = 1 })
        input.action('pick', { kind = 'axis', context = 'talk', scale = 2 })
        events.on('tick', function()
            local player = game.players()[1]
            player:set_context('talk', true)
            if game.tick == 2 then print(player:action('act'), player:action('pick')) end
        end)",
    );
    let mut game = sandbox.host(&["m"]);
    game.host.set_action("act", Button(true));
    game.host.set_action("pick", Axis(9.0));
    assert_eq!(game.ticks(3).prints(), ["1 started", "1 ongoing", "2 canceled", "false\t2"]);
}

#[test]
fn a_change_of_mode_resets_contexts() {
    let sandbox = Sandbox::script(
        "input.context('car')
        game.mode('play', { on_player_joined = function(player)
            print(player:in_context('car'))
            player:set_context('car', true)
        end })",
    );
    let mut game = sandbox.host(&["m"]);
    assert_eq!(game.ticks(1).command("lua game.set_mode('m:play')").ticks(2).prints(), ["false", "false"]);
}

#[test]
fn a_headless_client_sees_scripted_input_and_keeps_its_own_actions_to_itself() {
    let client = "input.action('map', { keys = 'm', hold = 2 / 60 })
        input.on('map', 'triggered', function() print(game.tick, 'map') end)
        input.on('jump', 'started', function(value) print(game.tick, value, input.value('move').y) end)";
    let init = "input.action('jump') input.action('move', { up = 'w' })";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/client.lua", client)]);
    sandbox.put("with.txt", "1 move 0 0.5\n2 jump on\n3 map on");
    sandbox.put("without.txt", "1 move 0 0.5\n2 jump on");
    assert_eq!(sandbox.play("m --input with.txt --report a.json", 9).lines(), ["2\ttrue\t0.5", "5\tmap"]);
    sandbox.play("m --input without.txt --report b.json", 9);
    assert_eq!(sandbox.hash_in("a.json"), sandbox.hash_in("b.json"));
}

#[test]
fn scripted_input_moves_the_pointer() {
    let client = "events.on('frame', function() print(input.pointer and input.pointer.x + input.pointer.y) end)";
    let sandbox = Sandbox::new(&[("m/client.lua", client)]);
    sandbox.put("keys", "2 pointer 640 300");
    assert_eq!(sandbox.play("m --input keys", 3).lines(), ["nil", "940", "940"]);
}

#[test]
fn prompts_follow_the_bind_command() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "input.action('use', { keys = { 'pad_x', 'e' } })
            input.action('move', { up = 'w', down = 's', left = 'a', right = 'd', stick = 'left' })",
        ),
        ("m/client.lua", "events.on('frame', function() print(input.key_name('use'), input.key_name('move')) end)"),
    ]);
    let mut game = sandbox.host(&["m"]);
    for (line, expected) in [
        ("bind", "E\tW/S/A/D"),
        ("bind use ctrl+f; bind move.up i", "Ctrl+F\tI/S/A/D"),
        ("unbind use; bind move default", "nil\tW/S/A/D"),
    ] {
        assert_eq!(game.command(line).ticks(1).prints(), [expected]);
    }
    for (line, help) in [("bind use spcae", "`space`"), ("bind mvoe", "`move`"), ("bind move w", "move.up, move.down")]
    {
        assert_has(&game.command(line).said(), help);
    }
}

#[test]
fn bindings_edited_by_hand_keep_all_that_they_hold() {
    use tidelock_sim::{ActionDef, ActionPart, ControlScheme};

    let text = "jump = ['Space', 'nokey']\nslot = 1\ngone = ['x']\nodd = nan\nfire = true\n[absent]\nleft = 'q'";
    let mut bindings: tidelock_view::Bindings = toml::from_str(text).unwrap();
    let keys = [(ActionPart::Keys, vec!["z".to_owned()])];
    let button = |name: &str| ActionDef { name: name.into(), keys: keys.clone().into(), ..ActionDef::default() };
    let scheme = ControlScheme { actions: ["jump", "slot", "fire"].map(button).into(), contexts: Vec::new() };
    let first = scheme.actions.iter().map(|action| bindings.keys(action, ActionPart::Keys)[0].to_string());
    assert_eq!(first.collect::<Vec<_>>(), ["space", "1", "z"]);
    assert_eq!(bindings.faults(&scheme).len(), 2);
    bindings.set(&scheme.actions[0], ActionPart::Keys, &[]);
    let written = toml::to_string(&bindings).unwrap();
    ["jump = []", "gone = [\"x\"]", "left = \"q\""].iter().for_each(|line| assert_has(&written, line));
    assert_eq!(toml::from_str::<tidelock_view::Bindings>(&written).unwrap(), bindings);
}

#[test]
fn faulty_declarations_say_where_and_what_to_do() {
    for (file, source, help) in [
        ("init", "input.action('a', { keys = 'ctrl+spcae' })", "did you mean `space`"),
        ("init", "input.action('a', { keys = 'a', up = 'w' })", "one kind of action"),
        ("init", "input.action('a', { tap = 1, hold = 1 })", "two actions"),
        ("init", "input.action('a', { context = 'car' })", "`input.context`"),
        ("init", "input.action('a', { dead_zone = 1 })", "from 0 to 0.95"),
        ("init", "input.action('a') input.on('a', 'cancelled', print)", "completed, canceled"),
        ("init", "for n = 1, 1e6 do input.action('a' .. n) end", "at most 512 actions"),
        ("client", "input.action('jump') input.on('jmup', 'started', print)", "did you mean `jump`"),
    ] {
        let sandbox = Sandbox::new(&[(&format!("m/{file}.lua"), source)]);
        sandbox.run("m --headless --strict --ticks 1").exits(1).says(help).says(&format!("m/{file}.lua:1"));
    }
}
