"""What stands on the island, and the names of its places."""

from collections.abc import Sequence
from math import cos, dist, pi, sin, tau

from .land import Land, Spot, facing
from .mesh import turned

VILLAGE, LIGHTHOUSE, ROADBLOCK, LOOKOUT = (-770, 365), (-535, 572), (-210, 318), (180, 135)
CAMP, TRADER, COVE, BASE = (300, 105), (222, 272), (596, 366), (450, -530)
NORTH, WEST, SOUTH, EAST = 0, pi / 2, pi, -pi / 2
# How high the middles of loose things are.
LIFTS = {"crate": 0.5, "drum": 0.48}


class Site:
    """A part of the land with an origin and a yaw of its own."""

    def __init__(self, land: Land, origin: Spot, yaw: float = 0) -> None:
        self.land, self.origin, self.yaw = land, origin, yaw

    def at(self, x: float, z: float) -> Spot:
        x, _, z = turned((x, 0, z), yaw=self.yaw)
        return self.origin[0] + x, self.origin[1] + z

    def put(self, kind: str, *spots: tuple[float, ...], room: float = 5) -> None:
        """Each spot is x, z and perhaps a yaw."""
        for x, z, yaw in ((*spot, 0)[:3] for spot in spots):
            self.land.put(kind, *self.at(x, z), self.yaw + yaw, room, LIFTS.get(kind, 0))

    def place(self, name: str, x: float, z: float, yaw: float = 0, radius: float = 2, up: float = 0) -> None:
        self.land.place(name, *self.at(x, z), self.yaw + yaw, radius, self.land.height(*self.at(x, z)) + up)

    def line(self, kind: str, length: float, start: Spot, end: Spot, skip: Sequence[int] = ()) -> None:
        """Pieces from one point to another, facing left as seen from above."""
        count = round(dist(start, end) / length)
        for at in range(count):
            if at not in skip:
                x, z = (a + (b - a) * (at + 0.5) / count for a, b in zip(start, end))
                self.put(kind, (x, z, facing(start, end) + pi / 2))

    def tower(self, name: str, x: float, z: float, yaw: float) -> None:
        self.put("watchtower", (x, z, yaw))
        self.place(name, x, z, yaw, 1, up=4.5)

    def stall(self, kind: str, name: str, x: float, z: float, yaw: float) -> None:
        self.put(kind, (x, z, yaw), room=6)
        stall = Site(self.land, self.at(x, z), self.yaw + yaw)
        stall.place(name, 0, -2.6)
        stall.place(name + "_keeper", 0, 0, radius=1)


def jetty(land: Land, start: Spot, yaw: float) -> Site:
    """Builds one where the beach falls to its deck, and returns it as a site."""
    site = Site(land, start, yaw)
    while land.height(*site.origin) > 1.25:
        site.origin = site.at(0, -0.25)
    land.put("jetty", *site.origin, yaw, y=1.25)
    land.put("lamp", *site.at(1.3, -27), yaw + WEST, y=1.25)
    land.clear(*site.at(0, 7), 7)
    return site


def village(land: Land) -> None:
    s = Site(land, VILLAGE)
    land.clear(*VILLAGE, 30)
    land.wear(*VILLAGE, 15)
    for z in range(10, 30, 3):
        land.wear(*s.at(0, z), 3)
    s.place("village", 0, 0, EAST, 50)
    s.put("safe_home", (-23, 0, EAST), room=9)
    s.place("safe_house", -23, 0, EAST, 4)
    s.place("start", -16, 0, EAST)
    s.place("car", 14, 1, EAST, 3)
    s.stall("shop_stall", "shop", -7, -13, SOUTH + 0.2)
    s.stall("medic_stall", "medic", 6, -14, SOUTH - 0.15)
    s.put("white_house", (-19, -19, -2.4), (36, -14, SOUTH), (-38, 13, -1.9), room=9)
    s.put("red_house", (22, 13, 0.1), (1, -30, SOUTH), (-38, -15, -2), room=9)
    s.put("tall_house", (20, -17, 2.9), (-17, 17, -0.7), (38, 11, 0.1), room=9)
    s.put("well", (-4, 2, 0.4))
    s.put("lamp", (11, -7, SOUTH), (-14, 6, EAST), (4, 14, WEST), (44, -8, SOUTH))
    s.put("fish_rack", (9, 22, 0.3), (-8, 26, -0.2))
    s.put("rowboat", (13, 34, 2.6), (-13, 37, 3.5), (18, 36, 2.9))
    s.put("crate", (-11.5, -12, 0.3), (-12, -10.7), (4, 27, 0.5), (16, 9))
    s.put("drum", (10, -13), (10.6, -12.2), (-3, 28))
    s.put("log_pile", (-24, -7))
    s.put("signpost", (50, 3, EAST))
    s.line("fence", 3, (42, -11), (60, -10))
    s.line("fence", 3, (44, 6), (59, 6))
    for at, (x, z) in enumerate([(2, 6), (8, 19), (26, -8), (-12, -6)]):
        s.place(f"villager_{at + 1}", x, z, at * 2)
    for kind, x, z in [("oak", 12, -27), ("birch", -28, -11), ("oak", 30, -26), ("palm", 12, 17), ("palm", -9, 21)]:
        land.plant(kind, *s.at(x, z))
    for x, z in [(16, -12), (31, -9), (27, 9), (-21, 7), (-14, -16)]:
        land.plant("bush", *s.at(x, z))
    pier = jetty(land, VILLAGE, SOUTH)
    land.put("rowboat", *pier.at(3, -23), SOUTH + 0.1, y=0.05)
    land.place("village_jetty", *pier.at(0, -27), SOUTH, y=1.25)


