"""Houses and what stands between them. Each has its origin on the ground, and its door toward -Z."""

from collections.abc import Sequence
from math import atan2, cos, hypot, pi, sin, tau

from .mesh import MODELS, Color, Mesh, Model, Point, model, shade

WOOD, BEAM, STONE, WHITE, LIT = "#a07a50", "#5c4230", "#96918a", "#f0e9da", "#ffd98a"
DOOR_WIDTH, DOOR_HEIGHT = 1.7, 2.35


def roof(m: Mesh, color: Color, wall: Color, width: float, depth: float, eaves: float, rise: float) -> None:
    """Two slopes in overlapping rows, with the ridge along Z, and their gables."""
    slope, length = atan2(rise, width / 2), hypot(rise, width / 2) + 0.6
    gable = [(-width / 2, eaves), (width / 2, eaves), (0, eaves + rise)]
    front, back = ([(x, y, z) for x, y in gable] for z in (-depth / 2, depth / 2))
    m.loft(wall, front, back)
    for side in (-1, 1):

        def along(share: float) -> Point:
            return (side * cos(slope) * length * share, eaves + rise + 0.12 - sin(slope) * length * share, 0)

        for row in range(4):
            size = (length / 4 + 0.1, 0.12, depth + 0.9)
            m.box(m.vary(color), size, along((row + 0.5) / 4), (0, 0, -side * (slope - 0.08)))
        m.solid((length, 0.2, depth + 0.9), along(0.5), (0, 0, -side * slope))
    m.box(shade(color, 0.75), (0.35, 0.2, depth + 1), (0, eaves + rise + 0.14, 0))


def window(m: Mesh, shutters: Color, at: Point, yaw: float) -> None:
    with m.at(at, yaw):
        m.box(BEAM, (0.95, 1.05, 0.08), (0, 0, 0))
        for side in (-1, 1):
            m.box(shutters, (0.36, 1.05, 0.1), (side * 0.68, 0, 0))
        with m.at(glow=True):
            for x in (-0.39, 0.03):
                m.face(LIT, [(x, -0.43, -0.06), (x + 0.36, -0.43, -0.06), (x + 0.36, 0.43, -0.06), (x, 0.43, -0.06)], (0, 0, 1))


def room(m: Mesh, color: Color, width: float, depth: float, height: float, doors: int) -> None:
    """Walls that can be walked between, with a doorway at the front and perhaps at the back."""
    m.box(shade(WOOD, 0.8), (width, 0.3, depth), (0, -0.11, 0))
    for side in (-1, 1):
        m.box(color, (0.25, height, depth), (side * (width / 2 - 0.125), height / 2, 0), solid=True)
        z, pier = side * (depth / 2 - 0.125), (width - DOOR_WIDTH) / 2
        if side == 1 and doors == 1:
            m.box(color, (width, height, 0.25), (0, height / 2, z), solid=True)
            continue
        m.box(color, (DOOR_WIDTH, height - DOOR_HEIGHT, 0.25), (0, (height + DOOR_HEIGHT) / 2, z), solid=True)
        m.box(BEAM, (DOOR_WIDTH + 0.4, 0.18, 0.34), (0, DOOR_HEIGHT + 0.07, z))
        for hand in (-1, 1):
            m.box(color, (pier, height, 0.25), (hand * (width - pier) / 2, height / 2, z), solid=True)
            m.box(BEAM, (0.16, DOOR_HEIGHT, 0.32), (hand * (DOOR_WIDTH / 2 + 0.06), DOOR_HEIGHT / 2, z))


def house(
    wall: Color, tiles: Color, shutters: Color, width: float, depth: float, height: float, is_open: bool = False
) -> Model:
    def make(m: Mesh) -> None:
        if is_open:
            room(m, wall, width, depth, height, 1)
            m.box(BEAM, (1.1, 0.4, 2.1), (-width / 2 + 1, 0.2, depth / 2 - 1.5), solid=True)
            m.box("#b8503c", (1, 0.14, 1.5), (-width / 2 + 1, 0.46, depth / 2 - 1.75))
            m.box(WHITE, (0.7, 0.14, 0.4), (-width / 2 + 1, 0.47, depth / 2 - 0.75))
            m.box(WOOD, (1, 0.85, 1.8), (width / 2 - 0.9, 0.43, 1), solid=True)
            m.box("#3f6f8f", (2.2, 0.02, 3), (0, 0.05, 0))
        else:
            m.box(wall, (width, height, depth), (0, height / 2, 0), solid=True)
            m.box(STONE, (width + 0.16, 1.6, depth + 0.16), (0, -0.3, 0))
            m.box(shutters, (1.1, 2.15, 0.3), (0, 1.08, -depth / 2))
        roof(m, tiles, wall, width, depth, height, width * 0.36)
        m.box(STONE, (0.8, 2.4, 0.8), (width / 4, height + width * 0.25, depth / 4))
        for side in (-1, 1):
            window(m, shutters, (side * width * 0.31, 1.65, -depth / 2), 0)
            for end in (-1, 1):
                m.box(BEAM, (0.24, height, 0.24), (side * (width / 2 - 0.06), height / 2, end * (depth / 2 - 0.06)))
                window(m, shutters, (side * width / 2, 1.65, end * depth / 4), -side * pi / 2)
            m.box(BEAM, (width, 0.2, 0.1), (0, height, side * depth / 2))
        window(m, shutters, (0, height + 0.85 if height < 4 else 3.9, -depth / 2), 0)
        window(m, shutters, (0, 1.65, depth / 2), pi)

    return make


