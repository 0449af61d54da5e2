//! Shots that are judged by what the shooter saw.

use crate::support::{Sandbox, assert_has};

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
