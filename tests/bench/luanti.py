"""Runs one workload of `luanti/` in a temporary world, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def find_server() -> str:
    path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
    server = shutil.which(os.environ.get("MINETEST", "minetestserver"), path=path)
    return server or sys.exit("minetestserver was not found: install minetest-server, or set MINETEST to the program")


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run(workload: str, variant: str, count: int) -> dict:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        world, games = folder / "world", folder / "games"
        shutil.copytree(Path(__file__).parent / "luanti", games / "bench")
        settings = {
            "bind_address": "127.0.0.1",
            "port": free_port(),
            "ipv6_server": "false",
            "server_announce": "false",
            "mg_name": "singlenode",
            "dedicated_server_step": 0.05,
            "max_forceloaded_blocks": 1000,
            "max_objects_per_block": 65535,
            # Keeps map saving out of the step times.
            "server_map_save_interval": 3600,
            "bench_workload": workload,
            "bench_variant": variant,
            "bench_n": count,
            "bench_steps": 100,
        }
        config = folder / "minetest.conf"
        config.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        done = subprocess.run(
            [find_server(), "--config", config, "--world", world, "--gameid", "bench", "--logfile", ""],
            env=dict(os.environ, HOME=name, MINETEST_SUBGAME_PATH=str(games), MINETEST_GAME_PATH=str(games)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        if done.returncode or not (world / "result.json").exists():
            sys.exit(f"Luanti failed with status {done.returncode}:\n{done.stdout[-2000:]}")
        return json.loads((world / "result.json").read_text())
