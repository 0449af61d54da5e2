"""The campaign's island: its shape, its roads and its woods. North is -Z, and the wind blows toward +X."""

import random
from collections.abc import Iterator, Sequence
from math import dist, exp, hypot, log

from . import sites
from .land import FLOOR, ROAD, Land, Spot, noise, ramp
from .sites import BASE, CAMP, COVE, LIGHTHOUSE, LOOKOUT, ROADBLOCK, TRADER, VILLAGE

# Circles, as x, z and radius.
LOBES = [(-650, 50, 440), (-220, -60, 590), (350, -150, 620), (300, 220, 300), (740, -50, 360), (-530, 500, 115)]
LOBES += [(-940, 370, 120), (590, 470, 85), (740, 310, 110)]
BAYS = [(-770, 560, 150), (690, 440, 95), (-90, 560, 170), (-330, -720, 220)]
CLIFFS = [(-480, 560, 250), (590, 520, 110), (810, 330, 130), (-1050, 0, 330), (200, -800, 420)]
# The same, and a height.
HILLS = [(-780, 90, 170, 62), (-560, 130, 170, 95), (-370, 60, 170, 120), (-190, -60, 180, 135), (10, -230, 190, 115)]
HILLS += [(590, -60, 150, 88), (780, 90, 130, 55), (-190, 400, 55, 20), (400, 340, 90, 24), (200, -480, 150, 50)]
WOODS = [(-235, 330, 130), (-650, 290, 100), (250, 345, 80), (430, 10, 100), (510, 260, 85), (250, -30, 80), (20, 230, 70)]
GRASSLANDS = [(225, 110, 115), (-440, 440, 90)]

ROADS: dict[str, list[Spot]] = {
    "coast": [VILLAGE, (-715, 362), (-650, 385), (-590, 430), (-520, 462), (-440, 462), (-360, 450), (-290, 410),
              (-250, 355), ROADBLOCK, (-150, 300), (-70, 325), (10, 335), (85, 305), (145, 262), (225, 250), (285, 215),
              (300, 165), (300, 135), CAMP],
    "cove": [CAMP, (335, 105), (375, 107), (430, 135), (475, 195), (510, 270), (555, 325), COVE],
    "lookout": [(145, 262), (118, 225), (112, 180), (140, 148), (LOOKOUT[0] - 9, LOOKOUT[1] + 3)],
    "base": [(375, 107), (395, 40), (370, -60), (340, -170), (380, -290), (445, -390), (450, -480), BASE],
    "lighthouse": [(-520, 462), (-512, 510), (LIGHTHOUSE[0], LIGHTHOUSE[1] - 10)],
}  # fmt: skip


def within(circles: Sequence[tuple[float, float, float]], x: float, z: float) -> float:
    """1 well inside any of the circles, and 0 outside them."""
    return ramp(min(hypot(x - cx, z - cz) / radius for cx, cz, radius in circles), 1, 0.6)


def inland(x: float, z: float) -> float:
    """Metres from the shore; negative at sea."""
    distance = 22 * log(sum(exp((radius - hypot(x - cx, z - cz)) / 22) for cx, cz, radius in LOBES))
    wild = 1 - within([(*VILLAGE, 220), (*COVE, 170), (*LIGHTHOUSE, 130)], x, z)
    distance = min(distance, *(hypot(x - cx, z - cz) - radius for cx, cz, radius in BAYS))
    return distance + noise(x, z, 170) * 36 * wild + noise(x, z, 48, 2) * (3 + 8 * wild)


def shape(x: float, z: float) -> float:
    shore = inland(x, z)
    if shore < 0:
        return max(FLOOR, shore * 0.14)
    rises = (height * exp(-((x - cx) ** 2 + (z - cz) ** 2) / radius**2) for cx, cz, radius, height in HILLS)
    hills: float = sum(rise**2 for rise in rises) ** 0.5
    crags = 1.12 - 0.34 * abs(noise(x, z, 120, 3)) - 0.13 * abs(noise(x, z, 44, 4))
    plain = ramp(shore, 25, 240) * (19 + 7 * noise(x, z, 190, 5)) + ramp(shore, 25, 80) * 2.2 * noise(x, z, 55, 6)
    cliff = within(CLIFFS, x, z) * ramp(shore, 0, 20) * (21 + 3 * noise(x, z, 30, 7))
    knoll = 27 * exp(-((x - LOOKOUT[0]) ** 2 + (z - LOOKOUT[1]) ** 2) / 62**2)
    return min(shore * 0.09, 3.4) + plain + cliff + knoll + hills * crags * ramp(shore, 10, 150)


