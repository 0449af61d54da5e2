"""Weapons, which have their grip at the origin and point along -Z; vehicles; and pickups."""

from math import pi

from .mesh import Color, Mesh, model, shade
from .village import LIT, WHITE, hull

IRON, STEEL, STOCK, OLIVE, BRASS, RED = "#34373c", "#6c737c", "#8a5630", "#62703f", "#d8ac40", "#c43c2c"


def tube(
    m: Mesh, color: Color, y: float, back: float, front: float, radius: float, front_radius: float | None = None
) -> None:
    m.rod(color, (0, y, back), (0, y, front), radius, front_radius, sides=8)


def grip(m: Mesh, color: Color = IRON) -> None:
    m.box(color, (0.032, 0.12, 0.048), (0, -0.01, 0.005), (-0.25, 0, 0))
    m.box(IRON, (0.01, 0.008, 0.06), (0, 0.005, -0.045))
    m.box(IRON, (0.01, 0.04, 0.008), (0, 0.024, -0.073))


def stock(m: Mesh, color: Color) -> None:
    m.slab(color, [(0.05, 0.09), (0.05, 0.045), (0.27, -0.04), (0.27, 0.075)], 0.04)
    m.box(IRON, (0.044, 0.12, 0.014), (0, 0.018, 0.275))


def sights(m: Mesh, y: float, back: float, front: float) -> None:
    m.box(IRON, (0.006, 0.026, 0.012), (0, y, front))
    for x in (-0.011, 0.011):
        m.box(IRON, (0.008, 0.02, 0.012), (x, y, back))


@model
def pistol(m: Mesh) -> None:
    grip(m, STOCK)
    m.box(STEEL, (0.034, 0.038, 0.2), (0, 0.075, -0.06), taper=0.9)
    m.box(IRON, (0.03, 0.022, 0.17), (0, 0.048, -0.055))
    tube(m, IRON, 0.075, -0.15, -0.175, 0.01)
    sights(m, 0.098, 0.025, -0.14)


@model
def rifle(m: Mesh) -> None:
    grip(m)
    stock(m, STOCK)
    m.box(IRON, (0.046, 0.06, 0.27), (0, 0.068, -0.075))
    tube(m, STEEL, 0.092, 0.05, -0.2, 0.02)
    m.box(STOCK, (0.052, 0.062, 0.18), (0, 0.072, -0.3), taper=0.85)
    tube(m, IRON, 0.075, -0.38, -0.58, 0.011)
    tube(m, STEEL, 0.1, -0.38, -0.47, 0.009)
    tube(m, STEEL, 0.075, -0.56, -0.62, 0.016)
    m.box(IRON, (0.01, 0.04, 0.016), (0, 0.095, -0.54))
    m.box(STEEL, (0.028, 0.1, 0.062), (0, 0, -0.135), (0.15, 0, 0))
    m.box(STEEL, (0.028, 0.09, 0.062), (0, -0.075, -0.16), (0.5, 0, 0))
    sights(m, 0.12, -0.12, -0.54)


@model
def shotgun(m: Mesh) -> None:
    grip(m, STOCK)
    stock(m, STOCK)
    m.box(STEEL, (0.046, 0.07, 0.2), (0, 0.07, -0.045), taper=0.9)
    tube(m, IRON, 0.088, -0.14, -0.6, 0.016)
    tube(m, IRON, 0.055, -0.14, -0.52, 0.014)
    tube(m, STOCK, 0.052, -0.22, -0.4, 0.029)
    m.box(BRASS, (0.008, 0.012, 0.008), (0, 0.108, -0.58))
    for shell in range(3):
        m.post(RED, (-0.028, 0.045, -0.02 - shell * 0.025), 0.05, 0.01)


