"""The workloads by name, in the order of the table. Each yields its rows, or raises `Failure`."""

from collections.abc import Callable, Iterator

from bench import Bench
from results import Row

from .loading import reload, saves, start
from .network import crowd
from .picture import cubes, frames
from .scripts import floor, garbage, jobs, keys, steer, timers
from .worlds import bots, boxes, hour, offline

WORKLOADS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    workload.__name__: workload
    for group in (
        (steer, floor, keys, timers, start, boxes, offline, garbage, jobs, hour),
        (saves, reload, bots, cubes, frames, crowd),
    )
    for workload in group
}
