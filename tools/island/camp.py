"""What soldiers build. Each has its origin on the ground, and its front toward -Z."""

from math import atan2, hypot, pi, tau

from .mesh import Mesh, Point, model, shade
from .village import BEAM, LIT, WHITE, WOOD, roof, room, window

LOG, CANVAS, STEEL, RED, SACK, CONCRETE = "#86623e", "#8c8c5a", "#565c62", "#b8382c", "#c2ae7e", "#aeaaa0"


def stake(m: Mesh, x: float, height: float, radius: float) -> None:
    color = m.vary(LOG, 0.14)
    m.post(color, (x, -0.6, 0), height + 0.6, radius, sides=5, caps=False)
    m.post(shade(color, 1.35), (x, height, 0), radius * 2, radius, 0, sides=5, caps=False)


@model
def palisade(m: Mesh) -> None:
    """Eight metres along X."""
    for log in range(14):
        stake(m, (log - 6.5) * 8 / 14, m.random.uniform(2.5, 3), 0.34)
    m.box(BEAM, (8, 0.2, 0.16), (0, 1.9, 0.34))
    m.solid((8, 3.6, 0.6), (0, 1.3, 0))


@model
def gate(m: Mesh) -> None:
    for x in (-3.8, 3.8):
        stake(m, x, 6, 0.45)
        m.solid((0.7, 6, 0.7), (x, 3, 0))
        m.rod(BEAM, (x, 3.8, 0), (x * 0.6, 5.2, 0), 0.14, sides=4)
        m.box(RED, (0.9, 2.4, 0.05), (x, 3.8, -0.5))
        m.box(WHITE, (0.4, 0.4, 0.08), (x, 4.2, -0.5), (0, 0, pi / 4))
    m.rod(LOG, (-4.8, 5.3, 0), (4.8, 5.3, 0), 0.3)


@model
def hut(m: Mesh) -> None:
    room(m, "#8a6c48", 6.5, 9, 2.9, 2)
    roof(m, "#9c4432", "#76593c", 6.5, 9, 2.9, 1.5)
    for side in (-1, 1):
        for y in (0.3, 0.95, 2.4):
            m.box("#76593c", (0.08, 0.12, 9), (side * 3.26, y, 0))
        for end in (-1, 1):
            m.box(BEAM, (0.3, 2.9, 0.3), (side * 3.18, 1.45, end * 4.43))
            window(m, "#5d6b42", (side * 3.27, 1.7, end * 2.2), -side * pi / 2)
            m.box("#5d6b42", (0.9, 0.5, 2), (side * 2.45, 0.25, end * 2.4), solid=True)


@model
def tent(m: Mesh) -> None:
    outline = [(-2.2, 0), (-1.9, 1.4), (0, 2.7), (1.9, 1.4), (2.2, 0)]
    front, back = ([(x, y - 0.05, z) for x, y in outline] for z in (-2.6, 2.6))
    m.loft(CANVAS, front, back, variety=0.06)
    m.face("#26241c", [(-0.8, 0, -2.62), (0.8, 0, -2.62), (0, 2.2, -2.62)], (0, 0, 0))
    for side in (-1, 1):
        m.face(shade(CANVAS, 1.2), [(side * 0.8, 0, -2.62), (side * 1.3, 0.7, -2.8), (0, 2.2, -2.63)])
        m.box(shade(CANVAS, 0.85), (2.6, 0.05, 5.5), (side * 1.06, 1.98, 0), (0, 0, -side * 0.6))
        m.post(BEAM, (0, 0, side * 2.72), 3, 0.05, sides=4)
        for z in (-2.4, 0, 2.4):
            m.rod(SACK, (side * 2, 1.35, z), (side * 3.1, 0, z), 0.02, sides=3, caps=False)
    m.solid((4, 1.5, 5.2), (0, 0.75, 0))
    m.solid((1.8, 0.8, 5.2), (0, 1.9, 0))


@model
def watchtower(m: Mesh) -> None:
    """Its floor is 4.5 m up, and a ramp comes down from it toward +Z."""
    floor, run = 4.5, 9
    m.box(WOOD, (4.2, 0.25, 4.2), (0, floor - 0.125, 0), solid=True)
    for side in range(4):
        with m.at(yaw=side * tau / 4):
            m.box(BEAM, (0.28, 7.8, 0.28), (1.9, 3.4, 1.9), solid=True)
            for way in (-1.9, 1.9):
                m.rod(LOG, (way, 0.3, -1.9), (-way, floor - 0.4, -1.9), 0.09, sides=4, caps=False)
            if side != 2:
                m.box(LOG, (4, 0.95, 0.12), (0, floor + 0.48, -2), solid=True)
                m.box(RED, (4, 0.2, 0.16), (0, floor + 0.6, -2))
    m.post("#9c4432", (0, 7.2, 0), 1.5, 3.9, 0, sides=4, variety=0.05)
    with m.at(glow=True):
        m.box(LIT, (0.25, 0.25, 0.25), (0, 7.05, 0))
    slope, length = atan2(floor, run), hypot(floor, run)
    m.box(WOOD, (2.2, 0.2, length + 0.1), (0, floor / 2 - 0.11, 2.1 + run / 2), (slope, 0, 0), solid=True)
    for step in range(1, 10):
        m.box(BEAM, (2.2, 0.05, 0.1), (0, floor * (1 - step / 10), 2.1 + run * step / 10), (slope, 0, 0))
    for x in (-1.1, 1.1):
        m.box(BEAM, (0.08, 0.1, length), (x, floor / 2 + 0.95, 2.1 + run / 2), (slope, 0, 0))
        for share in (0, 0.5, 1):
            m.post(BEAM, (x, 0, 2.1 + run * share), floor * (1 - share) + 0.95, 0.08, sides=4)