@model
def sniper_rifle(m: Mesh) -> None:
    grip(m, OLIVE)
    stock(m, OLIVE)
    m.box(OLIVE, (0.046, 0.055, 0.48), (0, 0.06, -0.18))
    tube(m, IRON, 0.088, 0.04, -0.82, 0.017, 0.01)
    tube(m, STEEL, 0.088, -0.78, -0.86, 0.018)
    tube(m, IRON, 0.145, 0.03, -0.16, 0.019)
    tube(m, IRON, 0.145, -0.15, -0.25, 0.019, 0.03)
    tube(m, "#70c0e0", 0.145, 0.032, 0.02, 0.015)
    m.box(STEEL, (0.016, 0.04, 0.12), (0, 0.115, -0.07))
    m.box(IRON, (0.03, 0.06, 0.07), (0, 0.01, -0.13))


@model
def flamethrower(m: Mesh) -> None:
    grip(m)
    tube(m, STEEL, 0.075, 0.16, -0.45, 0.024)
    tube(m, IRON, 0.075, -0.4, -0.6, 0.034, 0.048)
    tube(m, RED, -0.01, -0.11, -0.35, 0.058)
    tube(m, BRASS, -0.01, -0.2, -0.25, 0.061)
    tube(m, BRASS, 0.015, -0.35, -0.62, 0.008)
    with m.at(glow=True):
        m.rod("#60b0ff", (0, 0.015, -0.62), (0, 0.05, -0.67), 0.012, 0)


@model
def launcher(m: Mesh) -> None:
    grip(m)
    tube(m, OLIVE, 0.11, 0.3, -0.45, 0.05)
    tube(m, IRON, 0.11, 0.3, 0.42, 0.05, 0.07)
    tube(m, BRASS, 0.11, -0.36, -0.4, 0.053)
    tube(m, STEEL, 0.11, -0.45, -0.56, 0.03, 0.065)
    tube(m, RED, 0.11, -0.56, -0.74, 0.065, 0.008)
    m.box(IRON, (0.03, 0.11, 0.04), (0, 0.01, -0.26))
    m.box(IRON, (0.02, 0.06, 0.05), (-0.05, 0.17, -0.15))


@model
def mortar(m: Mesh) -> None:
    grip(m)
    m.rod(OLIVE, (0, 0.03, 0.14), (0, 0.2, -0.5), 0.055, sides=8)
    m.rod(IRON, (0, 0.185, -0.445), (0, 0.205, -0.52), 0.066, sides=8)
    m.box(IRON, (0.17, 0.17, 0.025), (0, 0.027, 0.15), (0.26, 0, 0))
    for x in (-0.05, 0.05):
        m.rod(STEEL, (x, 0.12, -0.36), (x * 1.6, -0.04, -0.12), 0.01)


@model
def grenade(m: Mesh) -> None:
    m.blob(OLIVE, (0.05, 0.062, 0.05), (0, 0.02, -0.02), 0)
    m.box(STEEL, (0.025, 0.04, 0.035), (0, 0.085, -0.015))


@model
def rocket(m: Mesh) -> None:
    tube(m, STEEL, 0, 0.25, -0.05, 0.02, 0.06)
    tube(m, RED, 0, -0.05, -0.25, 0.06, 0)
    for roll in (0, pi / 2):
        m.box(IRON, (0.16, 0.006, 0.08), (0, 0, 0.22), (0, 0, roll))


@model
def remote_charge(m: Mesh) -> None:
    for x in (-0.042, 0, 0.042):
        m.rod(RED, (x, 0.04, 0.05), (x, 0.04, -0.15), 0.023)
    m.box(IRON, (0.135, 0.06, 0.07), (0, 0.046, -0.05))
    m.post(STEEL, (0.04, 0.07, -0.07), 0.1, 0.003)
    with m.at(glow=True):
        m.box("#60f080", (0.05, 0.006, 0.03), (-0.015, 0.078, -0.05))


@model
def machete(m: Mesh) -> None:
    m.box(STOCK, (0.028, 0.04, 0.14), (0, 0, 0))
    m.box(BRASS, (0.034, 0.075, 0.012), (0, -0.005, -0.075))
    m.slab("#9aa4ae", [(-0.08, 0.02), (-0.08, -0.012), (-0.5, -0.03), (-0.6, 0.03)], 0.008)
    m.slab("#e4eaf0", [(-0.08, 0), (-0.08, -0.026), (-0.5, -0.052), (-0.61, 0.03)], 0.004)


