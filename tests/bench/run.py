#!/usr/bin/env python3
"""Measures Tidelock beside its peers, and exits with 1 if a target is missed. docs/benchmarks.md has the method."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import plot  # noqa: E402
from bench import HERE, Bench  # noqa: E402
from process import Failure  # noqa: E402
from results import HEADER, Row  # noqa: E402
from workloads import WORKLOADS  # noqa: E402

ROOT = HERE.parent.parent
PAGE = ROOT / "docs" / "benchmarks.md"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--only", choices=WORKLOADS, action="append", help="run this workload; all by default")
    part.add_argument("--write", action="store_true", help="put the table and the plot in docs/")
    parser.add_argument("--rounds", type=int, default=3, help="runs to take each median from")
    parser.add_argument("--program", type=Path, help="a built tidelock, with the examples in examples/ beside it")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def build() -> Path:
    if subprocess.run(["cargo", "build", "--release", "--bins", "--examples"], cwd=ROOT, check=False).returncode:
        sys.exit("the build failed")
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "tidelock"


def write(rows: list[Row], bench: Bench) -> None:
    """Replaces the page's Results, up to the next heading."""
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"
    table = "\n".join([HEADER, *(row.line() for row in rows)])
    section = f"## Results\n\nOn {machine}, with `--rounds {bench.rounds}`.\n\n"
    section += f"![Each cost over its peer's, and memory through an hour](benchmarks.svg)\n\n{table}\n\n"
    before, _, rest = PAGE.read_text().partition("## Results\n")
    PAGE.write_text(before + section + rest[rest.index("## ") :])
    PAGE.with_suffix(".svg").write_text(plot.draw(rows, bench.memory_curve))


def main() -> int:
    options = parse_options()
    program = (options.program or build()).resolve()
    rows, failures = [], 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(program, Path(folder), options.rounds)
        print(HEADER, flush=True)
        for name in options.only or WORKLOADS:
            try:
                for row in WORKLOADS[name](bench):
                    rows.append(row)
                    print(row.line(), flush=True)
            except Failure as failure:
                failures += 1
                print(f"workload `{name}` failed: {failure}", file=sys.stderr)
    if options.write and failures:
        print("nothing was written, since a workload failed", file=sys.stderr)
    elif options.write:
        write(rows, bench)
    return int(failures > 0 or any(row.is_missed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