@model
def sandbags(m: Mesh) -> None:
    for course in range(4):
        for bag in range(4 - course % 2):
            x, y = (bag - 1.5 + course % 2 / 2) * 0.8, 0.13 + course * 0.27
            m.box(m.vary(SACK), (0.82, 0.29, 0.66), (x, y, 0), (0, m.random.uniform(-0.1, 0.1), 0), taper=0.82)
    m.solid((3.1, 1.3, 0.6), (0, 0.43, 0))


@model
def nest(m: Mesh) -> None:
    for yaw in (-1.25, 0, 1.25):
        with m.at(yaw=yaw), m.at((0, 0, -1.9), scale=0.85):
            sandbags(m)


@model
def fuel_tank(m: Mesh) -> None:
    m.rod("#d8d2c2", (0, 1.6, -2.2), (0, 1.6, 2.2), 1.15, sides=10)
    m.rod(RED, (0, 1.6, -0.6), (0, 1.6, 0.6), 1.18, sides=10)
    for end in (-1, 1):
        m.rod(RED, (0, 1.6, end * 2.2), (0, 1.6, end * 2.6), 1.15, 0.6, sides=10)
        m.box(CONCRETE, (2.1, 0.9, 0.5), (0, 0.4, end * 1.5), taper=0.8)
    m.post(STEEL, (0, 2.6, 0), 0.35, 0.3)
    m.solid((2.2, 2.7, 5), (0, 1.35, 0))


@model
def radio_mast(m: Mesh) -> None:
    def corner(level: int, side: int) -> Point:
        return (side * (1.3 - level * 0.19), level * 3.6, 1.3 - level * 0.19)

    for side in range(4):
        with m.at(yaw=side * tau / 4):
            for level in range(6):
                color, way = (RED, WHITE)[level % 2], 1 - level % 2 * 2
                m.rod(color, corner(level, 1), corner(level + 1, 1), 0.13, sides=3, caps=False)
                m.rod(color, corner(level, way), corner(level + 1, -way), 0.07, sides=3, caps=False)
    m.box(CONCRETE, (3.2, 0.5, 3.2), (0, 0.1, 0), solid=True)
    m.box("#5d6b42", (1.6, 1.7, 1.6), (0, 1.1, 0), solid=True)
    m.rod(WHITE, (-0.5, 16, 0), (-1.1, 16.2, 0), 0.2, 1.2, sides=8)
    m.post(STEEL, (0, 21.4, 0), 3, 0.08, sides=4)
    with m.at(glow=True):
        m.box("#ff4030", (0.35, 0.35, 0.35), (0, 24.5, 0))
        m.box("#60f080", (0.5, 0.25, 0.05), (0, 1.5, -0.81))


@model
def container(m: Mesh) -> None:
    m.box("#3f7088", (2.5, 2.6, 6), (0, 1.25, 0), solid=True)
    for rib in range(8):
        m.box("#356074", (2.6, 2.66, 0.2), (0, 1.25, rib * 0.83 - 2.91))


@model
def block(m: Mesh) -> None:
    m.box(CONCRETE, (3, 1.3, 0.9), (0, 0.5, 0), solid=True, taper=0.85)
    m.box("#e0b030", (2.76, 0.2, 0.85), (0, 0.75, 0))


@model
def wall(m: Mesh) -> None:
    m.box(CONCRETE, (8, 3.6, 0.6), (0, 1.2, 0), solid=True)
    m.box(shade(CONCRETE, 0.8), (8, 0.2, 0.75), (0, 3, 0))
    for x in (-3.7, 3.7):
        m.box(shade(CONCRETE, 0.88), (0.62, 3.9, 0.9), (x, 1.35, 0))


@model
def log_pile(m: Mesh) -> None:
    for row in range(3):
        for log in range(3 - row):
            y, z = 0.22 + row * 0.42, (log - 1 + row / 2) * 0.5
            m.rod(m.vary(LOG, 0.14), (-1.7, y, z), (1.7, y, z), 0.27, caps=False)
            m.rod("#d8b884", (-1.72, y, z), (1.72, y, z), 0.24)
    m.solid((3.4, 1.2, 1.1), (0, 0.55, 0))