MODELS.update(
    white_house=house(WHITE, "#c05a3a", "#3f7fa8", 6.5, 8, 3),
    red_house=house("#b4493a", "#55585f", WHITE, 6, 7, 3),
    tall_house=house("#e8c474", "#a84c34", "#4a7a58", 6.5, 7.5, 5),
    safe_home=house("#8fb4c8", "#3c5872", WHITE, 7.5, 8, 3.2, is_open=True),
)


def stall(m: Mesh, cloth: Color) -> None:
    for stripe in range(7):
        color, x = (cloth, WHITE)[stripe % 2], (stripe - 3) * 0.7
        m.box(color, (0.7, 0.05, 3.8), (x, 2.85, 0), (-0.18, 0, 0))
        m.box(color, (0.7, 0.28, 0.04), (x, 2.38, -1.87))
    for x in (-2.2, 2.2):
        m.box(BEAM, (0.14, 2.55, 0.14), (x, 1.28, -1.5))
    m.box(WOOD, (4.4, 0.85, 0.7), (0, 0.43, -1.2), solid=True)
    m.box(BEAM, (4.6, 0.08, 0.9), (0, 0.89, -1.2))
    m.box(shade(WOOD, 0.85), (4.5, 3.1, 0.15), (0, 1.55, 1.6), solid=True)
    for y in (1.2, 1.9):
        m.box(BEAM, (4, 0.06, 0.4), (0, y, 1.35))


