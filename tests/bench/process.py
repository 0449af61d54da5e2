"""Runs a program, and reads its clocks and memory from outside whenever it prints a line `mark NAME`."""

import ctypes
import os
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen

LONGEST_RUN_S = 300


class Failure(Exception):
    """A workload did not do its work, so it has no figures."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


@dataclass(frozen=True)
class Mark:
    name: str
    wall_s: float  # Since the launch.
    cpu_s: float  # Of all threads.
    resident_bytes: int


@dataclass(frozen=True)
class Run:
    marks: list[Mark]
    lines: list[str]
    peak_bytes: int

    def all(self, name: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.name == name]

    def mark(self, name: str) -> Mark:
        require(len(self.all(name)) == 1, f"expected one `mark {name}`, after:\n" + "\n".join(self.lines[-20:]))
        return self.all(name)[0]

    def said(self, name: str) -> float:
        """The number on the line `NAME NUMBER`."""
        found = [words[1] for words in map(str.split, self.lines) if len(words) == 2 and words[0] == name]
        require(len(found) == 1, f"expected one line `{name} NUMBER`, after:\n" + "\n".join(self.lines[-20:]))
        return float(found[0])

    @property
    def cpu_s(self) -> float:
        return self.mark("end").cpu_s - self.mark("begin").cpu_s

    @property
    def wall_s(self) -> float:
        return self.mark("end").wall_s - self.mark("begin").wall_s


def cpu_clock(pid: int) -> int:
    clock = ctypes.c_int()
    require(ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0, "cannot read a process's CPU time")
    return clock.value


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def run(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Run:
    words, marks, lines = [str(word) for word in command], [], []
    launched = time.perf_counter()
    try:
        child = Popen(words, env=environment, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, errors="replace")
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    watchdog = threading.Timer(LONGEST_RUN_S, child.kill)
    watchdog.daemon = True
    watchdog.start()
    with child:
        clock = cpu_clock(child.pid)
        for line in child.stdout or ():
            if line.startswith("mark "):
                times = time.perf_counter() - launched, time.clock_gettime(clock)
                marks.append(Mark(line[5:].strip(), *times, resident_bytes(child.pid)))
            else:
                lines.append(line.rstrip())
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    watchdog.cancel()
    require(child.returncode == 0, f"{words[0]} ended with status {child.returncode}:\n" + "\n".join(lines[-30:]))
    return Run(marks, lines, usage.ru_maxrss * 1024)
