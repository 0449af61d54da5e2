//! Whole games between real processes, most of them through a link that delays, reorders and loses packets.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::support::{Guest, Server};
use crate::support::{Live, Sandbox, eventually};
use crate::x_server::XServer;

/// The run to the enemy's flag and back takes about half a minute of game time.
const LONGEST_MATCH: Duration = Duration::from_secs(400);

/// Types the actions that each client's script prints into that client, until all have printed a result.
fn play_out(clients: &mut [Live]) -> Vec<String> {
    let (began, mut results) = (Instant::now(), vec![String::new(); clients.len()]);
    while results.iter().any(String::is_empty) {
        assert!(began.elapsed() < LONGEST_MATCH, "the match has no end: {results:?}");
        for (client, result) in clients.iter_mut().zip(&mut results) {
            for line in client.new_lines() {
                match line.strip_prefix("result ") {
                    Some(rest) => *result = rest.to_owned(),
                    None if line.starts_with("action ") => client.send(&line),
                    None => {}
                }
            }
        }
        sleep(Duration::from_millis(10));
    }
    results
}

#[test]
fn two_clients_with_no_mods_play_capture_the_flag_to_a_win() {
    let sandbox = Sandbox::new(&[
        ("flag_runner/mod.toml", include_str!("flag_runner/mod.toml")),
        ("flag_runner/init.lua", include_str!("flag_runner/init.lua")),
        ("flag_runner/client.lua", include_str!("flag_runner/client.lua")),
    ]);
    let rules = "--set outpost.fighters=0 --set outpost.score_limit=1";
    let mut server = Server::start(&sandbox, &format!("flag_runner --mode outpost:ctf --strict {rules}"));
    let (_relay, address) = server.bad_link(1);
    let guests = ["Red", "Blue"].map(Guest::new);
    let mut clients = guests.each_ref().map(|guest| {
        let mut client = guest.join(&address, "--strict --report report.json");
        assert_eq!(client.prints("team "), guest.name.to_lowercase());
        client
    });

    assert_eq!(play_out(&mut clients), ["red 1:0", "red 1:0"]);
    assert_eq!(server.prints("captured by "), "Red");
    assert_eq!(server.prints("won by "), "red");
    for (guest, client) in guests.iter().zip(clients) {
        client.quit();
        let network = &guest.home.json("report.json")["network"];
        assert!(network["downloaded_bytes"].as_u64().unwrap() > 0, "{network}");
    }
    server.quit();
}

