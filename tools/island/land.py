"""Ground as a grid of heights, with its roads, its colours, its plants and its files."""

import random
import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import atan2, dist, floor, hypot
from pathlib import Path

from painting import png, smoothstep

# An x and a z.
Spot = tuple[float, float]
# A column and a row of the grid.
Cell = tuple[int, int]
# Red, green and blue, from 0 to 255.
Tint = Sequence[float]

NOTICE = "# Written by tools/make_island.py.\n\n"
SECTOR, CELL, FLOOR = 256, 2, -16
SPAN = SECTOR // CELL
# The metres between samples of the land's shape, in a cover map, and from a road's middle to its edge.
COARSE, COVER, ROAD = 8, 4, 3.4
SAND, WET, ROCK, DIRT = (232, 212, 164), (150, 160, 128), (142, 134, 124), (180, 144, 98)
MEADOW, LUSH, SHADE, DRY = (126, 164, 70), (88, 140, 60), (66, 108, 54), (212, 182, 92)

_lattice = random.Random(7)
LATTICE = [_lattice.uniform(-1, 1) for _ in range(4096)]


def noise(x: float, z: float, size: float, salt: int = 0) -> float:
    """Smooth, from -1 to 1, in lumps of about `size` metres."""
    u, v = (x * 0.8 + z * 0.6) / size + salt * 7.3, (z * 0.8 - x * 0.6) / size + salt * 3.1
    column, row = floor(u), floor(v)
    u, v, at = u - column, v - row, column + row * 67
    u, v = smoothstep(u), smoothstep(v)
    a, b, c, d = LATTICE[at & 4095], LATTICE[at + 1 & 4095], LATTICE[at + 67 & 4095], LATTICE[at + 68 & 4095]
    return a + (b - a) * u + (c - a) * v + (a - b - c + d) * u * v


def ramp(value: float, start: float, end: float) -> float:
    """Goes smoothly from 0 at `start` to 1 at `end`."""
    return smoothstep((value - start) / (end - start))


def mix(a: Tint, b: Tint, share: float) -> Tint:
    return a if share <= 0 else (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share)


def facing(start: Spot, end: Spot) -> float:
    """The yaw of what stands at one (x, z) and faces another."""
    return atan2(start[0] - end[0], start[1] - end[1])


def doubled(values: Sequence[float]) -> list[float]:
    """Puts a value between each two, on a smooth curve."""
    padded, out = [values[0], *values, values[-1]], [0.0] * (2 * len(values) - 1)
    out[::2] = values
    out[1::2] = [(9 * (b + c) - a - d) / 16 for a, b, c, d in zip(padded, padded[1:], padded[2:], padded[3:])]
    return out


def curve(corners: Sequence[Spot]) -> list[Spot]:
    """Points about a cell apart, on a smooth line through the corners."""
    axes: list[Sequence[float]] = list(zip(*corners))
    for _ in range(8):
        axes = [doubled(axis) for axis in axes]
    points = [corners[0]]
    for point in zip(*axes):
        if dist(point, points[-1]) >= CELL:
            points.append(point)
    return points


