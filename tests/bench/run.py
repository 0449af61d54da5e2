#!/usr/bin/env python3
"""Measures Tidelock beside Luanti, and exits with 1 if a target is missed. docs/benchmarks.md has the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.dont_write_bytecode = True
import luanti  # noqa: E402

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass
class Bench:
    program: Path
    folder: Path
    rounds: int
    missed: bool = False

    def play(self, *arguments: str, ticks: int = 0) -> dict:
        """Runs the game, and returns its report, with the whole process's CPU time and peak memory."""
        report = self.folder / "report.json"
        command = [self.program, *arguments, "--headless", "--strict", "--ticks", str(ticks), "--report", report]
        command += ["--mods-dir", HERE / "mods", "--saves-dir", self.folder, "--set", "autosave=0"]
        with tempfile.TemporaryFile("w+") as output:
            child = subprocess.Popen(command, stdout=output, stderr=output)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            said = output.read()
        if child.returncode:
            sys.exit(f"tidelock failed with status {child.returncode}:\n{said[-2000:]}")
        figures = {"cpu_s": usage.ru_utime + usage.ru_stime, "peak_mb": usage.ru_maxrss / 1024, "said": said}
        return json.loads(report.read_text()) | figures

    def row(self, name: str, value: float, unit: str, least: float | None = None, most: float | None = None) -> None:
        target = f"at least {least}" if least is not None else f"at most {most}" if most is not None else ""
        missed = least is not None and value < least or most is not None and value > most
        self.missed |= missed
        print(f"| {name} | {value:,.1f} {unit} | {target}{' (MISSED)' if missed else ''} |", flush=True)


def steer(bench: Bench) -> None:
    def measure(count: int) -> tuple[float, int, float]:
        # The difference between two runs leaves out starting and stopping.
        ticks = 12_000_000 // count
        short, long = (bench.play("steer", "--set", f"steer.count={count}", ticks=n) for n in (60, 60 + ticks))
        cost = (long["cpu_s"] - short["cpu_s"]) * 1e9 / (ticks * count)
        return cost, long["said"].count("garbage"), long["tick_ms"]["p99"]

    ours, theirs = [], {"vector": [], "scalar": []}
    for _ in range(bench.rounds):
        ours.append(measure(10_000))
        for variant, samples in theirs.items():
            samples.append(luanti.run("steer", variant, 10_000)["ns_per_entity_step"])
    cost = median(sample[0] for sample in ours)
    bench.row("steering 10,000: Tidelock", cost, "ns an update")
    for variant, samples in theirs.items():
        bench.row(f"steering 10,000: Luanti, {variant} maths", median(samples), "ns an update")
    bench.row("Luanti's faster one over Tidelock", min(map(median, theirs.values())) / cost, "times", least=20)
    bench.row("of 1,200 ticks, those that made garbage", max(sample[1] for sample in ours), "ticks", most=0)
    large = [measure(100_000) for _ in range(bench.rounds)]
    bench.row("steering 100,000: Tidelock", median(sample[0] for sample in large), "ns an update")
    bench.row("steering 100,000: 99th percentile tick", median(sample[2] for sample in large), "ms")


def saves(bench: Bench) -> None:
    def measure(count: int, sidecar: str = "false") -> dict[str, float]:
        settings = ["--set", f"records.count={count}", "--set", f"records.sidecar={sidecar}"]
        runs = [
            (bench.play("records", *settings, "--save", "bench"), bench.play("--load", "bench"))
            for _ in range(bench.rounds)
        ]
        return {
            "pause": median(saved["save_pause_ms"] for saved, _ in runs),
            "write": median(saved["save_write_ms"] for saved, _ in runs),
            "load": median(loaded["load_ms"] for _, loaded in runs),
            "peak memory": median(max(run["peak_mb"] for run in pair) for pair in runs),
        }

    peer = luanti.run("serialize", "chunked", 100_000)
    assert peer["round_trip"], "Luanti did not read back what it wrote"
    small, both, large = measure(100_000), measure(100_000, "true"), measure(1_000_000)
    bench.row("100,000 records: Luanti writes", peer["serialize_wall_ms"], "ms")
    bench.row("100,000 records: Luanti reads, in ten chunks", peer["deserialize_wall_ms"], "ms")
    for name, value in small.items():
        bench.row(f"100,000 records: Tidelock's {name}", value, "MB" if "memory" in name else "ms")
    bench.row("Luanti's writing over Tidelock's pause", peer["serialize_wall_ms"] / small["pause"], "times", least=4)
    bench.row("Luanti's reading over Tidelock's load", peer["deserialize_wall_ms"] / small["load"], "times", least=2)
    for name in ("pause", "load"):
        bench.row(f"the same, written twice through `save_state`: {name}", both[name], "ms")
    for name in small:
        bench.row(f"1,000,000 records over 100,000: {name}", large[name] / small[name], "times", most=12)


def reload(bench: Bench) -> None:
    bench.play("outpost", "--save", "outpost", ticks=600)
    times = [bench.play("--load", "outpost", "--exec", "reload")["reload_ms"] for _ in range(bench.rounds)]
    bench.row("a reload of Outpost", median(times), "ms", most=100)


def main() -> None:
    workloads = {workload.__name__: workload for workload in (steer, saves, reload)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=workloads, action="append", help="run this workload; all by default")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take each median from")
    parser.add_argument("--program", type=Path, help="a built tidelock; by default one is built with --release")
    options = parser.parse_args()
    if not options.program:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    program = options.program or Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "tidelock"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(program.resolve(), Path(folder), options.rounds)
        print("| measure | result | target |\n|---|---|---|")
        for name in options.only or workloads:
            workloads[name](bench)
    sys.exit(bench.missed)


if __name__ == "__main__":
    main()
