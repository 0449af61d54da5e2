outpost-red = Red
outpost-blue = Blue

outpost-deathmatch = Deathmatch
outpost-deathmatch-about = Everyone against everyone, in a small arena.
outpost-deathmatch-goal = Everyone is an enemy. Get the most kills.

outpost-team-deathmatch = Team deathmatch
outpost-team-deathmatch-about = Red against Blue, for the most kills.
outpost-team-deathmatch-goal = Each kill scores for your team.

outpost-ctf = Capture the flag
outpost-ctf-about = Steal their flag, and keep yours.
outpost-ctf-goal = Bring the enemy's flag to your own.

outpost-domination = Domination
outpost-domination-about = Take three points, and hold them.
outpost-domination-goal = Stand at A, B or C to take it. Each that you hold scores.

outpost-vip = VIP
outpost-vip-about = One team escorts the VIP to the escape zone, and the other hunts him.
outpost-vip-escort = Escort the VIP to the green beam. He moves while you are near.
outpost-vip-hunt = Kill the VIP before he reaches the green beam.
outpost-vip-name = VIP
outpost-vip-waiting = VIP has no escort
outpost-vip-zone = Escape zone
outpost-vip-killed = The VIP is dead
outpost-vip-escaped = The VIP has escaped
