"""What starting, saving, loading and reloading cost."""

from collections.abc import Iterator
from pathlib import Path

import luanti
from bench import Bench, Figures
from process import require
from results import Row

MODS = 200
# Each mod declares an item, a creature and a tick handler, and depends on the mod of half its number.
OUR_MOD = """\
local ticks = 0
data.add(mod.id .. "_item", { description = mod.id })
world.class("npc", { on_update = function(self, dt) self.age = (self.age or 0) + dt end })
events.on("tick", function() ticks = ticks + 1 end)
"""
THEIR_MOD = """\
local id, ticks = minetest.get_current_modname(), 0
minetest.register_craftitem(id .. ":item", { description = id })
minetest.register_entity(id .. ":npc", { on_step = function(self, dt) self.age = (self.age or 0) + dt end })
minetest.register_globalstep(function() ticks = ticks + 1 end)
"""


def write_mods(folder: Path, script: str, manifest: str, naming: str, needing: str) -> None:
    for number in range(1, MODS + 1):
        mod = folder / f"mod{number}"
        mod.mkdir(parents=True)
        (mod / "init.lua").write_text(script.replace("NUMBER", str(number)))
        (mod / manifest).write_text(naming.format(mod.name) + (needing.format(number // 2) if number > 1 else ""))


def start(bench: Bench) -> Iterator[Row]:
    # Tidelock compiles equal scripts once.
    yield start_with(bench, "alike", "")
    yield start_with(bench, "all different", "ticks = ticks + NUMBER\n")


def start_with(bench: Bench, kind: str, last_line: str) -> Row:
    folder, names = bench.folder / kind, ",".join(f"mod{number}" for number in range(1, MODS + 1))
    write_mods(folder, OUR_MOD + last_line, "mod.toml", 'id = "{}"\n', 'dependencies = ["mod{}"]\n')

    def add_mods(folder: Path) -> None:
        write_mods(folder, THEIR_MOD + last_line, "mod.conf", "name = {}\n", "depends = mod{}\n")

    def measure() -> Figures:
        ours = bench.play(names, "first_tick", "--mods-dir", folder, ticks=1)
        running = sum(mod["status"] == "running" for mod in ours.report["mods"])
        require(running == MODS + 1, f"only {running} mods ran")
        # A short step, so that it does not sleep before its first.
        theirs = luanti.run("start", MODS, step_s=0.001, add_mods=add_mods).run
        return {"ours": ours.mark("first").wall_s * 1e3, "theirs": theirs.mark("first").wall_s * 1e3}

    found = bench.medians(measure)
    return Row(f"a start with 200 mods, {kind}", found["ours"], "ms", "Luanti", found["theirs"], times_as_much=1)


def saves(bench: Bench) -> Iterator[Row]:
    def measure(count: int, sidecar: str = "false") -> Figures:
        saved = bench.play("records", "--save", "bench", settings={"records.count": count, "records.sidecar": sidecar})
        loaded = bench.play("--load", "bench")
        require(loaded.report["state_hash"] == saved.report["state_hash"], "the load differs from the save")
        return {
            "pause": saved.report["save_pause_ms"],
            "write": saved.report["save_write_ms"],
            "load": loaded.report["load_ms"],
            "peak memory": max(saved.peak_bytes, loaded.peak_bytes) / 1e6,
        }

    peer = luanti.run("serialize", 100_000, "chunked").result
    require(peer["round_trip"], "Luanti did not read back what it wrote")
    small = bench.medians(lambda: measure(100_000))
    yield Row("100,000 records: pause", small["pause"], "ms", "Luanti", peer["serialize_wall_ms"], times_less=4)
    yield Row("100,000 records: load", small["load"], "ms", "Luanti", peer["deserialize_wall_ms"], times_less=2)
    both = bench.medians(lambda: measure(100_000, "true"))
    for name in ("pause", "load"):
        yield Row(f"100,000 records, also in `save_state`: {name}", both[name], "ms")
    for name, value in bench.medians(lambda: measure(1_000_000)).items():
        unit = "MB" if "memory" in name else "ms"
        yield Row(f"1,000,000 records: {name}", value, unit, "100,000", small[name], times_as_much=12)


def reload(bench: Bench) -> Iterator[Row]:
    saved = bench.play("outpost", "--save", "outpost", ticks=600).report

    def measure() -> Figures:
        report = bench.play("--load", "outpost", "--exec", "reload").report
        require(report["reload_ms"] and report["state_hash"] == saved["state_hash"], "the reload lost the game")
        return {"ours": report["reload_ms"]}

    yield Row("a reload of Outpost", bench.medians(measure)["ours"], "ms", most=100)
