//! Levels that are a grid of sectors.

mod faults;
mod repeatable;

use crate::support::{Game, Sandbox, assert_has, eventually};

/// Ten sectors in a row along X. One loads within 40 m, and unloads beyond 56 m.
const ROW: &str = "[grid]\nsize = 64\ndistance = 40\nread_time = 0.1\nthings_per_tick = 5\n\
    terrain = { heights = 'flat.r16', range = [0, 10] }\n\
    [[grid.sectors]]\nfrom = [0, 0]\nto = [9, 0]\nfile = 'row/{x}.toml'\n";

/// What the terrain of each counts for.
const TERRAIN_BYTES: u64 = 65 * 65 * 16;

const SCRIPT: &str = r#"
world.class("ground", { body = { friction = 0.9 } })
world.class("rock", { properties = { hits = 0 }, body = { kind = "static" }, model = {} })
world.class("crate", { body = { kind = "dynamic" } })
world.class("walker", { body = { kind = "character", shape = "capsule", radius = 0.4, height = 1.8 } })
world.class("eye", {})

local function at(x, y) return vector.create(x, y or 1, 32) end
mod.shared.log = {}
for _, name in ipairs({ "loaded", "unloaded" }) do
    events.on("sector_" .. name, function(x) table.insert(mod.shared.log, name .. x) end)
end

game.mode("play", { level = "row", on_start = function() console.set("switch_distance", 30) end })
game.mode("empty", {})
game.provide("test", {
    at = at,
    states = function()
        local letters = { unloaded = ".", loading = "~", loaded = '#', failed = "!" }
        local row = ""
        for x = 0, 9 do row = row .. letters[sectors.state(x, 0)] end
        return row
    end,
    news = function()
        local news = table.concat(mod.shared.log, " ")
        mod.shared.log = {}
        return news
    end,
    floor = function(x)
        local hit = physics.raycast(vector.create(x, 500, 10), vector.create(0, -1, 0), 1000)
        return hit and math.round(hit.point.y) + 0
    end,
    watch = function(x)
        local eye = world.find("eye") or world.spawn("eye", { name = "eye" })
        eye:teleport(at(x))
        world.add_observer(eye)
    end,
})
"#;

fn rock(name: &str, x: u32) -> String {
    format!("[[entity]]\nclass = 'rock'\nname = '{name}'\nposition = [{x}, 0.5, 40]\n")
}

/// Unnamed rocks in the first sector, each with its number as `hits`.
fn rocks(count: u32) -> String {
    (0..count)
        .map(|at| format!("[[entity]]\nclass = 'rock'\nposition = [{}, 0.5, 50]\nhits = {at}\n", at + 1))
        .collect()
}

/// The row, with a rock in each sector.
fn row(script: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[
        ("m/mod.toml", "default_mode = 'play'"),
        ("m/init.lua", &format!("{SCRIPT}{script}")),
        ("m/levels/row.toml", ROW),
    ]);
    sandbox.write("m/levels/flat.r16", [0; 65 * 65 * 2]);
    (0..10).for_each(|x| sandbox.write(&sector(x), rock(&format!("rock{x}"), x * 64 + 30)));
    sandbox
}

fn sector(x: u32) -> String {
    format!("m/levels/row/{x}.toml")
}

/// Starts the row, with the script's test functions in the console's `t`.
fn start(sandbox: &Sandbox) -> Game {
    let mut game = sandbox.host(&["m"]);
    game.command("lua t = game.service('test')");
    game
}

/// Puts the observer at some X, and lets all settle.
fn watch(game: &mut Game, x: u32) -> &mut Game {
    game.command(&format!("lua t.watch({x})")).ticks(60)
}

fn states(game: &mut Game) -> String {
    game.ask("t.states()")
}