@model
def bow(m: Mesh) -> None:
    limb = [(0, 0), (0.2, 0.01), (0.42, 0.08), (0.58, 0.18), (0.65, 0.17)]
    for side in (-1, 1):
        for at, ((y, z), (next_y, next_z)) in enumerate(zip(limb, limb[1:])):
            m.rod(STOCK, (0, side * y, z), (0, side * next_y, next_z), 0.02 - at * 0.003, 0.017 - at * 0.003, sides=4)
    m.post(IRON, (0, -0.06, 0), 0.12, 0.024)
    m.post(WHITE, (0, -0.6, 0.185), 1.2, 0.003, sides=3)


@model
def arrow(m: Mesh) -> None:
    m.rod("#d8b884", (0, 0, 0.38), (0, 0, -0.32), 0.007, sides=4)
    m.rod(STEEL, (0, 0, -0.32), (0, 0, -0.4), 0.018, 0, sides=4)
    for roll in (0, pi / 2):
        m.box(RED, (0.05, 0.003, 0.1), (0, 0, 0.32), (0, 0, roll))


@model
def jeep(m: Mesh) -> None:
    """The origin is the middle of its tub. It has no wheels."""
    paint = "#d9a441"
    m.box(IRON, (1.4, 0.2, 3.7), (0, -0.3, 0))
    m.slab(paint, [(-1.9, -0.25), (-1.9, 0.3), (-1.75, 0.38), (-0.6, 0.44), (-0.6, -0.25)], 1.3)
    m.box(shade(paint, 0.6), (1.6, 0.1, 2.5), (0, -0.18, 0.62))
    m.box(paint, (1.7, 0.6, 0.1), (0, 0.08, 1.85))
    m.box(paint, (1.7, 0.7, 0.2), (0, 0.12, -0.62))
    m.box(IRON, (0.7, 0.4, 0.04), (0, 0.05, -1.91))
    for bar in range(5):
        m.box(paint, (0.05, 0.4, 0.04), (bar * 0.13 - 0.26, 0.05, -1.93))
    for z in (-2, 1.95):
        m.box(STEEL, (1.8, 0.14, 0.14), (0, -0.28, z))
    for side in (-1, 1):
        m.box(paint, (0.1, 0.36, 1.2), (side * 0.8, -0.06, 0))
        m.slab(paint, [(0.4, -0.24), (0.65, 0.38), (1.9, 0.38), (1.9, -0.24)], 0.1, side * 0.8)
        for z in (-1.3, 1.25):
            m.slab(IRON, [(z - 0.62, -0.04), (z - 0.45, 0.1), (z + 0.45, 0.1), (z + 0.62, -0.04)], 0.42, side * 0.85)
        m.box("#5a4030", (0.55, 0.16, 0.55), (side * 0.4, -0.05, 0.15))
        m.box("#5a4030", (0.55, 0.65, 0.12), (side * 0.4, 0.28, 0.48), (0.15, 0, 0))
        m.rod(paint, (side * 0.8, 0.45, -0.65), (side * 0.78, 1.12, -0.48), 0.04, sides=4)
        m.rod(IRON, (side * 0.78, 0.3, 0.7), (side * 0.7, 1.25, 0.7), 0.04)
        m.rod(IRON, (side * 0.78, 0.35, 1.7), (side * 0.7, 1.25, 0.7), 0.04)
        with m.at(glow=True):
            m.rod("#fff2c8", (side * 0.5, 0.14, -1.88), (side * 0.5, 0.14, -1.94), 0.11, sides=8)
            m.box("#e03020", (0.14, 0.1, 0.04), (side * 0.7, 0.15, 1.91))
    m.rod(paint, (-0.8, 1.12, -0.48), (0.8, 1.12, -0.48), 0.04, sides=4)
    m.rod(IRON, (-0.72, 1.25, 0.7), (0.72, 1.25, 0.7), 0.04)
    m.box("#5a4030", (1.45, 0.2, 0.5), (0, -0.03, 1.4))
    m.rod(IRON, (-0.4, 0.42, -0.4), (-0.4, 0.44, -0.37), 0.17, sides=8)
    with m.at((0.2, 0.25, 2.03), pi / 2, 0.85):
        wheel(m)