def growth(x: float, z: float) -> tuple[float, float]:
    ragged = noise(x, z, 37, 8)
    wood = max(ramp(noise(x, z, 150, 9) + ragged * 0.25, 0.05, 0.35), within(WOODS, x + ragged * 18, z))
    field = within(GRASSLANDS, x, z + ragged * 22)
    dry = max(field, ramp(noise(x, z, 210, 10) + ragged * 0.2, 0.3, 0.7) * (1 - wood) * 0.8)
    return wood * (1 - field), dry


def scatter(land: Land, trodden: list[Spot]) -> None:
    """Single plants near where the story goes, and groves elsewhere."""
    chance = random.Random("plants")
    near = {(x // 20 + dx, z // 20 + dz) for x, z in trodden[::5] for dx in range(-2, 3) for dz in range(-2, 3)}

    def spots(spacing: int) -> Iterator[tuple[float, float, float, float, bool]]:
        for row in range(land.top + 40, -land.top - 40, spacing):
            for column in range(land.left + 40, -land.left - 40, spacing):
                x, z = column + chance.uniform(0, spacing * 0.8), row + chance.uniform(0, spacing * 0.8)
                if land.height(x, z) > 0.7 and land.cell(x, z) not in land.cleared:
                    yield x, z, land.height(x, z), land.slope(*land.cell(x, z)), (x // 20, z // 20) in near

    for x, z, height, slope, is_near in spots(10):
        roll = chance.random()
        if not is_near:
            continue
        wood, dry = growth(x, z)
        if slope > 0.6:
            kind = "boulder" if roll < 0.12 else None
        elif height < 3.6:
            kind = "palm" if roll < 0.2 and height > 1.4 else "rock" if roll > 0.96 else None
        elif roll < wood * 0.62 + 0.025 * (1 - dry):
            kind = "birch" if chance.random() < 0.14 else "pine" if noise(x, z, 130, 11) > -0.1 else "oak"
        else:
            kind = "bush" if roll > 0.92 else "rock" if roll > 0.9 else "boulder" if roll > 0.893 else None
        if kind:
            land.plant(kind, x, z)
    for x, z, height, slope, is_near in spots(27):
        roll = chance.random()
        if is_near or any(land.cell(x + dx, z + dz) in land.cleared for dx in (-11, 0, 11) for dz in (-11, 0, 11)):
            continue
        if slope > 0.7 and roll < 0.3:
            land.plant("crag", x, z)
        elif 5 < height < 105 and slope < 0.42 and roll < growth(x, z)[0] * 0.9:
            land.plant("pine_grove" if height > 45 or noise(x, z, 130, 11) > -0.1 else "oak_grove", x, z)
        elif height > 4 and slope < 0.5 and roll > 0.95:
            land.plant(chance.choice(["oak", "pine", "boulder"]), x, z)
    for row in range(CAMP[1] - 42, CAMP[1] + 48, 6):
        for column in range(CAMP[0] - 100, CAMP[0] - 26, 6):
            x, z = column + chance.uniform(-2, 2), row + chance.uniform(-2, 2)
            if growth(x, z)[1] > 0.6 and land.slope(*land.cell(x, z)) < 0.3 and not land.worn.get(land.cell(x, z)):
                land.plant("dry_grass", x, z)


def open_view(land: Land) -> None:
    """Hollows the lookout's side toward the camp, which its shoulder would hide."""
    top, foot, length = land.height(*LOOKOUT), land.height(*CAMP), dist(LOOKOUT, CAMP)
    for c, r, x, z in land.around(*LOOKOUT, 80):
        reach = dist((x, z), LOOKOUT)
        if 8 < reach < 80:
            ahead = ((x - LOOKOUT[0]) * (CAMP[0] - LOOKOUT[0]) + (z - LOOKOUT[1]) * (CAMP[1] - LOOKOUT[1])) / length
            most = foot + (top - foot) * (1 - (reach - 8) / 72) ** 1.5
            land.heights[r][c] -= max(0, land.heights[r][c] - most) * ramp(ahead / reach, 0.3, 0.9) * ramp(reach, 80, 65)


def make() -> Land:
    land = Land("island", (5, 4), shape, growth)
    land.flatten(*VILLAGE, 48, 40, 3)
    land.flatten(*CAMP, 52, 35, 22)
    land.flatten(*BASE, 42, 40)
    land.flatten(*LOOKOUT, 8, 12)
    open_view(land)
    land.flatten(*LIGHTHOUSE, 12, 16)
    land.flatten(*COVE, 10, 20, 2.4)
    roads = {name: land.road(name, corners, 2.2 if name in ("lookout", "lighthouse") else ROAD) for name, corners in ROADS.items()}
    land.flatten(*TRADER, 9, 7)
    sites.build(land, roads)
    scatter(land, roads["coast"] + roads["cove"] + roads["lookout"] + roads["lighthouse"] + sites.outskirts())
    return land
