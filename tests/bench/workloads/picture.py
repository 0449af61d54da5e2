"""What a frame costs, in a real window."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import process
from bench import HERE, Bench, Figures
from process import Failure, require
from results import Row


@contextmanager
def display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    try:
        server = Popen(command, stdout=PIPE, stderr=DEVNULL, text=True)
    except OSError as error:
        raise Failure(f"cannot run Xvfb: {error.strerror}") from error
    with server:
        try:
            number = server.stdout.readline().strip() if server.stdout else ""
            require(number.isdigit(), "Xvfb did not start")
            yield f":{number}"
        finally:
            server.terminate()


def in_window(bench: Bench, *arguments: object, ticks: int) -> dict[str, Any]:
    """Plays in real time, and returns what the report says of the window."""
    report = bench.folder / "report.json"
    command = [bench.program, *arguments, "--strict", "--ticks", ticks, "--report", report]
    with display() as name:
        process.run([*command, "--mods-dir", HERE / "mods", "--saves-dir", bench.folder], {**os.environ, "DISPLAY": name})
    return json.loads(report.read_text())["window"]


def cubes(bench: Bench) -> Iterator[Row]:
    def measure() -> Figures:
        window = in_window(bench, "cubes", "--set", "render_scale=1", ticks=360)
        require(window["frames"] > 30 and window["render_scale"]["min"] == 1, "the cubes were not drawn in full")
        return {"cpu": window["draw_cpu_ms"]}

    yield Row("5,000 lit cubes at 1280×720: a frame's CPU", bench.medians(measure)["cpu"], "ms", most=16)


def frames(bench: Bench) -> Iterator[Row]:
    def measure(*arguments: object) -> Figures:
        window = in_window(bench, "outpost", *arguments, ticks=900)
        return {"fps": window["fps"], "p99": window["frame_ms"]["p99"], **window["render_scale"]}

    scenes = {"village": ("--input", HERE / "outpost.input"), "burning camp": ("--mode", "benchmark")}
    for scene, arguments in scenes.items():
        found, work = bench.medians(partial(measure, *arguments)), f"Outpost's {scene} at 1280×720"
        yield Row(f"{work}: frames a second", round(found["fps"]), "", least=60)
        yield Row(f"{work}: the least render scale", found["min"], "", least=0.75)
        yield Row(f"{work}: frames eased to low quality", round(found["eased"] * 100), "%")
        yield Row(f"{work}: the 99th percentile frame", found["p99"], "ms")