def roadblock(land: Land, road: list[Spot]) -> None:
    at = min(range(len(road)), key=lambda at: dist(road[at], ROADBLOCK))
    s = Site(land, road[at], facing(road[at], road[at - 4]))
    land.clear(*s.origin, 17)
    land.wear(*s.origin, 11)
    s.place("roadblock", 0, 0, 0, 18)
    s.line("barrier", 3, (-3, 0), (3, 0))
    s.put("block", (-5, 0, 0.1), (5, 0, -0.1))
    s.put("sandbags", (-7, 3, 0.4), (7.5, 2.5, -0.5))
    s.put("tent", (11, 10, WEST))
    s.put("crate", (-7, 7), (-8.2, 7.4, 0.4))
    s.put("lamp", (4.8, 1.5, WEST))
    s.put("banner", (-5.5, 1.6))
    s.place("roadblock_barrel", -5.2, 3.2)
    for at, (x, z) in enumerate([(-6.5, 4.6), (6.8, 4.2), (4.5, 9)]):
        s.place(f"roadblock_guard_{at + 1}", x, z)


def camp(land: Land) -> None:
    s = Site(land, CAMP)
    land.clear(*CAMP, 56)
    land.wear(*s.at(4, 0), 22)
    s.place("camp", 0, 0, SOUTH, 40)
    corners = [(-20, -32), (20, -32), (36, -20), (36, 20), (20, 32), (-20, 32), (-36, 20), (-36, -20)]
    for side, start in enumerate(corners):
        length = 8 if side % 2 == 0 else 6.7
        s.line("palisade", length, start, corners[(side + 1) % 8], {2: [2], 4: [2], 6: [1]}.get(side, []))
    s.put("gate", (0, 32, SOUTH), (36, 0, EAST))
    s.put("log_pile", (-36, 10.3, WEST))
    s.place("camp_south_gate", 0, 32, SOUTH, 4)
    s.place("camp_east_gate", 36, 0, EAST, 4)
    s.place("camp_gap", -36, 6.3, WEST)
    s.place("dry_grass", -60, 4, EAST, 24)
    s.tower("camp_tower_1", -14, 27, SOUTH)
    s.tower("camp_tower_2", 30, -13, EAST)
    s.tower("camp_tower_3", -19, -26, NORTH)
    for at, spot in enumerate([(-4, -21, SOUTH), (10, -21, SOUTH), (21, 16, WEST)]):
        s.put("hut", spot)
        s.place(f"camp_hut_{at + 1}", *spot)
    s.put("tent", (-28, -13, EAST), (-29, -5, EAST), (-28, 15, EAST), (-20, -3, EAST))
    s.put("fuel_tank", (-19, 7, 0), (-14.5, 7, 0))
    s.place("camp_fuel", -16.7, 7, 0, 5)
    s.put("radio_mast", (9, -8))
    s.place("camp_radio", 9, -10.2, SOUTH)
    s.put("nest", (7, 19, SOUTH - 0.4))
    s.place("camp_gun", 7, 19, SOUTH - 0.4, 1)
    s.put("campfire", (-8, -5))
    s.put("container", (22, -22, 0.9), (28, 7, WEST))
    s.put("sandbags", (-7, 16, SOUTH), (22, -6, EAST), (-27, 4, WEST), (13, 8, -2.2), (-7, 38, SOUTH), (7, 38, SOUTH))
    s.put("crate", (-7, 8), (-7.2, 9.2, 0.3), (-8.3, 8.4), (16, -12, 0.5), (17.2, -12.4), (13, 26), (14.2, 26.3, 0.2))
    s.put("drum", (3, -17), (3.6, -17.6), (16, 21))
    s.put("log_pile", (-13, -14, 0.4))
    s.put("lamp", (5, 29, WEST), (33, 5, NORTH), (3, -13, SOUTH), (-11, 2, EAST), (-24, 10, WEST), (15, 11, WEST))
    s.put("banner", (-6, 3), (6, 34))
    for at, (x, z) in enumerate([(-12, 10), (-22, 11), (18, -10), (10, 24)]):
        s.place(f"camp_barrel_{at + 1}", x, z, 0, 1)
    posts = [(-2, 27, SOUTH), (31, -2, EAST), (-30, 8, WEST), (-5, -2, WEST), (5, -11, SOUTH), (14, 14, WEST)]
    for at, post in enumerate(posts):
        s.place(f"camp_guard_{at + 1}", *post)
    land.roads["camp_patrol"] = [s.at(*at) for at in [(0, 22), (-10, 13), (-10, -10), (3, -11), (18, -3), (16, 4), (3, 12)]]
    land.roads["camp_perimeter"] = [s.at(x * 1.28, z * 1.32) for x, z in corners]
    for x, z in [(-46, 12), (-52, -2), (-64, 16), (-44, -14)]:
        land.plant("bush", *s.at(x, z))
    s.put("boulder", (-56, 22), (-70, -6, 1), (22, 56, 2))


