"""What every workload is given: the programs, a scratch folder, and rounds to take medians from."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

import process

HERE = Path(__file__).resolve().parent
Figures = dict[str, float]


@dataclass(frozen=True)
class Game(process.Run):
    report: dict[str, Any]


@dataclass
class Bench:
    program: Path
    folder: Path
    rounds: int
    # Megabytes through the hour of play, for the plot.
    memory_curve: list[float] = field(default_factory=list)

    def play(self, *arguments: object, ticks: int = 0, settings: Mapping[str, object] | None = None) -> Game:
        """Runs Tidelock at full speed. Any script's error fails the run."""
        report = self.folder / "report.json"
        command = [self.program, *arguments, "--headless", "--strict", "--ticks", ticks, "--report", report]
        command += ["--mods-dir", HERE / "mods", "--saves-dir", self.folder]
        for name, value in (settings or {}).items():
            command += ["--set", f"{name}={value}"]
        run = process.run(command)
        return Game(run.marks, run.lines, run.peak_bytes, json.loads(report.read_text()))

    def window(self, mod: str, *arguments: object, warm_up: int, ticks: int, **settings: object) -> Game:
        """Plays a mod that calls `bench.measure`: it is timed for `ticks`, and then checks its work."""
        named = {f"{mod}.{name}": value for name, value in settings.items()}
        named |= {"bench.warm_up": warm_up, "bench.ticks": ticks}
        game = self.play(mod, *arguments, ticks=warm_up + ticks + 2, settings=named)
        game.mark("checked")
        return game

    def bare(self, example: str, *arguments: object) -> process.Run:
        """Runs one of the Cargo examples that use a dependency of Tidelock's by itself."""
        return process.run([self.program.parent / "examples" / example, *arguments])

    def medians(self, measure: Callable[[], Figures]) -> Figures:
        """A round measures both sides, so that a slow spell of the machine falls on both."""
        rounds = [measure() for _ in range(self.rounds)]
        return {name: median(figures[name] for figures in rounds) for name in rounds[0]}

    def fastest(self, measure: Callable[[], Figures]) -> Figures:
        """For a target that is finer than the machine's noise, which only ever adds time."""
        rounds = [measure() for _ in range(2 * self.rounds)]
        return {name: min(figures[name] for figures in rounds) for name in rounds[0]}
