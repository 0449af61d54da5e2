"""Trees, grass and rocks. A tree's leaves are a file of their own, so that it can lose them."""

from collections.abc import Callable
from math import cos, sin, tau

from .mesh import MODELS, Color, Mesh, Model, Point, model, plus, shade

BARK, STONE = "#6a4a32", "#8f8b84"
# The trees of a grove, from its middle.
GROVE = [(0, 0), (8, 3), (-7, 5), (2, 10), (-9, -4), (6, -7), (-2, -11)]


def boughs(m: Mesh, color: Color, height: float, width: float, tiers: int) -> None:
    for tier in range(tiers):
        share = tier / tiers
        with m.at(yaw=tier):
            foot, tone = (0, height * (0.2 + 0.66 * share), 0), shade(color, 0.9 + 0.3 * share)
            m.post(tone, foot, height * (0.42 - 0.14 * share), width * (1 - 0.72 * share), 0, sides=7, variety=0.06)


@model
def pine_trunk(m: Mesh) -> None:
    m.post(BARK, (0, -1, 0), 10, 0.36, 0, sides=5, caps=False)


@model
def pine_leaves(m: Mesh) -> None:
    boughs(m, "#2f6a42", 10, 2.9, 4)


@model
def oak_trunk(m: Mesh) -> None:
    m.post(BARK, (0, -1, 0), 4, 0.55, 0.3, sides=5, caps=False)
    for tip in ((2.2, 5.6, 0.5), (-2, 5.4, 1), (0, 6.2, -1.8)):
        m.rod(BARK, (0, 2.4, 0), tip, 0.28, 0, sides=4, caps=False)


@model
def oak_leaves(m: Mesh) -> None:
    m.blob("#5c9438", (3.2, 2.5, 3.2), (0, 6.4, 0))
    for color, at in (("#4f8834", (2.3, 4.8, 0.6)), ("#6a9e3c", (-2.1, 4.9, 1.2)), ("#558c34", (-0.2, 5, -2.2))):
        m.blob(color, (2.2, 1.7, 2.2), at)


@model
def birch_trunk(m: Mesh) -> None:
    m.rod("#ddd6c6", (0, -1, 0), (0.3, 7.5, 0), 0.26, 0, sides=5, caps=False)
    m.rod("#ddd6c6", (0.1, 2.6, 0), (-1.3, 5.2, 0.4), 0.1, 0, sides=4, caps=False)


@model
def birch_leaves(m: Mesh) -> None:
    m.blob("#dba432", (2, 2.9, 2), (0.3, 6, 0))
    m.blob("#cc862c", (1.5, 1.6, 1.5), (-1.1, 4.4, 0.4))


@model
def palm_trunk(m: Mesh) -> None:
    for part in range(4):
        start, end = [(0.11 * at * at, at * 2 - 0.6, 0) for at in (part, part + 1.02)]
        m.rod(m.vary("#94744e"), start, end, 0.3 - part * 0.03, 0.22 - part * 0.02, sides=5, caps=False)


@model
def palm_leaves(m: Mesh) -> None:
    for leaf in range(9):
        with m.at((1.76, 7.3, 0), leaf * tau / 9):
            color, rise = m.vary("#4c9a3c", 0.14), 0.3 + leaf % 3 * 0.45
            for side in (-0.6, 0.6):
                m.face(color, [(0, 0, 0), (0, rise, 1.9), (side, rise - 0.3, 1.8)])
                m.face(color, [(0, rise * 1.5 - 1.7, 3.9), (side, rise - 0.3, 1.8), (0, rise, 1.9)])


@model
def bush_trunk(m: Mesh) -> None:
    for tip in ((0.7, 0.8, 0.2), (-0.5, 0.9, 0.4), (0, 1.1, -0.4)):
        m.rod(BARK, (0, -0.2, 0), tip, 0.06, 0, sides=3, caps=False)


@model
def bush_leaves(m: Mesh) -> None:
    m.blob("#487e36", (1.2, 1.05, 1.2), (0, 0.55, 0))
    m.blob("#62943c", (0.85, 0.7, 0.85), (0.9, 0.3, 0.4))


def grove(m: Mesh, tree: Callable[[], None]) -> None:
    """Several simple trees as one mesh, for woods that are mostly seen from afar."""
    for x, z in GROVE:
        with m.at((x, 0, z), m.random.uniform(0, tau), m.random.uniform(0.95, 1.45)):
            m.post(BARK, (0, -4, 0), 9, 0.4, 0.2, sides=4, caps=False)
            m.solid((0.5, 10, 0.5), (0, 1, 0))
            tree()


@model
def pine_grove(m: Mesh) -> None:
    grove(m, lambda: boughs(m, m.vary("#2f6a42", 0.12), 10.5, 3, 2))


@model
def oak_grove(m: Mesh) -> None:
    colors = ["#5c9438", "#4f8834", "#6a9e3c", "#86a03a"]
    grove(m, lambda: m.blob(m.random.choice(colors), (3.7, 3, 3.7), (0, 5.6, 0)))


def tufts(m: Mesh, color: Color, count: int, spread: float, height: float, width: float) -> list[Point]:
    """Returns the tufts' feet. Each blade of three leans out, and its two faces are lit much as the ground is."""
    feet: list[Point] = []
    for tuft in range(count):
        angle, reach = tuft * 2.4, spread * ((tuft + 0.5) / count) ** 0.5
        feet.append((reach * cos(angle), -0.08, reach * sin(angle)))
        tone = m.vary(color, 0.1)
        for blade in range(3):
            with m.at(feet[-1], tuft + blade * 2.1, m.random.uniform(0.7, 1.2)):
                m.face(tone, [(-width, 0, 0), (width, 0, 0), (0, height, height * 0.45)])
    return feet


@model
def dry_grass(m: Mesh) -> None:
    tufts(m, "#f0cc6c", 20, 3.2, 1.05, 0.11)


@model
def green_tufts(m: Mesh) -> None:
    tufts(m, "#8cbc50", 7, 2.2, 0.42, 0.055)


@model
def dry_tufts(m: Mesh) -> None:
    tufts(m, "#e6c870", 7, 2.2, 0.5, 0.055)


@model
def flowers(m: Mesh) -> None:
    for at, foot in enumerate(tufts(m, "#84b44c", 7, 2, 0.4, 0.05)):
        m.post(("#f8f4e8", "#f4d040", "#d87cc0")[at % 3], plus(foot, (0, 0.36, 0)), 0.07, 0.085, 0, sides=5)


def rock(size: float) -> Model:
    def make(m: Mesh) -> None:
        with m.at(scale=size):
            m.blob(STONE, (1.15, 0.95, 0.95), (0, 0.25, 0), 0.2)
            m.blob(shade(STONE, 0.9), (0.6, 0.5, 0.6), (0.9, 0, 0.45), 0.2)
            m.solid((1.5, 1.6, 1.3), (0, 0.15, 0))

    return make


MODELS.update(rock=rock(0.9), boulder=rock(2.2), crag=rock(7))
