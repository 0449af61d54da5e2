"""What whole worlds cost: physics, offline entities, and a long game."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from bench import Bench, Figures
from process import require
from results import Row


def boxes(bench: Bench) -> Iterator[Row]:
    ticks = 300

    def measure(scene: str, threads: int) -> Figures:
        ours = bench.window("boxes", "--threads", threads, warm_up=0, ticks=ticks, scene=scene)
        theirs = bench.bare("bare_rapier", scene, threads, ticks)
        # The two simulations are one and the same, or their times could not be compared.
        require(abs(ours.said("height") - theirs.said("height")) < 1e-6, "the boxes fell otherwise in bare rapier")
        require(ours.said("hits") == theirs.said("hits") > 1800, "the handlers missed some of bare rapier's contacts")
        return {"ours": ours.wall_s * 1e3 / ticks, "theirs": theirs.wall_s * 1e3 / ticks}

    for scene, threads in product(("heap", "rain"), (1, 2)):
        found = bench.fastest(partial(measure, scene, threads))
        work = f"2,000 boxes, {scene}, {threads} thread{'s' * (threads > 1)}: a tick"
        yield Row(work, found["ours"], "ms", "bare rapier", found["theirs"], times_as_much=1.15)


def offline(bench: Bench) -> Iterator[Row]:
    # In that many ticks, each of the million has its offline update.
    few, many, ticks = 10_000, 1_000_000, 50_000

    def measure() -> Figures:
        small, large = (bench.window("offline", warm_up=600, ticks=ticks, count=count) for count in (few, many))
        growth = large.mark("late").resident_bytes - small.mark("late").resident_bytes
        return {"few": small.cpu_s * 1e6 / ticks, "many": large.cpu_s * 1e6 / ticks, "bytes": growth / (many - few)}

    found = bench.medians(measure)
    work = "1,000 online among 1,000,000: a tick"
    yield Row(work, found["many"], "µs", "among 10,000", found["few"], times_as_much=1.5)
    yield Row("an offline entity", found["bytes"], "bytes", most=500)


def bots(bench: Bench) -> Iterator[Row]:
    ticks = 900

    def measure() -> Figures:
        game = bench.window("bots", warm_up=300, ticks=ticks)
        return {"mean": game.wall_s * 1e3 / ticks, "p99": game.report["tick_ms"]["p99"]}

    found = bench.medians(measure)
    yield Row("200 fighting bots: a tick", found["mean"], "ms", most=8.3)
    yield Row("200 fighting bots: the 99th percentile tick", found["p99"], "ms")


def hour(bench: Bench) -> Iterator[Row]:
    minute = "wait 1200; reload; wait 1200; save hour; {}wait 1200"
    script = bench.folder / "hour.cfg"
    script.write_text("\n".join(minute.format("" if index % 5 else "load hour; ") for index in range(60)))
    game = bench.play("hour", "--exec", f'exec "{script}"', ticks=216_000)
    require(game.report["tick"] == 216_000 and game.said("spawned") > 216_000, "the hour was not played out")
    require(len(game.all("saved")) == 120 and len(game.all("restored")) == 72, "a save, load or reload was left out")
    curve = bench.memory_curve = [mark.resident_bytes / 1e6 for mark in game.all("memory")]
    first, last = max(curve[: len(curve) // 6]), max(curve[-len(curve) // 6 :])
    yield Row("an hour's last ten minutes: memory", last, "MB", "its first ten", first, times_as_much=1.05)
