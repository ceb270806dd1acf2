"""Means over the measured window."""

from dataclasses import dataclass

from .config import WARMUP_NS
from .events import EventQueue


@dataclass(frozen=True)
class Report:
    """A mean is `None` if nothing arrived in the window."""

    deadlock: bool
    messages: int
    message_delay_us: float | None
    packet_delay_us: float | None  # For circuits, the time to set up a path.
    mean_distance: float | None
    processor_active_pct: float
    port_active_pct: float


class Samples:
    """Values that count if they come within the window."""

    def __init__(self, events: EventQueue, end_ns: int) -> None:
        self.events, self.end_ns = events, end_ns
        self.count = self.total = 0

    def add(self, value: int) -> None:
        if WARMUP_NS <= self.events.now < self.end_ns:
            self.count += 1
            self.total += value

    def mean(self, unit: int = 1) -> float | None:
        return self.total / self.count / unit if self.count else None


class Level:
    """A count that rises and falls, such as that of the busy links."""

    def __init__(self, events: EventQueue, end_ns: int) -> None:
        self.events, self.end_ns = events, end_ns
        self.area = 0

    def step(self, change: int) -> None:
        self.area += change * max(0, self.end_ns - max(self.events.now, WARMUP_NS))

    def percent_of(self, whole: int) -> float:
        return 100 * self.area / (self.end_ns - WARMUP_NS) / whole
