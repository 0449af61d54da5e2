-- Counts each player's kills: `tidelock outpost kill_tally`. Their client can read `player.shared`.

events.on("killed", function(victim, hit)
    local player = hit.attacker and hit.attacker.player
    if not player or victim == hit.attacker or not victim.team then return end
    local tally = player.shared.tally or { kills = 0, head_shots = 0 }
    tally.kills, tally.at = tally.kills + 1, game.time
    if hit.is_head_shot then tally.head_shots = tally.head_shots + 1 end
    player.shared.tally = tally
end)
