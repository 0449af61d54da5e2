"""Runs lua-language-server on the source once for each realm, with only that realm's stubs.

The server has one set of globals for a whole workspace, so each run reads every file, and only its findings in the
files of its own realm count. The client's are `client.lua`, those under `client/`, and `@std/cameras`.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse


def realm_of(path: Path) -> str:
    return "client" if {"client", "client.lua", "cameras.lua"} & set(path.parts) else "simulation"


def findings(root: Path, realm: str, scratch: Path) -> Iterator[str]:
    settings = json.loads((root / ".luarc.json").read_text())
    settings["workspace.library"] = [str(root / "stubs" / name) for name in ("luau.lua", f"{realm}.lua")]
    config, results = scratch / "luarc.json", scratch / f"{realm}.json"
    config.write_text(json.dumps(settings))
    # It fails when it finds anything, in either realm; a run that broke leaves no results.
    options = {"check": root, "configpath": config, "check_out_path": results, "logpath": scratch, "metapath": scratch}
    command = ["lua-language-server", *(f"--{name}={value}" for name, value in options.items())]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    for uri, problems in dict(json.loads(results.read_text())).items():
        path = Path(unquote(urlparse(uri).path)).relative_to(root)
        if realm_of(path) == realm:
            yield from (f"{path}:{p['range']['start']['line'] + 1}: {p['message']} [{p['code']}]" for p in problems)


with tempfile.TemporaryDirectory() as folder:
    found = [line for realm in ("simulation", "client") for line in findings(Path.cwd(), realm, Path(folder))]
print(*sorted(found), f"lua-language-server: {len(found)} problems", sep="\n")
sys.exit(bool(found))
