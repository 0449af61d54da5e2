"""What the tools that paint pictures share."""

import struct
import zlib
from itertools import pairwise
from typing import Literal

# The bytes of a pixel, the bits of a sample, and PNG's number for the layout.
LAYOUTS = {"grey16": (2, 16, 0), "rgb": (3, 8, 2), "rgba": (4, 8, 6)}


def smoothstep(share: float) -> float:
    """Goes smoothly from 0 at 0 to 1 at 1."""
    return 0 if share <= 0 else 1 if share >= 1 else share * share * (3 - 2 * share)


def png(rows: list[bytes], layout: Literal["grey16", "rgb", "rgba"], filtered: bool = True) -> bytes:
    """A file of these rows of pixels. If `filtered`, each is stored as its change from the last."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    if filtered:
        pairs = pairwise([bytes(len(rows[0])), *rows])
        lines = [b"\2" + bytes(a - b & 255 for a, b in zip(row, above)) for above, row in pairs]
    else:
        lines = [b"\0" + row for row in rows]
    pixel, bits, number = LAYOUTS[layout]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]) // pixel, len(rows), bits, number, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"".join(lines), 9)) + chunk(b"IEND", b"")