class Land:
    """A level's ground and what stands on it. It reaches so many sectors each way from the origin.

    `shape` gives the height at an (x, z), and `growth` how wooded and how dry it is there, from 0 to 1.
    """

    def __init__(
        self,
        name: str,
        reach: tuple[int, int],
        shape: Callable[[float, float], float],
        growth: Callable[[float, float], tuple[float, float]],
    ) -> None:
        self.name, self.reach, self.growth = name, reach, growth
        self.left, self.top = -reach[0] * SECTOR, -reach[1] * SECTOR
        xs, zs = (range(edge, 1 - edge, COARSE) for edge in (self.left, self.top))
        rows: list[Sequence[float]] = [[shape(x, z) for x in xs] for z in zs]
        for _ in range(2):
            rows = list(zip(*(doubled(doubled(row)) for row in rows)))
        self.heights = [list(row) for row in rows]
        self.worn: dict[Cell, float] = {}
        self.cleared: set[Cell] = set()
        # A kind, x, y and z; and for a thing, a yaw.
        self.things: list[tuple[str, float, float, float, float]] = []
        self.plants: list[tuple[str, float, float, float]] = []
        # By name: x, y, z, yaw and radius.
        self.places: dict[str, tuple[float, float, float, float, float]] = {}
        self.roads: dict[str, list[Spot]] = {}

    def cell(self, x: float, z: float) -> Cell:
        return round((x - self.left) / CELL), round((z - self.top) / CELL)

    def around(self, x: float, z: float, radius: float) -> Iterator[tuple[int, int, int, int]]:
        """Yields the column, row, x and z of the points within a square."""
        (column, row), cells = self.cell(x, z), round(radius / CELL) + 1
        for r in range(row - cells, row + cells + 1):
            for c in range(column - cells, column + cells + 1):
                yield c, r, self.left + c * CELL, self.top + r * CELL

    def height(self, x: float, z: float) -> float:
        (column, u), (row, v) = divmod((x - self.left) / CELL, 1), divmod((z - self.top) / CELL, 1)
        (a, b), (c, d) = (self.heights[int(row) + down][int(column) : int(column) + 2] for down in (0, 1))
        return a + (b - a) * u + (c - a) * v + (a - b - c + d) * u * v

    def slope(self, column: int, row: int) -> float:
        rows = self.heights
        column, row = min(max(column, 1), len(rows[0]) - 2), min(max(row, 1), len(rows) - 2)
        return hypot(rows[row][column + 1] - rows[row][column - 1], rows[row + 1][column] - rows[row - 1][column]) / (2 * CELL)

    def flatten(self, x: float, z: float, radius: float, margin: float, height: float | None = None) -> None:
        """Levels a circle, and eases the ground around it. The sea stays as it is."""
        height = self.height(x, z) if height is None else height
        for c, r, px, pz in self.around(x, z, radius + margin):
            old = self.heights[r][c]
            self.heights[r][c] += (height - old) * ramp(hypot(px - x, pz - z), radius + margin, radius) * ramp(old, 0.3, 2.5)

    def wear(self, x: float, z: float, radius: float, most: float = 0.85) -> None:
        """Treads a patch bare."""
        for c, r, px, pz in self.around(x, z, radius * 1.3):
            share = most * ramp(hypot(px - x, pz - z) / radius + noise(px, pz, 7) * 0.2, 1.1, 0.6)
            self.worn[c, r] = max(self.worn.get((c, r), 0), share)

    def clear(self, x: float, z: float, radius: float) -> None:
        """Keeps trees and rocks out of a circle."""
        self.cleared.update((c, r) for c, r, px, pz in self.around(x, z, radius) if hypot(px - x, pz - z) <= radius)

    def road(self, name: str, corners: Sequence[Spot], width: float = ROAD) -> list[Spot]:
        """Lays a road that follows the ground, without its bumps, and meets it at both ends."""
        points = curve(corners)
        levels = [self.height(*point) for point in points]
        for _ in range(220):
            levels[1:-1] = [(a + b + c) / 3 for a, b, c in zip(levels, levels[1:], levels[2:])]
        nearest: dict[Cell, tuple[float, float]] = {}
        for at, ((x, z), (next_x, next_z)) in enumerate(pairwise(points)):
            dx, dz = next_x - x, next_z - z
            for c, r, px, pz in self.around(x, z, 16):
                along = min(1, max(0, ((px - x) * dx + (pz - z) * dz) / (dx * dx + dz * dz)))
                gap = hypot(px - x - dx * along, pz - z - dz * along)
                if gap < nearest.get((c, r), (17,))[0]:
                    nearest[c, r] = gap, levels[at] + (levels[at + 1] - levels[at]) * along
        for (c, r), (gap, level) in nearest.items():
            worn = self.worn.get((c, r), 0)
            # An earlier road keeps its surface.
            self.heights[r][c] += (level - self.heights[r][c]) * ramp(gap, 17, width + 1.5) * (1 - ramp(worn, 0.85, 1))
            self.worn[c, r] = max(worn, ramp(gap, width + 1.3, width - 1.3))
            if gap < width + 3.5:
                self.cleared.add((c, r))
        self.roads[name] = [*points[:-5:10], points[-1]]
        return points

    def put(
        self, kind: str, x: float, z: float, yaw: float = 0, room: float = 5, lift: float = 0, y: float | None = None
    ) -> None:
        self.things.append((kind, x, (self.height(x, z) if y is None else y) + lift, z, yaw))
        self.clear(x, z, room)

    def plant(self, kind: str, x: float, z: float) -> None:
        self.plants.append((kind, x, self.height(x, z), z))

    def place(self, name: str, x: float, z: float, yaw: float = 0, radius: float = 2, y: float | None = None) -> None:
        self.places[name] = (x, self.height(x, z) if y is None else y, z, yaw, radius)
        self.clear(x, z, min(radius, 5))

    def surface(self, column: int, row: int) -> tuple[Tint, str]:
        """The colour of a point, and its letter in a cover map."""
        x, z, height = self.left + column * CELL, self.top + row * CELL, self.heights[row][column]
        if height < 0.8:
            return mix(SAND, WET, ramp(height, 0.8, -3)), "."
        wood, dry = self.growth(x, z)
        patch, slope, worn = noise(x, z, 23, 1), self.slope(column, row), self.worn.get((column, row), 0)
        color = mix(mix(mix(MEADOW, LUSH, 0.5 + 0.5 * patch), SHADE, wood * 0.8), DRY, dry * (0.9 + 0.1 * patch))
        sand, rock = ramp(height + patch * 0.4, 2.5, 1.7), ramp(slope + patch * 0.08 + ramp(height, 90, 150) * 0.35, 0.62, 0.85)
        color = mix(mix(color, SAND, sand), DIRT, worn)
        if rock:
            color = mix(color, [part * (1 + 0.14 * noise(height * 9, x + z, 40)) for part in ROCK], rock)
        is_bare = max(sand, rock, worn) > 0.2
        return color, "." if is_bare else "d" if dry > 0.5 else "f" if patch > 0.45 and wood < 0.3 else "g"

    def write_sector(self, folder: Path, sector: tuple[int, int], is_fine: bool) -> bool:
        """Writes a sector's ground, and returns whether it has any above the sea's floor."""
        first, top = self.cell(sector[0] * SECTOR, sector[1] * SECTOR)
        span = range(SPAN + 1)
        # Steps of 1/64 m pack well.
        grid = [[max(0, round((self.heights[top + r][first + c] - FLOOR) * 64)) * 4 for c in span] for r in span]
        if not any(map(any, grid)):
            return False
        # A sector with half as many points meets these edges exactly.
        for odd in span[1::2]:
            for edge in (0, SPAN):
                grid[edge][odd] = (grid[edge][odd - 1] + grid[edge][odd + 1]) // 2
                grid[odd][edge] = (grid[odd - 1][edge] + grid[odd + 1][edge]) // 2
        step, stem = 1 if is_fine else 2, "{}_{}".format(*sector)
        heights = [struct.pack(f">{len(row[::step])}H", *row[::step]) for row in grid[::step]]
        surface = [[self.surface(first + c, top + r) for c in span[::step]] for r in span[::step]]
        colors = [bytes(int(part) & 254 for color, _ in row for part in color) for row in surface]
        skip = COVER // CELL // step
        cover = "".join("".join(letter for _, letter in row[:-1:skip]) + "\n" for row in surface[:-1:skip])
        (folder / f"{stem}_height.png").write_bytes(png(heights, "grey16"))
        (folder / f"{stem}_color.png").write_bytes(png(colors, "rgb"))
        plants = "".join(f"{k} {x:.1f} {y:.1f} {z:.1f}\n" for k, x, y, z in self.plants if (x // SECTOR, z // SECTOR) == sector)
        (folder / f"{stem}.txt").write_text(cover + plants)
        x, z = ((part + 0.5) * SECTOR for part in sector)
        entries = [entry("flora", x, 0, z, 0) + f'file = "levels/{self.name}/{stem}.txt"\n']
        entries += [entry(*thing) for thing in self.things if (thing[1] // SECTOR, thing[3] // SECTOR) == sector]
        (folder / f"{stem}.toml").write_text("\n".join(entries))
        return True

    def chart(self) -> bytes:
        """A picture of it all from above, with north at the top, lit from the north-west."""

        def color(x: float, z: float) -> Tint:
            (column, row), height = self.cell(x, z), self.height(x, z)
            if height < 0:
                return mix((104, 176, 192), (36, 84, 116), ramp(height, 0, FLOOR * 0.7))
            light = 1 + max(-0.35, min(0.25, (self.height(x + 3, z + 3) - height) * 0.13))
            worn = self.worn.get((column, row), 0)
            return [min(255, part * light) for part in mix(self.surface(column, row)[0], (240, 220, 176), worn)]

        xs, zs = (range(edge + 1, -edge, 3) for edge in (self.left, self.top))
        return png([bytes(int(part) & 252 for x in xs for part in color(x, z)) for z in zs], "rgb")

    def write(self, mod: Path) -> None:
        """Writes the level, and its named places and roads."""
        self.write_level(mod)
        self.write_places(mod)

    def write_level(self, mod: Path) -> None:
        folder = mod / "levels" / self.name
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            old.unlink()
        trodden = {(c // SPAN - self.reach[0], r // SPAN - self.reach[1]) for (c, r), share in self.worn.items() if share}
        wide, deep = self.reach
        terrain = f'{{ heights = "{self.name}/{{x}}_{{z}}_height.png", colors = "{self.name}/{{x}}_{{z}}_color.png", range = [{FLOOR}, {FLOOR + 65535 / 256}] }}'
        text = f"{NOTICE}[grid]\nsize = {SECTOR}\ndistance = 620\nread_time = 0.1\n"
        text += f'\n[[grid.sectors]]\nfrom = [{-wide - 3}, {-deep - 3}]\nto = [{wide + 2}, {deep + 2}]\n'
        text += f'terrain = {{ heights = {FLOOR}, color = "#{bytes(WET).hex()}" }}\n'
        for z in range(-deep, deep):
            row = [x for x in range(-wide, wide) if self.write_sector(folder, (x, z), (x, z) in trodden)]
            for first, last in zip([x for x in row if x - 1 not in row], [x for x in row if x + 1 not in row]):
                text += f"\n[[grid.sectors]]\nfrom = [{first}, {z}]\nto = [{last}, {z}]\n"
                text += f'file = "{self.name}/{{x}}_{{z}}.toml"\nterrain = {terrain}\n'
        (mod / "levels" / f"{self.name}.toml").write_text(text)

    def write_places(self, mod: Path) -> None:
        text = f"{NOTICE}[places]\n"
        for name, (x, y, z, yaw, radius) in self.places.items():
            text += f"{name} = {{ position = [{x:.1f}, {y:.2f}, {z:.1f}], yaw = {yaw:.2f}, radius = {radius} }}\n"
        text += "\n[roads]\n"
        for name, points in self.roads.items():
            text += f"{name} = [\n" + "".join(f"    [{x:.1f}, {self.height(x, z):.1f}, {z:.1f}],\n" for x, z in points) + "]\n"
        (mod / "world" / f"{self.name}_places.toml").write_text(text)


def entry(kind: str, x: float, y: float, z: float, yaw: float) -> str:
    text = f'[[entity]]\nclass = "{kind}"\nposition = [{x:.2f}, {y:.2f}, {z:.2f}]\n'
    return text + (f"rotation = [0, {yaw:.3f}, 0]\n" if yaw else "")
