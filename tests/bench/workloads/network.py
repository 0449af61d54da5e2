"""A dedicated server with a crowd of clients, on loopback."""

import json
from collections.abc import Iterator
from subprocess import PIPE, Popen

from bench import HERE, Bench, Figures
from process import Failure, require
from results import Row

CLIENTS, SECONDS = 32, 20


def listening_address(server: "Popen[str]") -> str:
    lines = []
    for line in server.stderr or ():
        if "listening on " in line:
            return line.split()[-1]
        lines.append(line)
    raise Failure("the server did not start:\n" + "".join(lines))


def crowd(bench: Bench) -> Iterator[Row]:
    def measure() -> Figures:
        report = bench.folder / "server.json"
        command = [bench.program, "serve", HERE / "mods" / "crowd", "--bind", "127.0.0.1:0", "--strict"]
        command += ["--saves-dir", bench.folder, "--mods-dir", bench.folder, "--report", report]
        with Popen([str(word) for word in command], stdin=PIPE, stderr=PIPE, text=True) as server:
            try:
                run = bench.bare("crowd", listening_address(server), "--clients", CLIENTS, "--seconds", SECONDS)
            finally:
                _, said = server.communicate("quit\n")
        require(server.returncode == 0, f"the server failed:\n{said}")
        seen, served = json.loads("\n".join(run.lines)), json.loads(report.read_text())
        require(served["entities"] == 10_000 + CLIENTS, "the server lacks entities")
        return {
            "rate": seen["server_ticks_a_second"],
            "bytes": seen["received_bytes_a_second"]["max"] / 1e3,
            "stale": seen["stale_ms"]["max"],
            "shown": seen["shown_age_ms"]["p99"],
            "tick": served["tick_ms"]["p50"],
            "network": served["server"]["network_ms"]["p50"],
        }

    found, work = bench.medians(measure), f"{CLIENTS} clients among 10,000"
    yield Row(f"{work}: ticks a second", round(found["rate"]), "", least=60)
    yield Row(f"{work}: the most for one client", found["bytes"], "kB/s", most=64)
    yield Row(f"{work}: the stalest entity within 50 m", found["stale"], "ms", most=100)
    yield Row(f"{work}: the 99th percentile age of what is drawn", found["shown"], "ms")
    yield Row(f"{work}: the median tick", found["tick"], "ms")
    yield Row(f"{work}: its time for the network, besides", found["network"], "ms")
