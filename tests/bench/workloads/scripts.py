"""What scripts cost: updates, loops, timers, garbage and jobs."""

from collections.abc import Iterator
from functools import partial

import luanti
import process
from bench import HERE, Bench, Figures
from results import Row

STEERING_TICKS = 600
KEYS_A_TICK = 200_000
# Bare Luau has no ticks and no `require`, so the loops' file goes inside this.
BARE_LOOPS = """\
local work = (function() {} end)()(select(2, ...))
for _ = 1, 10 do work() end
local began = os.clock()
for _ = 1, tonumber((...)) do work() end
print("seconds", os.clock() - began)
"""


def steer_ours(bench: Bench, count: int, counted: str = "true") -> Figures:
    # Longer than this, and the entities would all have arrived.
    game = bench.window("steer", warm_up=30, ticks=STEERING_TICKS, count=count, counted=counted)
    cost = game.cpu_s * 1e9 / (STEERING_TICKS * count)
    return {"ours": cost, "p99": game.report["tick_ms"]["p99"], "garbage": game.said("garbage")}


def steer(bench: Bench) -> Iterator[Row]:
    def measure(count: int) -> Figures:
        theirs = {maths: luanti.run("steer", count, maths).result["update_ns"] for maths in ("vector", "scalar")}
        return steer_ours(bench, count) | theirs

    for count in (10_000, 50_000):
        found = bench.medians(partial(measure, count))
        theirs = min(found["vector"], found["scalar"])
        yield Row(f"steering {count:,}: an update", found["ours"], "ns", "Luanti", theirs, times_less=30)
        yield Row(f"steering {count:,}: ticks that make garbage", found["garbage"], "ticks", most=0)


def floor(bench: Bench) -> Iterator[Row]:
    def measure() -> Figures:
        theirs = process.run(["luajit", HERE / "luajit" / "steer.lua", 100_000, STEERING_TICKS]).said("update_ns")
        return steer_ours(bench, 100_000, "false") | {"theirs": theirs, "counted": steer_ours(bench, 100_000)["ours"]}

    found = bench.medians(measure)
    yield Row("steering 100,000: an update", found["ours"], "ns", "bare LuaJIT", found["theirs"], times_as_much=2)
    yield Row("steering 100,000: an update that also counts itself", found["counted"], "ns", "bare LuaJIT", found["theirs"])
    yield Row("steering 100,000: the 99th percentile tick", found["p99"], "ms", most=16.7)


def keys(bench: Bench) -> Iterator[Row]:
    script = bench.folder / "loops.lua"
    script.write_text(BARE_LOOPS.format((HERE / "mods" / "keys" / "loops.lua").read_text()))

    def measure(style: str, count: int, ticks: int) -> Figures:
        loops = KEYS_A_TICK // count
        ours = bench.window("keys", warm_up=10, ticks=ticks, style=style, count=count, loops=loops).wall_s
        theirs = bench.bare("plain_luau", script, ticks, style, count, loops).said("seconds")
        return {"ours": ours * 1e9 / (ticks * KEYS_A_TICK), "theirs": theirs * 1e9 / (ticks * KEYS_A_TICK)}

    for style, name, ticks in (("pairs", "`pairs`", 600), ("for_next", "`in next, t`", 600), ("next", "`next`", 150)):
        for count in (100, 10_000):
            found = bench.medians(partial(measure, style, count, ticks))
            work = f"{name} over {count:,} keys: a key"
            yield Row(work, found["ours"], "ns", "bare Luau", found["theirs"], times_as_much=3)


def timers(bench: Bench) -> Iterator[Row]:
    count, ticks = 1_000_000, 36_000

    def measure() -> Figures:
        ours = bench.window("timers", warm_up=0, ticks=ticks, count=count).cpu_s * 1e6 / ticks
        return {"ours": ours, "theirs": luanti.run("timers", count).result["step_us"]}

    found = bench.medians(measure)
    yield Row("1,000,000 timers: a tick", found["ours"], "µs", "Luanti", found["theirs"], times_less=100)


def garbage(bench: Bench) -> Iterator[Row]:
    found = bench.medians(lambda: bench.window("garbage", warm_up=0, ticks=3600).report["tick_ms"])
    work = "10,000 tables a tick: the 99th percentile tick"
    yield Row(work, found["p99"], "ms", "the median", found["p50"], times_as_much=2)


def jobs(bench: Bench) -> Iterator[Row]:
    def seconds(threads: int) -> float:
        game = bench.play("primes", "--threads", threads, ticks=3600)
        process.require(game.said("primes") == 348_513, "the jobs miscounted the primes below 5,000,000")
        return game.wall_s

    found = bench.medians(lambda: {"one": seconds(1), "two": seconds(2)})
    yield Row("64 heavy jobs on 2 threads", found["two"], "s", "1 thread", found["one"], times_less=1.6)
