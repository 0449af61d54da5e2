"""Flat-shaded meshes with a colour for each face, and their `.glb` files. Y is up, and the front is -Z."""

import json
import random
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import cos, dist, pi, sin, tau
from typing import Any

# An x, a y and a z; or a pitch, a yaw and a roll.
Point = Sequence[float]
Rgb = tuple[int, ...]
# Also as "#rrggbb".
Color = str | Rgb
Model = Callable[["Mesh"], None]

MODELS: dict[str, Model] = {}
GOLDEN = (1 + 5**0.5) / 2
ICOSAHEDRON = [p for a in (-1, 1) for b in (-GOLDEN, GOLDEN) for p in ((0, a, b), (a, b, 0), (b, 0, a))]
ICOSAHEDRON_FACES = [
    (a, b, c)
    for a in range(12)
    for b in range(a)
    for c in range(b)
    if all(dist(ICOSAHEDRON[i], ICOSAHEDRON[j]) < 2.1 for i, j in ((a, b), (b, c), (c, a)))
]


def model(make: Model) -> Model:
    """Registers a function that fills a mesh, as the file of its name."""
    MODELS[make.__name__] = make
    return make


def rgb(color: Color) -> Rgb:
    return tuple(bytes.fromhex(color[1:])) if isinstance(color, str) else color


def shade(color: Color, factor: float) -> Rgb:
    return tuple(min(255, round(part * factor)) for part in rgb(color))


def plus(a: Point, b: Point, times: float = 1) -> Point:
    return tuple(p + q * times for p, q in zip(a, b))


def cross(a: Point, b: Point) -> Point:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Point) -> Point:
    length = dist(a, (0, 0, 0))
    return tuple(part / length for part in a)


def turned(point: Point, pitch: float = 0, yaw: float = 0, roll: float = 0) -> Point:
    """Turns a point as the game does: by the roll, the pitch, and then the yaw."""
    x, y, z = point
    x, y = x * cos(roll) - y * sin(roll), x * sin(roll) + y * cos(roll)
    y, z = y * cos(pitch) - z * sin(pitch), y * sin(pitch) + z * cos(pitch)
    return (x * cos(yaw) + z * sin(yaw), y, z * cos(yaw) - x * sin(yaw))


