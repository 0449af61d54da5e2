"""Draws the results as SVG: each cost against its peer's, and memory through the hour."""

import math
from collections.abc import Iterator
from html import escape

from results import Row, figure

WIDTH, LEFT, RIGHT = 940, 430, 800
TOP, LINE, CURVE_HEIGHT = 92, 23, 110
INK, FAINT, GRID, MET, MISSED = "#1f2328", "#59636e", "#dde1e6", "#2f6fb3", "#c9372c"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK, weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" fill="{colour}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def ratios(rows: list[tuple[Row, float, float]]) -> Iterator[str]:
    """Each row comes with its share of the peer's cost, and the share that its target allows."""
    powers = [math.log10(share) for _, *shares in rows for share in (*shares, 1)]
    low, high = min(powers) - 0.1, max(powers) + 0.1
    bottom = TOP + LINE * len(rows)

    def x(share: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(share) - low) / (high - low)

    yield text(20, 30, "Tidelock's cost over its peer's", weight="bold")
    yield text(20, 50, "Further left is cheaper. A bar meets its target if it ends left of the mark.", colour=FAINT)
    for power in range(math.ceil(low), math.floor(high) + 1):
        at = x(10**power)
        yield line(at, TOP - 4, at, bottom, GRID if power else FAINT)
        yield text(at, TOP - 10, f"1/{10**-power:,}" if power < 0 else f"{10**power:,}", "middle", FAINT)
    for index, (row, share, allowed) in enumerate(rows):
        y, colour = TOP + LINE * (index + 0.5), MISSED if row.is_missed else MET
        yield text(LEFT - 10, y + 4, f"{row.work} / {row.peer}".replace("`", ""), "end")
        yield line(x(1), y, x(share), y, colour, 11)
        yield line(x(allowed), y - 9, x(allowed), y + 9, INK, 2)
        yield text(RIGHT + 10, y + 4, row.ratio, colour=MISSED if row.is_missed else INK)


def memory(curve: list[float], top: float) -> Iterator[str]:
    left, bottom, ceiling = 80, top + 20 + CURVE_HEIGHT, 20 * math.ceil(max(curve) / 18)
    yield text(20, top, "Resident memory through an hour of spawning, saves and reloads", weight="bold")
    for share in (0, 0.5, 1):
        y = bottom - CURVE_HEIGHT * share
        yield line(left, y, RIGHT, y, GRID)
        yield text(left - 8, y + 4, f"{figure(ceiling * share)} MB", "end", FAINT)
    for minute in range(0, 61, 10):
        yield text(left + (RIGHT - left) * minute / 60, bottom + 18, f"{minute} min", "middle", FAINT)
    points = " ".join(
        f"{left + (RIGHT - left) * (index + 1) / len(curve):.1f},{bottom - CURVE_HEIGHT * size / ceiling:.1f}"
        for index, size in enumerate(curve)
    )
    yield f'<polyline points="{points}" fill="none" stroke="{MET}" stroke-width="1.5"/>'


def draw(rows: list[Row], memory_curve: list[float]) -> str:
    compared = [(row, row.share, row.allowed_share) for row in rows if row.share and row.allowed_share]
    middle = TOP + LINE * len(compared) + 40
    height = middle + CURVE_HEIGHT + 55
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *ratios(compared),
        *memory(memory_curve, middle),
        "</svg>\n",
    ]
    return "\n".join(parts)
