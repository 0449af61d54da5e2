"""The arena of the match modes: 120 by 72 m on an islet, and the same after a half turn."""

import random
from math import hypot, pi

from .land import FLOOR, Land, noise, ramp
from .sites import EAST, NORTH, SOUTH, WEST, Site

HEIGHT = 4


def outside(x: float, z: float) -> float:
    """Metres beyond the fence."""
    return hypot(max(0, abs(x) - 60), max(0, abs(z) - 36))


def shape(x: float, z: float) -> float:
    beyond = outside(x, z)
    dunes = ramp(beyond, 6, 30) * ramp(beyond, 75, 40) * 16 * max(0, noise(abs(x), z, 60) + 0.35)
    mound = 1.6 * ramp(hypot(x, z), 22, 8)
    return max(FLOOR, HEIGHT + mound + dunes - max(0, beyond - 35) * 0.14)


def growth(x: float, z: float) -> tuple[float, float]:
    return ramp(outside(x, z), 4, 16) * 0.6, ramp(noise(abs(x), z if x > 0 else -z, 30), 0.1, 0.7) * 0.8


def half(s: Site, team: str, flank: str) -> None:
    """The half toward -X."""
    s.line("palisade", 8, (-60, -36), (60, -36))
    s.line("palisade", 8, (-60, 36), (-60, -36))
    s.place(f"{team}_base", -49, 0, EAST, 9)
    s.place(f"{team}_flag", -47, 0, EAST)
    s.place(f"{team}_spawn", -54, 0, EAST, 4)
    s.place(f"point_{flank}", -14, -25, EAST, 5)
    for at, (x, z) in enumerate([(-53, 28), (-55, -29), (-30, 30), (-28, -30)]):
        s.place(f"spawn_{at + (1 if team == 'red' else 5)}", x, z, EAST, 3)
    for at, (x, z) in enumerate([(-46, 16), (-25, 6), (-2, -30)]):
        s.place(f"pickup_{at + (1 if team == 'red' else 4)}", x, z, EAST, 1)
    s.put("wall", (-39, 0, EAST), (-21, -20, 1))
    s.put(f"{team}_banner", (-41, 5), (-41, -5))
    s.put("hut", (-46, 16, EAST), (-12, 23, EAST))
    s.put("tent", (-53, -19, EAST))
    s.tower(f"{team}_tower", -38, -16, EAST)
    s.put("container", (-27, 13, 0.3), (-4, -17, WEST), (-34, -28, 0))
    s.put("sandbags", (-39, 9, EAST), (-31, -7, EAST), (-13, -30, NORTH), (-9, -25, EAST), (-35, 25, EAST))
    s.put("block", (-18, 4, WEST), (-13, -9, 0.9), (-22, 28, WEST))
    s.put("ruin", (-6, 0, WEST), (-1, 7, SOUTH))
    s.put("boulder", (-24, -4, 1))
    s.put("log_pile", (-11, 12, 0.6), (-46, -27, WEST))
    s.put("crate", (-30, 4), (-30.2, 5.2, 0.3), (-19, -29), (-3, 29))
    s.put("lamp", (-43, -7, SOUTH), (-17, -20, EAST))
    s.land.wear(*s.at(-49, 0), 11)
    s.land.wear(*s.at(-14, -25), 7)
    for x in range(-40, 0, 2):
        s.land.wear(*s.at(x, 8 * ramp(abs(x + 30), 30, 0)), 3.5)
    for kind, x, z in [("oak", -20, 17), ("birch", -29, -13), ("pine", -41, 31), ("bush", -16, 9), ("bush", -27, -22)]:
        s.land.plant(kind, *s.at(x, z))


def make() -> Land:
    land = Land("arena", (1, 1), shape, growth)
    half(Site(land, (0, 0)), "red", "a")
    half(Site(land, (0, 0), pi), "blue", "c")
    land.wear(0, 0, 9)
    land.place("point_b", 0, 0, 0, 5)
    land.place("escape", 53, -28, WEST, 5)
    land.place("arena", 0, 0, 0, 70)
    chance = random.Random("arena")
    for _ in range(520):
        x, z = chance.uniform(-125, 125), chance.uniform(-100, 100)
        if outside(x, z) > 5 and land.height(x, z) > 1.5:
            land.plant("palm" if land.height(x, z) < 3 else chance.choice(["pine", "pine", "oak", "birch"]), x, z)
    return land