#[test]
fn sectors_follow_an_observer_and_lag_behind_it() {
    let mut game = start(&row(""));
    assert_eq!(states(watch(&mut game, 10)), "#.........");
    assert_eq!(states(watch(&mut game, 23)), "#.........");
    assert_eq!(states(watch(&mut game, 25)), "##........");
    assert_eq!(states(watch(&mut game, 9)), "##........");
    assert_eq!(states(watch(&mut game, 7)), "#.........");
    assert_eq!(states(watch(&mut game, 352)), "....###...");
    assert_eq!(game.ask("t.news()"), "loaded0 loaded1 unloaded1 unloaded0 loaded5 loaded4 loaded6");
    assert_eq!(game.ask("t.floor(10), t.floor(352), sectors.state(0, 1), sectors.at(t.at(352))"), "nil 0 nil 5 0");

    game.command("lua world.add_observer(world.spawn('m:eye', { position = t.at(630) }))").ticks(60);
    assert_eq!(states(&mut game), "....###..#");
}

#[test]
fn a_teleported_player_waits_for_their_ground() {
    let mut game = start(&row(""));
    game.command("lua hero = world.spawn('m:walker', { position = t.at(10) }) game.players()[1]:possess(hero)")
        .ticks(60);
    game.command("lua hero:teleport(t.at(500, 3))").ticks(12);
    assert_eq!(game.ask("hero.awaits_ground, hero.position.y, sectors.state(7, 0)"), "true 3 loading");
    game.ticks(90);
    assert_eq!(game.ask("hero.awaits_ground, hero.grounded, math.round(hero.position.y)"), "false true 1");
}

