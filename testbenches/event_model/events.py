"""The clock, and what is due when."""

import heapq
from collections.abc import Callable
from functools import partial
from typing import ParamSpec

P = ParamSpec("P")


class EventQueue:
    """Events of one instant run in the order in which they were scheduled."""

    def __init__(self) -> None:
        self.now = 0
        self.times: list[int] = []  # A heap of the keys of `due`.
        self.due: dict[int, list[Callable[[], None]]] = {}

    def after(
        self, delay: int, action: Callable[P, None], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        time = self.now + delay
        if time not in self.due:
            self.due[time] = []
            heapq.heappush(self.times, time)
        self.due[time].append(partial(action, *args, **kwargs))

    def run_while(self, condition: Callable[[], bool]) -> None:
        while self.times and condition():
            self.now = heapq.heappop(self.times)
            for action in self.due[self.now]:  # The list may grow as it runs.
                action()
            del self.due[self.now]