def wares(m: Mesh, colors: Sequence[Color]) -> None:
    for at in range(10):
        place = (-1.6 + at % 5 * 0.8, 1.38 + at // 5 * 0.7, 1.35)
        m.box(m.random.choice(colors), (m.random.uniform(0.3, 0.6), 0.3, 0.28), place)
    for x in (-1.6, 1.5):
        m.box(colors[0], (0.7, 0.25, 0.45), (x, 1.05, -1.2), (0, x * 0.1, 0))


@model
def shop_stall(m: Mesh) -> None:
    stall(m, "#e08a2c")
    wares(m, ["#5d6b42", "#c8a040", "#44484e"])


@model
def medic_stall(m: Mesh) -> None:
    stall(m, "#35a068")
    wares(m, [WHITE, "#35a068", "#9cc8dc"])
    m.rod(WHITE, (0, 3.3, -1.5), (0, 3.3, -1.42), 0.7, sides=10)
    with m.at(glow=True):
        m.box("#2cb868", (0.95, 0.3, 0.14), (0, 3.3, -1.46))
        m.box("#2cb868", (0.3, 0.95, 0.14), (0, 3.3, -1.46))


@model
def well(m: Mesh) -> None:
    m.post(STONE, (0, -0.2, 0), 1.1, 1.1, sides=8, variety=0.08)
    m.post("#1c3c4c", (0, 0.8, 0), 0.12, 0.8, sides=8)
    m.solid((1.8, 0.9, 1.8), (0, 0.45, 0))
    for z in (-0.9, 0.9):
        m.box(BEAM, (0.14, 2.4, 0.14), (0, 1.2, z))
    roof(m, "#c05a3a", WOOD, 1.2, 1.8, 2.4, 0.45)


@model
def fish_rack(m: Mesh) -> None:
    for x in (-1.8, 1.8):
        for z in (-0.6, 0.6):
            m.rod(BEAM, (x, -0.3, z), (x, 2.2, -z * 0.2), 0.06, sides=4)
    m.rod(WOOD, (-2.1, 1.9, 0), (2.1, 1.9, 0), 0.05, sides=4)
    for fish in range(7):
        m.box(m.vary("#a8bcc4"), (0.2, 0.6, 0.05), (fish * 0.45 - 1.35, 1.55, 0), (0, fish, 0), taper=0.3)


def hull(m: Mesh, color: Color, trim: Color, length: float, beam: float, low: float, high: float) -> None:
    """An open boat with its bow toward -Z."""
    outline = [(0, -0.5), (0.3, -0.34), (0.48, -0.08), (0.5, 0.2), (0.43, 0.5)]
    outline += [(-x, z) for x, z in outline[:0:-1]]

    def ring(width: float, stretch: float, y: float, sheer: float) -> list[Point]:
        return [(x * beam * width, y + sheer * max(0, -z) ** 2, z * length * stretch) for x, z in outline]

    middle = high - (high - low) * 0.28
    rings = [ring(0.55, 0.84, low, 0), ring(0.96, 0.98, middle, 1), ring(1, 1, high, 1.2)]
    m.loft(color, rings[0], rings[1], caps=False)
    m.loft(trim, rings[1], rings[2], caps=False)
    m.face(color, rings[0], (0, high, 0))
    inner, floor = ring(0.86, 0.94, high, 1.1), ring(0.7, 0.84, (low + high) / 2, 0)
    for at in range(len(outline)):
        m.face(WOOD, [rings[2][at - 1], rings[2][at], inner[at], inner[at - 1]], (0, -9, 0))
        m.face(shade(color, 0.8), [inner[at - 1], inner[at], floor[at], floor[at - 1]])
    m.face(shade(WOOD, 0.85), floor, (0, -9, 0))


@model
def rowboat(m: Mesh) -> None:
    hull(m, "#3f7fa8", WHITE, 4.4, 1.6, -0.15, 0.6)
    for z in (-0.4, 1):
        m.box(WOOD, (1.35, 0.06, 0.35), (0, 0.48, z))
    m.solid((1.3, 0.6, 3.6), (0, 0.2, 0))


@model
def jetty(m: Mesh) -> None:
    """Its deck is at the origin's height, and runs 30 m toward -Z."""
    for plank in range(40):
        m.box(m.vary(WOOD, 0.12), (3, 0.1, 0.7), (0, -0.05, -0.375 - plank * 0.75))
    m.solid((3, 0.3, 30), (0, -0.15, -15))
    for pile in range(7):
        for x in (-1.55, 1.55):
            m.post(BEAM, (x, -6, -0.5 - pile * 4.85), 6.6, 0.17, sides=5)


@model
def lighthouse(m: Mesh) -> None:
    m.post(STONE, (0, -1, 0), 2.2, 4.6, 4.3, sides=12, variety=0.06)
    for band in range(5):
        m.post((WHITE, "#cc4034")[band % 2], (0, 1.2 + band * 4.6, 0), 4.6, 3.7 - band * 0.3, 3.4 - band * 0.3, sides=12)
        m.box("#2c3440", (0.6, 1, 0.4), (0, 3.8 + band * 4.6, -3.35 + band * 0.3))
    m.box(BEAM, (1.3, 2.3, 0.6), (0, 1.1, -4.15))
    m.post("#33383f", (0, 23.8, 0), 0.7, 2.3, 3.3, sides=12)
    for bar in range(8):
        with m.at(yaw=bar * tau / 8):
            m.box("#33383f", (0.14, 2.8, 0.14), (0, 25.9, 1.75))
            m.box("#33383f", (0.08, 1, 0.08), (0, 25, 3))
            m.box("#33383f", (2.5, 0.08, 0.08), (0, 25.5, 3))
    with m.at(glow=True):
        m.post("#fff0b8", (0, 24.5, 0), 2.8, 1.6, sides=8)
    m.post("#cc4034", (0, 27.2, 0), 2.2, 2.4, 0, sides=12)
    for yaw in (0, pi / 4):
        m.solid((6.6, 1.2, 6.6), (0, 0.6, 0), (0, yaw, 0))
        m.solid((4.6, 24, 4.6), (0, 12, 0), (0, yaw, 0))


@model
def lamp(m: Mesh) -> None:
    m.box(BEAM, (0.16, 4.2, 0.16), (0, 1.6, 0), solid=True)
    m.box(BEAM, (0.1, 0.1, 0.9), (0, 3.55, -0.35))
    m.post("#33383f", (0, 3.3, -0.65), 0.2, 0.26, 0, sides=4)
    with m.at(glow=True):
        m.post(LIT, (0, 2.98, -0.65), 0.32, 0.12, 0.18, sides=4)


@model
def signpost(m: Mesh) -> None:
    m.box(BEAM, (0.14, 3, 0.14), (0, 1, 0))
    for y, yaw in ((2.2, 0), (1.8, 1.9)):
        with m.at((0, y, 0), yaw):
            m.slab(WHITE, [(0.3, -0.14), (0.3, 0.14), (-0.8, 0.14), (-1, 0), (-0.8, -0.14)], 0.18)


@model
def campfire(m: Mesh) -> None:
    for stone in range(7):
        with m.at(yaw=stone * tau / 7):
            m.box(m.vary(STONE), (0.45, 0.3, 0.3), (0, 0.08, 0.7), taper=0.6)
            m.rod("#3a2a20", (0, 0, 0.5), (0, 0.45, 0), 0.06, sides=4)
    for yaw in (0.4, 2.6):
        with m.at(yaw=yaw):
            m.rod(BEAM, (-1, 0.18, 2.2), (1, 0.18, 2.2), 0.22)


@model
def ruin(m: Mesh) -> None:
    for at, height in enumerate((3.2, 2.4, 1.1, 1.05, 0.7)):
        for course in range(round(height / 0.55) + 1):
            place = (at * 1.2 - 2.4 + course % 2 * 0.15, course * 0.55 - 0.28, 0)
            m.box(m.vary("#a8a090", 0.12), (1.18, 0.54, m.random.uniform(0.7, 0.82)), place)
        top = round(height / 0.55) * 0.55
        m.solid((1.2, top + 0.5, 0.75), (at * 1.2 - 2.35, top / 2 - 0.25, 0))
