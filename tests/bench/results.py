"""A measurement with its peer and its target, and its line in the table."""

import math
from dataclasses import dataclass

HEADER = "| work | Tidelock | beside | Tidelock's is | target |\n|---|---|---|---|---|"


def figure(value: float) -> str:
    """Three significant digits, or all of the whole ones."""
    if value == round(value) or value >= 100:
        return f"{value:,.0f}"
    return f"{value:.{2 - math.floor(math.log10(value))}f}"


@dataclass(frozen=True)
class Row:
    """A figure is a cost, so less is better, unless it has a `least`."""

    work: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    # At most one of these targets.
    times_less: float | None = None
    times_as_much: float | None = None
    most: float | None = None
    least: float | None = None

    @property
    def share(self) -> float | None:
        return None if self.theirs is None else self.ours / self.theirs

    @property
    def allowed_share(self) -> float | None:
        return 1 / self.times_less if self.times_less else self.times_as_much

    @property
    def is_missed(self) -> bool:
        if self.share is not None and self.allowed_share is not None:
            return self.share > self.allowed_share
        if self.least is not None:
            return self.ours < self.least
        return self.most is not None and self.ours > self.most

    @property
    def ratio(self) -> str:
        if self.share is None:
            return ""
        return f"{figure(1 / self.share)} times less" if self.times_less else f"{figure(self.share)} times as much"

    @property
    def target(self) -> str:
        if self.times_less:
            return f"at least {self.times_less}"
        if self.times_as_much:
            return f"at most {self.times_as_much}"
        if self.least is not None:
            return f"at least {self.least}"
        return "" if self.most is None else f"at most {self.most} {self.unit}"

    def line(self) -> str:
        beside = "" if self.theirs is None else f"{self.peer}: {figure(self.theirs)} {self.unit}"
        ours = f"{figure(self.ours)} {self.unit}".strip()
        target = self.target + (", **missed**" if self.is_missed else "")
        return f"| {self.work} | {ours} | {beside} | {self.ratio} | {target} |"
