"""The thesis's processors: each computes, hands over a message, and computes again."""

import math
import random
from abc import ABC, abstractmethod
from dataclasses import dataclass

from .config import PACKET_BITS, Config
from .events import EventQueue
from .measurement import Level, Report, Samples
from .topology import build_graph, distances_from

COMPUTE_MEAN_NS, COMPUTE_SD_NS, LENGTH_SD_BITS = 30_000, 15_000, 256


@dataclass(eq=False)
class Message:
    source: int
    destination: int
    bits: int
    start: int
    undelivered: int = 0  # Packets.


class Simulation(ABC):
    """A subclass supplies the network. It calls `compute` and `deliver`."""

    def __init__(self, config: Config) -> None:
        self.config, self.random, self.events = config, random.Random(config.seed), EventQueue()
        self.graph = build_graph(config.network, config.nodes)
        nodes = range(config.nodes)
        self.distance = [distances_from(self.graph, node) for node in nodes]
        self.by_rank = [sorted(self.distance[n][m] for m in nodes if m != n) for n in nodes]
        self.message_delays, self.packet_delays, self.distances = (
            Samples(self.events, config.end_ns) for _ in range(3)
        )
        self.active_processors = Level(self.events, config.end_ns)
        self.active_ports = Level(self.events, config.end_ns)
        self.messages_under_way = self.packets_under_way = self.last_delivery = 0

    @abstractmethod
    def send(self, message: Message) -> None: ...

    def compute(self, node: int) -> None:
        self.active_processors.step(1)
        interval = max(0, round(self.random.gauss(COMPUTE_MEAN_NS, COMPUTE_SD_NS)))
        self.events.after(interval, self.produce, node)

    def produce(self, node: int) -> None:
        if self.events.now >= self.config.end_ns:
            return  # The network drains, and whatever cannot is deadlocked.
        self.active_processors.step(-1)
        self.messages_under_way += 1
        bits = max(1, round(self.random.gauss(self.config.message_bits, LENGTH_SD_BITS)))
        self.send(Message(node, self.draw_destination(node), bits, self.events.now))

    def draw_rank(self) -> int:
        """A place, from 1, in the list of the other nodes by distance."""
        if self.config.uniform:
            return self.random.randrange(1, self.config.nodes)
        rank = self.config.nodes
        while rank >= self.config.nodes:
            rank = max(1, math.ceil(self.random.expovariate(1 / self.config.alpha)))
        return rank

    def draw_destination(self, node: int) -> int:
        hops, distance = self.by_rank[node][self.draw_rank() - 1], self.distance[node]
        return self.random.choice([m for m in range(self.config.nodes) if distance[m] == hops])

    def deliver(self, message: Message) -> None:
        self.last_delivery = self.events.now
        self.messages_under_way -= 1
        self.message_delays.add(self.events.now - message.start)
        self.distances.add(self.distance[message.source][message.destination])

    def run(self) -> Report:
        config = self.config
        for node in range(config.nodes):
            self.compute(node)
        # Misrouted packets can circle a deadlocked region for ever, so the drain has a limit.
        limit = config.wire_ns(100 * (config.message_bits + PACKET_BITS))
        self.events.run_while(
            lambda: self.events.now < max(config.end_ns, self.last_delivery) + limit
        )
        return Report(
            deadlock=self.messages_under_way + self.packets_under_way > 0,
            messages=self.message_delays.count,
            message_delay_us=self.message_delays.mean(1000),
            packet_delay_us=self.packet_delays.mean(1000),
            mean_distance=self.distances.mean(),
            processor_active_pct=self.active_processors.percent_of(config.nodes),
            port_active_pct=self.active_ports.percent_of(sum(map(len, self.graph))),
        )