class Mesh:
    """Faces, and the boxes that stand for them in physics."""

    def __init__(self, name: str) -> None:
        self.random = random.Random(name)
        self.faces: dict[bool, list[tuple[Rgb, list[Point]]]] = {False: [], True: []}
        self.solids: list[tuple[float, ...]] = []
        self.glows = False
        self.origin: Point = (0, 0, 0)
        self.yaw, self.scale = 0.0, 1.0

    @contextmanager
    def at(self, origin: Point = (0, 0, 0), yaw: float = 0, scale: float = 1, glow: bool = False) -> Iterator[None]:
        """Moves, turns and scales what is added within it, or has it shine."""
        before = self.origin, self.yaw, self.scale, self.glows
        self.origin, self.yaw, self.scale, self.glows = self.placed(origin), self.yaw + yaw, self.scale * scale, glow
        yield
        self.origin, self.yaw, self.scale, self.glows = before

    def placed(self, point: Point) -> Point:
        return plus(self.origin, turned(point, yaw=self.yaw), self.scale)

    def vary(self, color: Color, share: float = 0.08) -> Rgb:
        return shade(color, 1 + self.random.uniform(-share, share))

    def face(self, color: Color, points: Sequence[Point], inside: Point | None = None) -> None:
        """Adds a convex face that looks away from a point; with none, it is seen from both sides."""
        if inside is None:
            sides = [points, points[::-1]]
        else:
            normal = cross(plus(points[1], points[0], -1), plus(points[2], points[0], -1))
            is_outward = sum(n * (p - i) for n, p, i in zip(normal, points[0], inside)) > 0
            sides = [points if is_outward else points[::-1]]
        self.faces[self.glows] += [(rgb(color), [self.placed(point) for point in side]) for side in sides]

    def loft(
        self, color: Color, lower: Sequence[Point], upper: Sequence[Point], caps: bool = True, variety: float = 0
    ) -> None:
        """Joins two rings of points. The upper one may be a single tip."""
        inside = [sum(axis) / len(axis) for axis in zip(*lower, *upper)]
        for at in range(len(lower)):
            top = upper if len(upper) == 1 else [upper[at], upper[at - 1]]
            self.face(self.vary(color, variety), [lower[at - 1], lower[at], *top], inside)
        for ring in (lower, upper):
            if caps and len(ring) > 2:
                self.face(color, ring, inside)

    def solid(self, size: Point, at: Point, turn: Point = (0, 0, 0)) -> None:
        self.solids.append((*(side * self.scale for side in size), *self.placed(at), *plus(turn, (0, self.yaw, 0))))

    def box(
        self, color: Color, size: Point, at: Point, turn: Point = (0, 0, 0), solid: bool = False, taper: float = 1
    ) -> None:
        def ring(y: float, k: float) -> list[Point]:
            corners = ((-k, -k), (k, -k), (k, k), (-k, k))
            return [plus(at, turned((x * size[0], y * size[1], z * size[2]), *turn), 0.5) for x, z in corners]

        self.loft(color, ring(-1, 1), ring(1, taper))
        if solid:
            self.solid(size, at, turn)

    def rod(
        self,
        color: Color,
        start: Point,
        end: Point,
        radius: float,
        end_radius: float | None = None,
        sides: int = 6,
        caps: bool = True,
        variety: float = 0,
    ) -> None:
        """A prism between two points; with an `end_radius` of 0, a cone."""
        way = unit(plus(end, start, -1))
        across = unit(cross(way, (0, 0, 1) if abs(way[1]) > 0.9 else (0, 1, 0)))
        third = cross(way, across)

        def ring(center: Point, size: float) -> list[Point]:
            angles = [(side + 0.5) * tau / sides for side in range(sides if size else 1)]
            return [plus(plus(center, across, size * cos(a)), third, size * sin(a)) for a in angles]

        self.loft(color, ring(start, radius), ring(end, radius if end_radius is None else end_radius), caps, variety)

    def post(
        self, color: Color, foot: Point, height: float, radius: float, top_radius: float | None = None, **options: Any
    ) -> None:
        self.rod(color, foot, plus(foot, (0, height, 0)), radius, top_radius, **options)

    def slab(self, color: Color, outline: Sequence[tuple[float, float]], width: float, x: float = 0) -> None:
        """A convex outline of (z, y), made thick along X."""
        left, right = ([(x + side * width / 2, y, z) for z, y in outline] for side in (-1, 1))
        self.loft(color, left, right)

    def blob(self, color: Color, radii: Point, at: Point, rough: float = 0.16) -> None:
        """A rough ball of twenty faces, lighter on top."""
        turn = [self.random.uniform(0, pi) for _ in range(3)]
        ways = [turned(unit(point), *turn) for point in ICOSAHEDRON]
        points = [plus(at, [w * r for w, r in zip(way, radii)], 1 + self.random.uniform(-rough, rough)) for way in ways]
        for corners in ICOSAHEDRON_FACES:
            light = 1 + 0.04 * sum(ways[corner][1] for corner in corners)
            self.face(self.vary(shade(color, light), 0.05), [points[corner] for corner in corners], at)

    def glb(self) -> bytes:
        data, primitives = bytearray(), []
        views: list[dict[str, int]] = []
        accessors: list[dict[str, object]] = []

        def store(form: str, rows: Sequence[Sequence[float]], **accessor: object) -> int:
            packed = b"".join(struct.pack(form, *row) for row in rows)
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
            accessors.append({"bufferView": len(views) - 1, "count": len(rows), **accessor})
            data.extend(packed + bytes(-len(packed) % 4))
            return len(accessors) - 1

        for glows, faces in self.faces.items():
            numbers: dict[tuple[Point, Rgb], int] = {}
            indices = []
            for color, points in faces:
                keys = [(tuple(round(part * 2048) / 2048 for part in point), color) for point in points]
                ring = [numbers.setdefault(key, len(numbers)) for key in keys]
                indices += [(ring[at],) for fan in range(2, len(ring)) for at in (0, fan - 1, fan)]
            if not faces:
                continue
            points = [point for point, _ in numbers]
            colors = [[round(linear(part / 255) * 65535) for part in (*color, 255)] for _, color in numbers]
            bounds = {"min": [min(axis) for axis in zip(*points)], "max": [max(axis) for axis in zip(*points)]}
            attributes = {
                "POSITION": store("<3f", points, componentType=5126, type="VEC3", **bounds),
                "COLOR_0": store("<4H", colors, componentType=5123, type="VEC4", normalized=True),
            }
            order = store("<H", indices, componentType=5123, type="SCALAR")
            primitives.append({"attributes": attributes, "indices": order, "material": int(glows)})
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_materials_unlit"],
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": primitives}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}, {"extensions": {"KHR_materials_unlit": {}}}],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": len(data)}],
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def linear(share: float) -> float:
    return share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4
