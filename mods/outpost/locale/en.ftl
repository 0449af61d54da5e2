## People

outpost-islanders = Islanders
outpost-raiders = Raiders
outpost-hero = You
outpost-soldier = Raider
outpost-heavy = Heavy
outpost-brute = Brute
outpost-archer = Archer
outpost-officer = Officer
outpost-villager = Islander
outpost-trader = Anselm's stall

## Equipment

outpost-jeep = Jeep
outpost-launch = Boat
outpost-drive = Drive
outpost-board = Take the helm
outpost-man = Man the gun
outpost-machine-gun = Machine gun
outpost-machete = Machete
outpost-machete-about = Three blows in a row, and a guard.
outpost-pistol = Pistol
outpost-pistol-about = Light, quick and always there.
outpost-carbine = Rusty carbine
outpost-carbine-about = What raiders carry. It soon jams.
outpost-rifle = Assault rifle
outpost-rifle-about = Hits twice as hard as a carbine, and straighter.
outpost-shotgun = Shotgun
outpost-shotgun-about = Ends an argument within ten paces.
outpost-sniper = Marksman's rifle
outpost-sniper-about = One shot, from far away. Use the scope.
outpost-flamer = Flamethrower
outpost-flamer-about = Sets things alight. Mind the wind.
outpost-bow = Bow
outpost-bow-about = Silent. Hold to draw, and let go.
outpost-launcher = Rocket launcher
outpost-launcher-about = For raiders who keep together.
outpost-mortar = Mortar
outpost-mortar-about = Drops a bomb where you look.
outpost-charge = Remote charges
outpost-charge-about = Throw them down, walk away, and set them off.
outpost-grenade = Grenade
outpost-grenade-about = Goes off after two and a half seconds.
outpost-firebomb = Firebomb
outpost-firebomb-about = Lights dry grass, tents and huts.
outpost-medkit = Medkit
outpost-medkit-about = Closes wounds.
outpost-binoculars = Binoculars
outpost-binoculars-about = They mark the enemies that you look at.
