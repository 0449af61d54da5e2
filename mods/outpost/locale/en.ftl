outpost-mission = The beacon
outpost-mission-about = Break into the outpost, hold its beacon, and get away.

## Actions

outpost-move = Move
outpost-look = Look
outpost-turn = Look with keys
outpost-sprint = Sprint
outpost-jump = Jump
outpost-fire = Fire
outpost-zoom = Zoom
outpost-view = Change the view
outpost-again = Play again

## The mission

outpost-reach = Reach the beacon inside the outpost
outpost-hold = Hold the ring while the beacon transmits
outpost-return = Get back into the ring
outpost-run = Signal sent. Run for the landing pad
outpost-reinforcements = Reinforcements!
outpost-won = MISSION COMPLETE
outpost-lost = MISSION FAILED
outpost-score = Time { $time }  ·  Guards down { $kills }
outpost-what-next = { $again } to play again  ·  F9 to load

## The HUD

outpost-health = HEALTH  { $health }
outpost-heat = HEAT
outpost-overheated = OVERHEATED
outpost-controls = { $fire } fire  ·  { $zoom } zoom  ·  { $sprint } sprint  ·  { $jump } jump  ·  { $view } view
outpost-hints = F5 save  ·  F9 load  ·  Esc menu  ·  red barrels explode

## Subtitles

outpost-heard-blast = [an explosion]
outpost-heard-alarm = [an alarm wails]
