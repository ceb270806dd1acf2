"""SCUBE: each node sends one message at a time, along a path that it has reserved."""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from .config import Config
from .topology import cube_steps
from .traffic import Message, Simulation

RESERVATION_BITS = 64
SOURCE_QUEUE = 4  # Messages.

Link = tuple[int, int]  # One direction of it.


@dataclass(eq=False)
class Path:
    """One attempt to reserve a circuit. A new one replaces it if it is broken."""

    message: Message
    tip: int
    state: Literal["reserving", "completed", "broken"] = "reserving"
    links: list[Link] = field(default_factory=list)

    def priority(self) -> tuple[int, int]:
        return len(self.links), self.message.source


class CircuitNetwork(Simulation):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.outbox: list[deque[Message]] = [deque() for _ in self.graph]
        self.owner: dict[Link, Path] = {}
        self.waiting: list[list[Path]] = [[] for _ in self.graph]
        self.began: dict[int, int] = {}
        self.reservation_ns = config.wire_ns(RESERVATION_BITS)

    def send(self, message: Message) -> None:
        outbox = self.outbox[message.source]
        outbox.append(message)
        if len(outbox) <= SOURCE_QUEUE:
            self.compute(message.source)
        if len(outbox) == 1:
            self.begin(message)

    def begin(self, message: Message) -> None:
        self.began[message.source] = self.events.now
        self.events.after(0, self.extend, Path(message, message.source))

    def extend(self, path: Path) -> None:
        if path.state == "broken":
            return None
        if path.tip == path.message.destination:
            return self.complete(path)
        steps = cube_steps(path.tip, path.message.destination, self.config.nodes)
        links = [(path.tip, step) for step in steps]
        for link in sorted(links, key=self.owner.__contains__):
            if rival := self.owner.get(link):
                if rival.state == "completed" or rival.priority() > path.priority():
                    continue
                self.break_path(rival)
            self.owner[link], path.tip = path, link[1]
            path.links.append(link)
            return self.events.after(self.reservation_ns, self.extend, path)
        self.waiting[path.tip].append(path)

    def break_path(self, path: Path) -> None:
        path.state = "broken"
        self.release(path)
        retry = Path(path.message, path.message.source)
        self.events.after(self.reservation_ns, self.extend, retry)

    def complete(self, path: Path) -> None:
        path.state = "completed"
        self.packet_delays.add(self.events.now - self.began[path.message.source])
        self.active_ports.step(len(path.links))
        self.events.after(self.config.wire_ns(path.message.bits), self.finish, path)

    def release(self, path: Path) -> None:
        for link in path.links:
            del self.owner[link]
            for node in link:
                while self.waiting[node]:
                    self.events.after(0, self.extend, self.waiting[node].pop(0))

    def finish(self, path: Path) -> None:
        self.active_ports.step(-len(path.links))
        self.release(path)
        outbox = self.outbox[path.message.source]
        self.deliver(outbox.popleft())
        if len(outbox) == SOURCE_QUEUE:
            self.compute(path.message.source)
        if outbox:
            self.begin(outbox[0])
