#!/usr/bin/env python3
"""Paints the two pictures of flames that `@std/fire` uses, into stdlib/fire/."""

import math
import pathlib

from painting import png, smoothstep

# Where its foot is, its height, its half width, and the phase and size of its waver.
Tongue = tuple[float, float, float, float, float]

SIDE = 128
# From the rim of a flame to its core.
COLORS = [(214, 52, 10), (248, 104, 16), (255, 160, 32), (255, 208, 80), (255, 240, 170)]
PICTURES: dict[str, list[Tongue]] = {
    "flame_1.png": [
        (-0.02, 0.98, 0.13, 0.0, 0.08),
        (-0.17, 0.76, 0.11, 2.0, 0.06),
        (0.14, 0.66, 0.11, 4.0, 0.06),
        (-0.32, 0.46, 0.09, 5.0, 0.05),
        (0.27, 0.8, 0.08, 1.0, 0.06),
        (0.37, 0.36, 0.07, 3.0, 0.04),
    ],
    "flame_2.png": [
        (0.1, 0.96, 0.12, 3.3, 0.09),
        (-0.06, 0.6, 0.13, 0.8, 0.06),
        (-0.22, 0.88, 0.1, 5.0, 0.07),
        (0.29, 0.56, 0.1, 2.2, 0.05),
        (-0.36, 0.42, 0.07, 1.5, 0.04),
    ],
}


def heat(tongue: Tongue, x: float, y: float) -> float:
    foot, height, width, phase, waver = tongue
    up = y / height
    if not 0 < up < 1:
        return 0.0
    middle = foot * (1 + up * 0.1) + waver * up * math.sin(up * 7 + phase)
    half = width * 2.7 * math.sqrt(up) * (1 - up) ** 1.1
    return max(0.0, 1 - ((x - middle) / half) ** 2) * math.pow(1 - up, 0.7) * min(1.0, height + 0.25)


def texel(tongues: list[Tongue], x: float, y: float) -> bytes:
    value = 1 - math.prod(1 - heat(tongue, x, y) * 0.8 for tongue in tongues)
    place = min(value**1.1 * 1.3, 0.999) * (len(COLORS) - 1)
    low, high = COLORS[int(place)], COLORS[int(place) + 1]
    color = [round(a + (b - a) * (place % 1)) for a, b in zip(low, high)]
    return bytes(color + [round(255 * smoothstep(value * 2.4) * smoothstep(y * 3.5))])


def picture(tongues: list[Tongue]) -> bytes:
    steps = [(index + 0.5) / SIDE for index in range(SIDE)]
    return png([b"".join(texel(tongues, x - 0.5, 1 - y) for x in steps) for y in steps], "rgba", filtered=False)


if __name__ == "__main__":
    folder = pathlib.Path(__file__).resolve().parent.parent / "stdlib" / "fire"
    for name, tongues in PICTURES.items():
        (folder / name).write_bytes(picture(tongues))