/// All that either realm can tell of the world, on one line.
const CENSUS: &str = "
return function()
    local words = { 'rounds=' .. tostring(mod.shared.rounds) }
    for _, e in ipairs(world.all()) do
        local at, owner = e.position, e.parent and e.parent.id or 0
        local format = '%d:%s:%s:%s:%d:%s:%d:%.0f,%.0f,%.0f'
        local place = vector.floor(at + vector.create(0.5, 0.5, 0.5))
        words[#words + 1] = format:format(e.id, e.class, tostring(e.name), tostring(e.state), owner, tostring(e.label), e.count or 0, place.x + 0, place.y + 0, place.z + 0)
    end
    for _, player in ipairs(game.players()) do words[#words + 1] = player.name .. '=' .. (player.entity and player.entity.id or 0) end
    return table.concat(words, ' ')
end";

/// Crates come, go, move, change state and ride on one another, while `mod.shared.is_busy`.
const BUSTLE: &str = "
local census = require('./census')
local function spot() return vector.create(math.random(-30, 30), math.random(0, 5), math.random(-30, 30)) end
world.class('pawn', { model = { shape = 'sphere', radius = 0.5 } })
world.class('crate', {
    properties = { count = 0, label = 'new' },
    replicate = { 'label', count = 'integer' },
    model = { size = vector.create(1, 1, 1) },
    initial_state = 'shut',
    states = { shut = {}, open = {} },
})
game.mode('bustle', { on_player_joined = function(player) player:possess(world.spawn('pawn', { position = spot() })) end })
events.on('start', function() mod.shared.rounds = 0 end)
timer.every(0.05, function()
    if not mod.shared.is_busy then return end
    mod.shared.rounds = mod.shared.rounds + 1
    local fresh = world.spawn('crate', { position = spot(), name = 'crate_' .. mod.shared.rounds })
    local crates = world.all('crate')
    local function any() return crates[math.random(#crates)] end
    local other = any()
    other.count, other.label = other.count + 1, 'seen at ' .. game.tick
    any():goto_state('open')
    other = any()
    if not other.parent then other:teleport(spot()) end
    if other ~= fresh and not other.parent and math.random(4) == 1 then fresh:attach(other) end
    if #crates > 30 then any():destroy() end
end)
console.command('stir', '', function() mod.shared.is_busy = true end)
console.command('census', '', function()
    mod.shared.is_busy = false
    timer.after(0.1, function() print('census ' .. census()) end)
end)";

const ONLOOKER: &str = "
local census, last = require('./census'), nil
events.on('frame', function()
    local now = not mod.shared.is_busy and census()
    if now and now ~= last then print('census ' .. now .. ';') end
    last = now
end)";

/// Lets the world change for some rounds, stops it, and insists that each client comes to see what the server has.
#[track_caller]
fn agree(server: &mut Server, rounds: u32, clients: &mut [&mut Live]) -> String {
    server.until(&format!("mod.find('m').shared.rounds >= {rounds}"));
    server.send("census");
    let census = server.prints("census ");
    clients.iter_mut().for_each(|client| drop(client.prints(&format!("census {census};"))));
    census
}

#[test]
fn a_late_joiner_and_one_who_comes_back_see_what_the_others_see() {
    let sandbox = Sandbox::new(&[("m/init.lua", BUSTLE), ("m/client.lua", ONLOOKER), ("m/census.lua", CENSUS)]);
    let mut server = Server::start(&sandbox, "m --strict --exec stir");
    let (_relay, address) = server.bad_link(1);
    let [early, fickle, late] = ["Early", "Fickle", "Late"].map(Guest::new);
    let join = |server: &mut Server, guest: &Guest| {
        let client = guest.join(&address, "--strict");
        server.says(&format!("{} joined as ", guest.name));
        client
    };
    let (mut first, mut second) = (join(&mut server, &early), join(&mut server, &fickle));
    let before = agree(&mut server, 60, &mut [&mut first, &mut second]);
    let own = before.split(' ').find(|word| word.starts_with("Fickle=")).unwrap().to_owned();

    // It is killed, so the server still holds its place when it comes back.
    server.send("stir");
    drop(second);
    let mut third = join(&mut server, &late);
    let rounds = server.eval("mod.find('m').shared.rounds").parse::<u32>().unwrap();
    let mut second = join(&mut server, &fickle);
    let after = agree(&mut server, rounds + 60, &mut [&mut first, &mut second, &mut third]);
    assert!(after.split(' ').any(|word| word == own), "{own} is not in {after}");
    assert!(after.matches("m:crate").count() > 10 && after.matches("m:pawn").count() == 3, "{after}");
    [first, second, third].into_iter().for_each(|client| drop(client.quit()));
    server.quit();
}

/// Two players face each other from 4 m, the first in magenta and the second in green.
const MEETING: &str = "
local players = require('@std/players')
local size = vector.create(60, 1, 60)
world.class('floor', { body = { size = size }, model = { size = size, color = '#606060' } })
world.class('figure', { components = { 'character' } })
events.on('start', function() world.spawn('floor', { position = vector.create(0, -0.5, 0) }) end)
events.on('player_joined', function(player)
    local is_first = player.id == 1
    local model = { shape = 'capsule', radius = 0.5, height = 2, color = is_first and '#ff00ff' or '#00ff00', glow = true }
    local place, yaw = vector.create(0, 1, is_first and 2 or -2), is_first and 0 or math.pi
    players.spawn(player, 'figure', { position = place, rotation = vector.create(0, yaw, 0), fields = { model = model } })
end)";

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_windows_show_each_others_player() {
    let (host, guest) = (
        Sandbox::new(&[("m/init.lua", MEETING), ("m/client.lua", "require('@std/players/client')")]),
        Sandbox::new(&[]),
    );
    let screens = [&host, &guest].map(|sandbox| XServer::start(sandbox, [480, 270]));
    let mut first = screens[0].play(&host, "m --bind 127.0.0.1:0 --strict --set fps_max=30");
    let address = first.says("listening on ");
    let second = screens[1].play(&guest, &format!("join {address} --strict --set fps_max=30"));

    let is_green = |[red, green, blue]: [u8; 3]| green > 150 && red < 100 && blue < 100;
    let is_magenta = |[red, green, blue]: [u8; 3]| green < 100 && red > 150 && blue > 150;
    let middle = |screen: usize| screens[screen].pixel(240, 170);
    assert!(eventually(|| is_green(middle(0)) && is_magenta(middle(1))), "{:?} {:?}", middle(0), middle(1));

    // The guest steps aside, and each is gone from the middle of the other's window.
    screens[1].focus();
    screens[1].xdotool("keydown d");
    assert!(eventually(|| !is_green(middle(0)) && !is_magenta(middle(1))));
    screens[1].xdotool("keyup d");
    for game in [second, first] {
        game.terminate();
    }
}
