#!/usr/bin/env python3
"""Paints the two pictures of flames that `@std/fire` uses, into stdlib/fire/."""

import math
import pathlib
import struct
import zlib

SIDE = 128
# From the rim of a flame to its core.
COLORS = [(214, 52, 10), (248, 104, 16), (255, 160, 32), (255, 208, 80), (255, 240, 170)]
# Each tongue of a picture: where its foot is, its height, its half width, and the phase and size of its waver.
PICTURES = {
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


def smooth(value):
    value = min(max(value, 0.0), 1.0)
    return value * value * (3 - 2 * value)


def heat(tongue, x, y):
    foot, height, width, phase, waver = tongue
    up = y / height
    if not 0 < up < 1:
        return 0.0
    middle = foot * (1 + up * 0.1) + waver * up * math.sin(up * 7 + phase)
    half = width * 2.7 * math.sqrt(up) * (1 - up) ** 1.1
    return max(0.0, 1 - ((x - middle) / half) ** 2) * (1 - up) ** 0.7 * min(1.0, height + 0.25)


def texel(tongues, x, y):
    value = 1 - math.prod(1 - heat(tongue, x, y) * 0.8 for tongue in tongues)
    place = min(value**1.1 * 1.3, 0.999) * (len(COLORS) - 1)
    low, high = COLORS[int(place)], COLORS[int(place) + 1]
    color = [round(a + (b - a) * (place % 1)) for a, b in zip(low, high)]
    return bytes(color + [round(255 * smooth(value * 2.4) * smooth(y * 3.5))])


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(tongues):
    steps = [(index + 0.5) / SIDE for index in range(SIDE)]
    rows = b"".join(b"\0" + b"".join(texel(tongues, x - 0.5, 1 - y) for x in steps) for y in steps)
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    folder = pathlib.Path(__file__).resolve().parent.parent / "stdlib" / "fire"
    for name, tongues in PICTURES.items():
        (folder / name).write_bytes(png(tongues))