def base(land: Land) -> None:
    s = Site(land, BASE)
    land.clear(*BASE, 44)
    land.wear(*BASE, 27)
    s.place("base", 0, 0, SOUTH, 30)
    s.place("base_gate", 0, 28, SOUTH, 4)
    corners = [(-28, -28), (28, -28), (28, 28), (-28, 28)]
    for side, start in enumerate(corners):
        s.line("wall", 8, start, corners[(side + 1) % 4], [3] if side == 2 else [])
    s.put("gate", (0, 28, SOUTH))
    s.tower("base_tower_1", -22, 22, SOUTH)
    s.tower("base_tower_2", 22, 22, SOUTH)
    s.put("hut", (-12, -18, SOUTH), (0, -18, SOUTH), (-19, -2, EAST))
    s.put("radio_mast", (18, -18))
    s.put("container", (20, -4, WEST), (20, 0, WEST))
    s.put("lamp", (5, 24, WEST), (-6, -10, SOUTH))
    s.put("banner", (7, 0))


def landmarks(land: Land) -> None:
    s = Site(land, LOOKOUT, facing(LOOKOUT, CAMP))
    for ahead in range(-4, 70, 8):
        land.clear(*s.at(0, -ahead), 10 + max(ahead, 0) * 0.3)
    s.place("lookout", 0, -7.5, 0, 8)
    s.put("ruin", (-5.5, -6, 0.5), (6, -3, 2))
    land.plant("birch", *s.at(-9, -1))
    s = Site(land, LIGHTHOUSE)
    s.put("lighthouse", (0, 0), room=22)
    s.put("red_house", (11, -3, 0.5))
    s.place("lighthouse", 0, -8, 0, 12)
    s = Site(land, TRADER)
    land.clear(*s.at(0, -5), 15)
    for z in (-15, -9, -3):
        land.wear(*s.at(0, z), 7)
    s.stall("shop_stall", "trader", 0, 0, NORTH)
    s.put("tent", (7, 3, 0.4))
    s.put("campfire", (-6, -3))
    s.put("crate", (-3.4, 0.5), (-3.6, 1.7, 0.3))
    s.put("lamp", (3.4, -3, WEST))
    s.put("signpost", (7, -15), (-80, -17, WEST))
    s = Site(land, COVE, facing(COVE, (690, 440)))
    land.clear(*COVE, 13)
    s.place("cove", 0, 0, 0, 25)
    s.put("red_house", (-11, 4, EAST), room=8)
    s.put("fish_rack", (8, 0, 1))
    s.put("rowboat", (10, -12, 0.5))
    s.put("crate", (-4, -5), (-5.2, -4.6, 0.4))
    s.put("sandbags", (4, 4, SOUTH))
    pier = jetty(land, COVE, s.yaw)
    land.place("jetty", *pier.at(0, -26), s.yaw, y=1.25)
    land.place("boat", *pier.at(-3.2, -27), s.yaw, 3, y=0)
    land.place("open_sea", *pier.at(0, -300), s.yaw, 70, y=0)
    for x, z in [(17, 2), (22, -5), (-17, -7), (-23, -3), (14, 9)]:
        land.plant("palm", *s.at(x, z))
    for x, z in [(-36, -62), (48, -120), (-42, -70)]:
        land.plants.append(("crag", s.at(x, z)[0], -2, s.at(x, z)[1]))


def outskirts() -> list[Spot]:
    """Points around the places where people walk far from the road."""
    rings = ((VILLAGE, 50), (CAMP, 60), (COVE, 35), (LOOKOUT, 30))
    return [(x + r * cos(at * tau / 60), z + r * sin(at * tau / 60)) for (x, z), r in rings for at in range(60)]


def build(land: Land, roads: dict[str, list[Spot]]) -> None:
    village(land)
    roadblock(land, roads["coast"])
    camp(land)
    base(land)
    landmarks(land)
