//! Levels: making their entities, choosing them, and editing them.

use crate::support::{Sandbox, assert_has};

const CLASSES: &str = r#"
world.class("thing", {
    properties = { size = 1 },
    body = { kind = "static" },
    on_open = function(self, sender, how) print(self.name, sender.name, how) end,
})
"#;

const YARD: &str = "[[entity]]\nclass = 'thing'\nname = 'lever'\nposition = [1, 0, 0]\nsize = 2\nlinks.door = 'door'\n\
    events = [{ on = 'pulled', target = 'door', send = 'open' }]\n\n\
    [[entity]]\narchetype = 'gate'\nname = 'door'\nposition = [5, 0, 0]\nlinks.lever = 'lever'\n\n\
    [[entity]]\narchetype = 'gate'\nposition = [9, 0, 0]\n";

const CAVE: &str = r#"<Objects Up="Z">
  <Entity Name="cart" EntityClass="thing" EntityId="40" Pos="10,20,1" Rotate="0.7071068,0,0,0.7071068" Scale="2,2,2"/>
  <Entity Name="lamp" Archetype="gate" ParentId="40" Pos="0,3,0"><Properties size="9"><Light on="yes"/></Properties></Entity>
</Objects>"#;

fn levels(script: &str) -> Sandbox {
    Sandbox::new(&[
        ("m/init.lua", &format!("{CLASSES}{script}")),
        ("m/data/things.ltx", "[gate]\nclass = thing\nsize = 4"),
        ("m/levels/yard.toml", YARD),
        ("m/levels/cave.xml", CAVE),
    ])
}

const MODE: &str =
    "game.mode('play', { level = 'levels/yard.toml', on_start = function() print(world.all()[1].name) end })";

#[test]
fn all_entities_exist_and_are_linked_before_any_on_spawn() {
    let sandbox = levels(
        "world.patch('thing', { on_spawn = function(self)
            local other = self:linked('door') or self:linked('lever')
            print(self.id, world.count(), other and other.id, other and other.size)
            if self.id == 1 then world.spawn('extra') end
        end })
        world.class('extra', {})
        events.on('start', function() print(#world.load_level('yard'), world.all('extra')[1].id) end)",
    );
    assert_eq!(sandbox.play("m", 0).lines(), ["1\t3\t2\t4", "2\t4\t1\t2", "3\t4\tnil\tnil", "3\t4"]);
}

#[test]
fn an_on_spawn_may_destroy_or_steer_a_later_entity() {
    let sandbox = levels(
        "world.patch('thing', {
            states = { open = { on_enter = function(self) print('enter', self.id) end } },
            on_spawn = function(self)
                print('spawn', self.id)
                if self.id == 1 then world.get(2):goto_state('open') world.get(3):destroy() end
            end,
        })
        events.on('start', function() print(#world.load_level('yard')) end)",
    );
    assert_eq!(sandbox.play("m", 0).lines(), ["spawn\t1", "spawn\t2", "enter\t2", "2"]);
}

#[test]
fn names_links_and_event_targets_outlast_a_load() {
    let sandbox = levels(MODE);
    sandbox.play("m --save a", 1);
    let mut game = sandbox.load(&["m"], "a");
    game.command("lua lever, door = world.find('lever'), world.find('door')");
    assert_eq!(game.ask("lever:linked('door') == door, door:linked_from('door')[1] == lever"), "true true");
    assert_eq!(
        game.command("lua lever:broadcast('kicked') lever:broadcast('pulled', 'hard')").prints(),
        ["door\tlever\thard"]
    );
    assert!(game.command("lua door:destroy() lever:broadcast('pulled')").prints().is_empty());
}

#[test]
fn an_xml_level_places_turns_scales_and_attaches() {
    let mut game = levels("").host(&["m"]);
    game.command("lua cart, lamp = unpack(world.load_level('m/levels/cave.xml'))");
    game.command("lua function round(v) return vector.floor(v + vector.one / 2) end");
    // CryEngine's forward is +Y, and a quarter turn about Z takes that to -X.
    assert_eq!(game.ask("cart.position, round(cart.forward), round(lamp.position)"), "10, 1, -20 -1, 0, 0 4, 1, -20");
    assert_eq!(game.ask("lamp.parent == cart, lamp.size, lamp.Light.on, cart.scale.x"), "true 9 true 2");
    let drop = "math.round(physics.raycast(vector.create(10, 12, -20), vector.create(0, -1, 0), 20).distance * 10)";
    assert_eq!(game.ask(drop), "100");
}

#[test]
fn a_bad_entry_is_reported_with_its_line_and_the_rest_loads() {
    let sandbox = levels(
        "events.on('start', function() print(#world.load_level('yard'), world.find('lever'):linked('door')) end)",
    );
    sandbox.edit("m/levels/yard.toml", "'gate'\nname", "'gait'\nname");
    sandbox.edit(
        "m/levels/yard.toml",
        "[9, 0, 0]\n",
        "[9, 0, 0]\n[[entity]]\nclass = 'thign'\n[[entity]]\nclass = 'thing'\nstate = 'x'",
    );
    let run = sandbox.run("m --headless --ticks 1").exits(0).says("yard.toml:9").says("unknown archetype `gait`");
    let run = run.says("yard.toml:18").says("did you mean `m:thing`?").says("yard.toml:20").says("unknown state");
    assert_eq!(run.lines(), ["2\tnil"]);
}

