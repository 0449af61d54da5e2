#!/usr/bin/env python3
"""Makes Outpost's models and its two levels, or the named ones of `models`, `island` and `arena`.

It needs only Python 3.10. All chance is seeded, so each run gives the same world.
"""

import sys
from pathlib import Path

from island import arena, camp, gear, island, nature, village  # noqa: F401 (the models register themselves)
from island.land import NOTICE
from island.mesh import MODELS, Mesh

MOD = Path(__file__).resolve().parent.parent / "mods/outpost"


def write_models() -> None:
    (MOD / "models").mkdir(parents=True, exist_ok=True)
    solids = NOTICE + "# The boxes of each model's body, as size, offset and rotation.\n[solids]\n"
    for name, make in MODELS.items():
        mesh = Mesh(name)
        make(mesh)
        (MOD / "models" / f"{name}.glb").write_bytes(mesh.glb())
        rows = "".join("    [" + ", ".join(f"{round(part, 3) + 0:g}" for part in box) + "],\n" for box in mesh.solids)
        solids += f"{name} = [\n{rows}]\n" if rows else ""
    (MOD / "models/solids.toml").write_text(solids)


def write_island() -> None:
    land = island.make()
    land.write(MOD)
    (MOD / "images").mkdir(exist_ok=True)
    (MOD / "images/map.png").write_bytes(land.chart())


def write_arena() -> None:
    arena.make().write(MOD)


JOBS = {"models": write_models, "island": write_island, "arena": write_arena}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(JOBS):
        sys.exit(__doc__)
    for job in sys.argv[1:] or JOBS:
        JOBS[job]()
