"""Runs one workload of `luanti/` in a temporary world, on loopback."""

import json
import os
import shutil
import socket
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import process


@dataclass(frozen=True)
class Outcome:
    run: process.Run
    result: dict[str, Any]


def find_server() -> str:
    path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
    server = shutil.which(os.environ.get("MINETEST", "minetestserver"), path=path)
    if not server:
        raise process.Failure("minetestserver was not found: install minetest-server, or set MINETEST to the program")
    return server


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def run(
    workload: str, count: int, variant: str = "", step_s: float = 0.05, add_mods: Callable[[Path], None] | None = None
) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        world, games = folder / "world", folder / "games"
        shutil.copytree(Path(__file__).parent / "luanti", games / "bench")
        if add_mods:
            add_mods(games / "bench" / "mods")
        settings = {
            "bind_address": "127.0.0.1",
            "port": free_port(),
            "ipv6_server": "false",
            "server_announce": "false",
            "mg_name": "singlenode",
            "dedicated_server_step": step_s,
            "max_forceloaded_blocks": 1000,
            "max_objects_per_block": 65535,
            # Keeps map saving out of the step times.
            "server_map_save_interval": 3600,
            "bench_workload": workload,
            "bench_variant": variant,
            "bench_n": count,
        }
        config = folder / "minetest.conf"
        config.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        done = process.run(
            [find_server(), "--config", config, "--world", world, "--gameid", "bench", "--logfile", ""],
            dict(os.environ, HOME=name, MINETEST_SUBGAME_PATH=str(games), MINETEST_GAME_PATH=str(games)),
        )
        result = world / "result.json"
        process.require(result.exists(), "Luanti left no result:\n" + "\n".join(done.lines[-30:]))
        return Outcome(done, json.loads(result.read_text()))