#[test]
fn a_level_that_takes_too_much_memory_suspends_its_mod() {
    let sandbox = levels("game.mode('play', { level = 'yard' })");
    sandbox.write("m/data/things.ltx", format!("[gate]\nclass = thing\nlist = {}", "1,".repeat(20_000)));
    sandbox.write("m/levels/yard.toml", "[[entity]]\narchetype = 'gate'\n".repeat(2000));
    sandbox.run("m --headless --ticks 1 --set script_memory_mb=8 --report r.json").exits(0).says("too much memory");
    assert!(sandbox.json("r.json")["entities"].as_u64().unwrap() < 1000);
}

#[test]
fn a_mode_loads_its_level_before_on_start_and_passes_it_on() {
    let sandbox = levels(&format!("{MODE} game.mode('child', {{ extends = 'play' }})"));
    assert_eq!(sandbox.play("m --mode child", 0).lines(), ["lever"]);
    sandbox.write("n/init.lua", "game.patch('m:play', { level = 'm/levels/cave.xml' })");
    assert_eq!(sandbox.play("m n --mode child", 0).lines(), ["cart"]);
}

#[test]
fn a_missing_level_is_named_with_those_that_exist() {
    let sandbox = levels(MODE);
    sandbox.run("m --headless --ticks 1 --level moon").exits(1).says("no level `moon`").says("m/levels/cave.xml");
    sandbox.remove("m/levels/yard.toml");
    sandbox.run("m --headless --ticks 1").exits(1).says("no level `levels/yard.toml`").says("m/init.lua:7");
}

#[test]
fn the_level_option_replaces_the_modes_own_and_lasts() {
    let sandbox = levels(MODE);
    for path in ["cave", "m/levels/cave.xml", "mods/m/levels/cave.xml"] {
        assert_eq!(sandbox.play(&format!("m --level {path} --save a"), 1).lines(), ["cart"]);
    }
    assert_eq!(sandbox.play("--load a --exec 'lua game.set_mode(game.current_mode)'", 2).lines(), ["cart"]);
    assert_eq!(levels("").play("m --level cave --exec 'lua print(world.count())'", 1).lines(), ["2"]);
}

#[test]
fn a_replay_carries_the_level() {
    let sandbox = levels(MODE);
    sandbox.play("m --level cave --record a.replay", 70);
    assert_eq!(sandbox.run("replay a.replay --headless").exits(0).lines(), ["cart"]);
}

#[test]
fn an_edited_level_reaches_what_play_left_alone() {
    let sandbox = levels(MODE);
    let mut game = sandbox.host(&["m"]);
    game.command("lua lever, door, other = unpack(world.all()) door:teleport(vector.create(6, 0, 0))").prints();
    sandbox.write("m/levels/yard.toml", format!("[[entity]]\nclass = 'thing'\n{YARD}"));
    sandbox.edit("m/levels/yard.toml", "[1, 0, 0]\nsize = 2", "[2, 0, 0]\nsize = 3");
    sandbox.edit("m/levels/yard.toml", "[5, 0, 0]", "[7, 0, 0]");
    sandbox.edit("m/data/things.ltx", "4", "5");
    sandbox.write("m/levels/draft.toml", "unused, and = = broken");
    game.command("reload");
    assert_eq!(game.ask("lever.position.x, lever.size, door.position.x, door.size, other.size"), "2 3 6 5 5");

    sandbox.edit("m/levels/yard.toml", "size = 3", "size = = 4");
    assert_has(&game.command("reload").said(), "the old code goes on");
}

#[test]
fn saves_change_nothing_in_a_game_of_levels() {
    let sandbox = levels(&format!(
        "{MODE} timer.every(0.05, function()
            world.load_level(game.tick % 2 == 0 and 'cave' or 'yard')
            world.spawn('gate')
            world.all()[1]:destroy()
        end)"
    ));
    sandbox.run("verify m --level cave --ticks 20 --every 1").exits(0).says("the game is the same up to tick 20");
}

#[test]
fn a_written_level_can_be_played_and_the_one_before_it_is_kept() {
    let script = r#"world.class('post', {})
        game.mode('only', { on_start = function() print(world.count('post'), game.level) end })
        console.command('write', '', function(name, count)
            game.write_level(name, ('[[entity]]\nclass = "m:post"\n'):rep(count))
        end)"#;
    let sandbox = Sandbox::new(&[("m/init.lua", script)]);
    sandbox.run("verify m --ticks 2 --exec 'write yard 2'").exits(0).says("wrote");
    assert!(!sandbox.path("mods/my_levels").exists());
    sandbox.play("m --exec 'write yard 1; wait 2; write yard 3'", 5);
    assert_eq!(
        sandbox.play("m my_levels --level my_levels/levels/yard.toml", 1).lines(),
        ["3\tmy_levels/levels/yard.toml"]
    );
    let old = sandbox.read("mods/my_levels/levels/yard.toml.old");
    assert_eq!(old.matches("m:post").count(), 1);
    sandbox.run("m --headless --ticks 1 --exec 'write ../yard 1'").says("small letters, digits");
}