#[test]
fn a_player_walks_over_the_seams_without_a_stop() {
    let mut game = start(&row("local stops = 0
        world.patch('walker', { on_update = function(self)
            self.velocity = vector.create(20, self.velocity.y, 0)
            if game.tick > 60 and (self.awaits_ground or not self.grounded) then stops = stops + 1 end
            self.stops = stops
        end })"));
    game.command("lua hero = world.spawn('m:walker', { position = t.at(10) }) game.players()[1]:possess(hero)")
        .ticks(900);
    assert_eq!(game.ask("hero.stops, hero.position.x > 300, math.round(hero.position.y)"), "0 true 1");
}

#[test]
fn with_no_observer_only_the_ground_under_bodies_loads() {
    let mut game = start(&row(""));
    assert_has(&game.ticks(60).said(), "there is no observer");
    assert_eq!(states(&mut game), "..........");
    game.command("lua crate = world.spawn('m:crate', { position = t.at(160, 3) })").ticks(150);
    assert_eq!(game.ask("t.states(), math.round(crate.position.y * 10)"), "..#....... 5");
}

#[test]
fn an_always_online_body_holds_its_ground_far_from_all_observers() {
    let mut game = start(&row(""));
    watch(&mut game, 10)
        .command("lua crate = world.spawn('m:crate', { position = t.at(480, 3), can_switch_offline = false })");
    game.ticks(600);
    assert_eq!(game.ask("t.news(), math.round(crate.position.y * 10)"), "loaded0 loaded7 5");
    game.command("lua crate.can_switch_offline = true").ticks(30);
    assert_eq!(game.ask("t.news(), crate.online, math.round(crate.position.y * 10)"), "unloaded7 false 5");
}

#[test]
fn changes_to_a_sector_survive_its_unloading_and_a_save() {
    let sandbox = row("");
    sandbox.write(&sector(0), [rock("broken", 5), rock("moved", 6), rock("hit", 7)].concat());
    let mut game = start(&sandbox);
    watch(&mut game, 10)
        .command("lua moved, hit, ground = world.find('moved'), world.find('hit'), sectors.ground(0, 0)");
    game.command("lua world.find('broken'):destroy() moved:teleport(t.at(15)) hit.hits = 3 ground.mark = 'trodden'");
    assert_eq!(states(watch(&mut game, 630)), ".........#");
    assert_eq!(game.ask("hit.alive, hit.online, ground.alive, ground.online"), "true false true false");
    game.host.save("a").unwrap();

    let mut game = sandbox.load(&["m"], "a");
    watch(&mut game, 10);
    assert_eq!(game.ask("world.find('broken'), world.count('m:rock'), world.count('m:ground')"), "nil 3 2");
    assert_eq!(game.ask("world.find('moved') == moved, moved.position.x, hit.hits, hit.online"), "true 15 3 true");
    assert_eq!(game.ask("sectors.ground(0, 0) == ground, ground.mark, t.floor(10)"), "true trodden 0");
}

#[test]
fn terrain_that_a_script_changed_or_destroyed_stays_so() {
    let mut game = start(&row(""));
    watch(&mut game, 96).command("lua sectors.ground(1, 0):destroy()");
    game.command("lua sectors.ground(0, 0):set_body({ shape = 'heightfield', size = vector.create(64, 1, 64), heights = { { 4, 4 }, { 4, 4 } } })");
    watch(&mut game, 630).command("reload");
    watch(&mut game, 64).command("reload");
    assert_eq!(game.ask("t.states(), t.floor(10), t.floor(100)"), "##........ 4 nil");
}

#[test]
fn the_memory_of_an_unloaded_sector_is_freed() {
    let sandbox = row("");
    sandbox.write("m/levels/fine.r16", vec![0; 513 * 513 * 2]);
    sandbox.write(&sector(0), "terrain.heights = '../fine.r16'");
    let mut game = start(&sandbox);
    let held = |game: &mut Game, x| {
        let counted: u64 = watch(game, x).ask("(sectors.memory())").parse().unwrap();
        game.host.save("a").unwrap();
        let mut save = zip::ZipArchive::new(std::fs::File::open(sandbox.path("savegames/a.save")).unwrap()).unwrap();
        let saved: u64 = (0..save.len()).map(|index| save.by_index(index).unwrap().size()).sum();
        [counted, game.host.report().mods[0].memory_bytes as u64, saved]
    };
    let (near, far) = (held(&mut game, 10), held(&mut game, 630));
    assert!(near.iter().zip(far).all(|(near, far)| *near > far + (3 << 20)), "{near:?} {far:?}");
    assert_eq!(far[0], TERRAIN_BYTES + rock("rock9", 606).len() as u64);
}

#[test]
fn dependencies_come_in_first_and_leave_last() {
    let sandbox = row("world.patch('rock', { on_spawn = function(self) print(self.name) end })");
    sandbox.write(&sector(0), format!("dependencies = [[5, 0]]\n{}", rock("near", 5)));
    sandbox.write(&sector(5), format!("dependencies = [[8, 0], [0, 0]]\n{}", rock("far", 330)));
    let mut game = start(&sandbox);
    game.command(
        "lua events.on('sector_loaded', function(x) if x == 0 then print(t.floor(330), t.floor(550)) end end)",
    );
    assert_eq!(watch(&mut game, 10).prints(), ["rock8", "far", "near", "0\t0"]);
    assert_eq!(states(&mut game), "#....#..#.");
    assert_eq!(watch(&mut game, 544).prints(), ["rock7", "rock9"]);
    assert_eq!(states(&mut game), ".......###");
}

#[test]
fn preloads_are_served_from_memory_while_their_sector_is_in() {
    let sandbox = row("");
    sandbox.write(&sector(0), "preload = ['notes/first.txt']\npreload_later = ['m/later']");
    sandbox.write("m/notes/first.txt", "first");
    sandbox.write("m/later/deep/second.txt", "second");
    let mut game = start(&sandbox);
    game.command("lua t.watch(10)");
    assert!((0..60).any(|_| states(game.ticks(1)) == "#........."));
    sandbox.remove("m/notes");
    assert_eq!(game.ask("(vfs.read('m/notes/first.txt'))"), "first");

    // Nothing tells when the second tier is there, but that the disk no longer counts.
    let is_held = |game: &mut Game| {
        let path = sandbox.path("mods/m/later/deep/second.txt");
        let text = std::fs::read(&path).unwrap();
        sandbox.put("new", [&text[..], b"+"].concat());
        std::fs::rename(sandbox.path("new"), &path).unwrap();
        game.ask("(vfs.read('m/later/deep/second.txt'))").len() <= text.len()
    };
    assert!(eventually(|| is_held(&mut game)));
    watch(&mut game, 630);
    assert_eq!(game.ask("(vfs.read('m/notes/first.txt'))"), "nil");
    assert!(!is_held(&mut game));
}

#[test]
fn the_budget_admits_the_nearest_and_counts_a_shared_preload_once() {
    let sandbox = row("");
    sandbox.edit("m/levels/row.toml", "distance = 40", "distance = 1000");
    sandbox.write("m/shared.bin", vec![0; 700_000]);
    (0..10).for_each(|x| sandbox.write(&sector(x), "preload = 'shared.bin'"));
    let mut game = start(&sandbox);
    game.command("stream_memory_mb 1");
    for x in [352, 10] {
        game.command(&format!("lua t.watch({x})"));
        for _ in 0..90 {
            assert_eq!(game.ticks(1).ask("sectors.memory() <= 2 ^ 20"), "true");
        }
    }
    assert_eq!(
        game.ask("t.states(), sectors.memory()"),
        format!("#####..... {} 1048576", 700_000 + 5 * (TERRAIN_BYTES + 22))
    );
    assert_has(&game.said(), "some sectors within reach are not loaded");
}

#[test]
fn what_an_observer_stands_on_loads_over_the_budget_with_a_warning() {
    let sandbox = row("");
    sandbox.write("m/huge.bin", vec![0; 2 << 20]);
    [0, 5].into_iter().for_each(|x| sandbox.write(&sector(x), "preload = ['huge.bin']"));
    let mut game = start(&sandbox);
    game.command("stream_memory_mb 1").command("lua sectors.keep(5, 0)").ticks(60);
    assert_has(&game.said(), "a sector that a script keeps is not loaded");
    assert_eq!(states(watch(&mut game, 30)), "#.........");
    assert_has(&game.said(), "observers stand on are loaded, though they need more memory than stream_memory_mb (1)");
}

#[test]
fn things_go_in_a_few_each_tick_and_linked_ones_together() {
    let sandbox = row(
        "world.patch('rock', { on_spawn = function(self) if self.name == 'lever' then print(self:linked('door').name) end end })",
    );
    let lever = format!("{}links.door = 'door'\n", rock("lever", 1));
    sandbox.write(&sector(0), [lever, rocks(20), rock("door", 2)].concat());
    let mut game = start(&sandbox);
    game.command("lua t.watch(10)").ticks(12);
    assert_eq!(game.ticks(1).prints(), ["door"]);
    let mut counts = Vec::new();
    for _ in 0..5 {
        counts.push(game.ask("world.count('m:rock'), sectors.state(0, 0)"));
        game.ticks(1);
    }
    assert_eq!(counts, ["5 loading", "10 loading", "15 loading", "20 loading", "22 loaded"]);
}

#[test]
fn a_sector_left_half_full_is_finished_on_return() {
    let sandbox = row("");
    sandbox.write(&sector(0), rocks(40));
    let mut game = start(&sandbox);
    game.command("lua t.watch(10)").ticks(15);
    assert_eq!(watch(&mut game, 630).ask("world.count('m:rock'), t.news()"), "16 loaded9");
    watch(&mut game, 10).command("lua sum = 0 for _, rock in world.all('m:rock') do sum = sum + rock.hits end");
    assert_eq!(game.ask("world.count('m:rock'), sum"), "41 780");
}

#[test]
fn a_sector_is_kept_until_each_mod_has_released_it() {
    let mut game = start(&row(
        "game.patch('play', { run = function() sectors.keep(7, 0) task.wait_for('go') sectors.release(7, 0) end })",
    ));
    assert_eq!(states(watch(&mut game, 10)), "#......#..");
    game.command("lua_mod console; lua t = game.service('test')");
    assert_eq!(states(game.command("lua sectors.keep(7, 0) events.emit('go')").ticks(30)), "#......#..");
    assert_eq!(states(game.command("lua sectors.release(7, 0)").ticks(1)), "#.........");
    assert_has(&game.command("lua sectors.keep(70, 0)").said(), "the level has no sector 70, 0");
    assert_has(&game.command("lua sectors.state(0.5, 0)").said(), "sectors.at(position)");
}

#[test]
fn a_new_mode_ends_the_grid_and_the_same_one_starts_it_afresh() {
    let mut game = start(&row(""));
    watch(&mut game, 10).command("lua world.find('rock0'):destroy() world.load_level('m/levels/row')");
    assert_has(&game.said(), "this grid is ignored");
    game.command("lua game.set_mode('m:empty')")
        .command("lua crate = world.spawn('m:crate', { position = t.at(300) })");
    assert_eq!(game.ticks(5).ask("sectors.state(0, 0), crate.awaits_ground, (sectors.memory())"), "nil false 0");
    watch(game.command("lua game.set_mode('m:play')"), 10);
    assert_eq!(game.ask("world.find('rock0').alive, world.count()"), "true 3");
}