@model
def wheel(m: Mesh) -> None:
    """Of radius 0.42, with its axle along X."""
    m.rod("#26262a", (-0.15, 0, 0), (0.15, 0, 0), 0.43, sides=12, variety=0.25)
    m.rod("#d8d2c2", (-0.16, 0, 0), (0.16, 0, 0), 0.23, sides=6)
    m.box(IRON, (0.36, 0.1, 0.1), (0, 0, 0))


@model
def boat(m: Mesh) -> None:
    hull(m, WHITE, RED, 5.8, 2.3, -0.45, 0.5)
    m.box(WHITE, (1.5, 0.7, 0.45), (0, 0.38, -0.7), taper=0.85)
    m.box("#8cc4dc", (1.3, 0.3, 0.04), (0, 0.85, -0.8), (0.4, 0, 0), taper=0.85)
    for z in (0.4, 1.7):
        m.box("#35587c", (1.8, 0.2, 0.5), (0, 0.15, z))
    m.box(IRON, (0.45, 0.5, 0.55), (0, 0.68, 2.95), taper=0.8)
    m.box(STEEL, (0.12, 1, 0.22), (0, 0, 3.02))
    m.post(STEEL, (0.7, 0.4, 2.6), 1.3, 0.02, sides=4)
    with m.at(glow=True):
        m.box(LIT, (0.1, 0.12, 0.1), (0.7, 1.75, 2.6))


@model
def barrel(m: Mesh) -> None:
    """White, to be tinted."""
    m.post("#ffffff", (0, -0.47, 0), 0.94, 0.33, sides=10)
    for y in (-0.48, -0.18, 0.14, 0.44):
        m.post("#b0b0b0", (0, y, 0), 0.045, 0.35, sides=10)


@model
def medkit(m: Mesh) -> None:
    m.box(WHITE, (0.5, 0.36, 0.18), (0, 0, 0))
    m.box(IRON, (0.18, 0.05, 0.04), (0, 0.2, 0))
    with m.at(glow=True):
        m.box("#2cb868", (0.26, 0.08, 0.19), (0, 0, 0))
        m.box("#2cb868", (0.08, 0.26, 0.19), (0, 0, 0))


@model
def ammo(m: Mesh) -> None:
    m.box(OLIVE, (0.5, 0.26, 0.26), (0, -0.05, 0))
    m.box(BRASS, (0.51, 0.05, 0.27), (0, -0.03, 0))
    for x in (-0.15, -0.05, 0.05, 0.15):
        m.post(BRASS, (x, 0.08, 0), 0.12, 0.035)
        m.post("#b86838", (x, 0.2, 0), 0.08, 0.035, 0)


@model
def money(m: Mesh) -> None:
    for bundle in range(3):
        with m.at((0, bundle * 0.08 - 0.08, 0), bundle * 0.5):
            m.box("#74b068", (0.4, 0.07, 0.2), (0, 0, 0))
            m.box(WHITE, (0.08, 0.078, 0.21), (0, 0, 0))


@model
def flag(m: Mesh) -> None:
    """White, to be tinted. It flies toward +X from the top of its pole."""
    folds = [(at * 0.22, 0.07 * (at % 2) * (-1) ** (at // 2), at * 0.015) for at in range(6)]
    for (x, z, sag), (next_x, next_z, next_sag) in zip(folds, folds[1:]):
        m.face("#ffffff", [(x, -sag, z), (next_x, -next_sag, next_z), (next_x, -0.7 - next_sag, next_z), (x, -0.7 - sag, z)])


@model
def right_arm(m: Mesh) -> None:
    elbow = (0.1, -0.17, 0.3)
    m.box("#4a382a", (0.062, 0.075, 0.085), (0, -0.012, 0.008), (-0.25, 0, 0), taper=0.9)
    m.rod("#dba47c", (0, -0.025, 0.03), elbow, 0.03, 0.048)
    m.rod("#3f86b0", [part * 0.7 for part in elbow], [part * 1.6 for part in elbow], 0.058, 0.066)
