//! Shots that are judged by what the shooter saw.

use super::relay::Relay;
use super::support::{Guest, Server};
use crate::support::{Live, Sandbox, assert_has};

/// A runner goes to and fro, 3 m before the player's character. Each attack is made twice in one tick, in the same
/// direction: once as nobody's, and once as the player's.
const RANGE: &str = "
require('@std/character')
require('@std/inventory')
require('@std/life')
local v, taken = vector.create, nil
data.add('gun', { like = 'std_rifle', spread = 0, spread_growth = 0, spread_moving = 0, wear = 0, magazine = 0, ammo = '' })
data.add('blade', { like = 'std_sword', range = 4, arc = 0.3, wear = 0 })
world.class('floor', { body = { size = v(99, 1, 99) } })
world.class('soldier', { components = { 'character', 'life', 'armed' } })
world.class('runner', {
    body = { kind = 'character', shape = 'capsule', radius = 0.4, height = 1.8 },
    eye = function(self) return self.position + v(0, 0.6, 0) end,
    on_update = function(self) self.velocity = v((game.tick + 30) % 120 < 60 and 6 or -6, self.velocity.y, 0) end,
    on_damage = function(_, blow) taken = blow.is_head_shot and 'head' or 'body' end,
})
events.on('start', function()
    world.spawn('floor', { position = v(0, -0.5, 0) })
    world.spawn('runner', { name = 'runner', position = v(0, 0.91, -3) })
end)
events.on('player_joined', function(player)
    local soldier = world.spawn('soldier', { position = v(0, 0.91, 0), weapon = mod.settings.weapon })
    player:possess(soldier)
end)
events.on('player_left', function(player) print('left with a lag of ' .. player.lag) end)
net.on('attack', function(player, point)
    local function attack(as)
        taken, player.entity.player = 'nothing', as
        player.entity:aim_at(point)
        player.entity:discharge()
        return taken
    end
    local is_behind = player.lag >= 0.15 and player.lag <= 0.5
    print(('nobody hits %s, the player hits %s, behind: %s'):format(attack(nil), attack(player), tostring(is_behind)))
end)";

/// Attacks when it sees the runner pass: with the gun at the head, and with the blade behind, so that only its arc hits.
const MARKSMAN: &str = "
local last = 0
events.on('frame', function()
    local runner = world.find('runner')
    local x = runner and runner.position.x or 0
    if x * last < 0 then
        local is_gun = mod.settings.weapon == 'gun'
        net.send('attack', runner.position + (is_gun and vector.create(0, 0.6, 0) or vector.create(last > 0 and 0.9 or -0.9, 0, 0)))
    end
    if x ~= 0 then last = x end
end)";

/// A server of the range, and a client that plays on it through a bad link. The fields end in this order.
struct Range {
    client: Live,
    server: Server,
    _relay: Relay,
    sandbox: Sandbox,
}

impl Range {
    fn open(weapon: &str, options: &str) -> Self {
        let manifest = format!("[settings.weapon]\ndefault = '{weapon}'");
        let sandbox = Sandbox::new(&[("m/mod.toml", &manifest), ("m/init.lua", RANGE), ("m/client.lua", MARKSMAN)]);
        let server = Server::start(&sandbox, &format!("m --strict {options}"));
        let (relay, address) = server.bad_link(8);
        let client = Guest::new("Ann").join(&address, "");
        Self { client, server, _relay: relay, sandbox }
    }
}

#[test]
fn a_distant_players_head_shot_hits_where_the_same_shot_would_miss_and_the_replay_holds() {
    const HIT: &str = "nobody hits nothing, the player hits head, behind: true";
    let mut range = Range::open("gun", "--record range.replay");
    for command in ["reload", "save s; load s", "save s"] {
        range.server.prints(HIT);
        range.server.send(command);
    }
    range.server.prints(HIT);
    range.client.quit();
    assert_eq!(range.server.prints("left with a lag of "), "0");
    let played = range.server.quit();
    let replayed = range.sandbox.run("replay range.replay --headless").exits(0);
    let shots = |text: &str| text.lines().filter(|line| line.contains("hits")).collect::<Vec<_>>().join("\n");
    assert_eq!(shots(&replayed.stdout), shots(&played.stdout));
}

#[test]
fn a_distant_players_blow_reaches_what_they_saw_in_its_arc() {
    Range::open("blade", "").server.prints("nobody hits nothing, the player hits body, behind: true");
}

#[test]
fn the_local_player_has_no_lag_and_sees_things_where_they_are() {
    let sandbox = Sandbox::script(
        "local v, crate = vector.create, nil
        world.class('crate', { body = { kind = 'kinematic' } })
        events.on('start', function() crate = world.spawn('crate', { velocity = v(30, 0, 0) }) end)
        timer.every(1, function()
            local player = game.players()[1]
            local hit = physics.raycast(crate.position + v(0, 9, 0), v(0, -1, 0), 20, { seen_by = player })
            print(player.lag, hit.entity == crate, crate:position_seen_by(player) == crate.position)
            print(pcall(physics.raycast, v(0, 9, 0), v(0, -1, 0), 20, { seen_by = crate }))
        end)",
    );
    let run = sandbox.play("m", 60);
    assert_eq!(run.lines()[0], "0\ttrue\ttrue");
    assert_has(run.lines()[1], "`seen_by`: expected a player");
}
