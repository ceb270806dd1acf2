"""The store-and-forward networks: NCUBE, ECUBE, TREE, RING and ARRAY."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from .config import PACKET_BITS, Config
from .topology import cube_steps
from .traffic import Message, Simulation


@dataclass(eq=False)
class Packet:
    message: Message
    is_last: bool
    start: int = -1  # Negative until the processor has made it.


@dataclass(eq=False)
class Port:
    """An output queue and the one-way link that it feeds."""

    node: int
    peer: int
    credits: int
    used: int = 0
    is_sending: bool = False
    ready: deque[Packet] = field(default_factory=deque)


@dataclass(eq=False)
class Input:
    """Packets that wait to enter a node, from a link or else from its processor."""

    node: int
    feeder: Port | None
    packets: deque[Packet] = field(default_factory=deque)
    candidates: list[Port] = field(default_factory=list)


class PacketNetwork(Simulation):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.ports = [
            {peer: Port(node, peer, config.input_buffer) for peer in peers}
            for node, peers in enumerate(self.graph)
        ]
        self.inputs = {it: Input(it.peer, it) for ports in self.ports for it in ports.values()}
        self.sources = [Input(node, None) for node in range(config.nodes)]
        self.blocked: list[list[Input]] = [[] for _ in self.graph]
        self.stalled: set[int] = set()
        # When each output of a switch is free: a port, or a node for its own memory.
        self.output_free: dict[Port | int, int] = {}
        self.packet_ns = config.wire_ns(PACKET_BITS)
        self.move_ns, self.hop_ns, self.credit_ns = map(
            config.cycles_ns, (config.move_cycles, config.hop_cycles, config.credit_cycles)
        )

    def send(self, message: Message) -> None:
        count = message.undelivered = math.ceil(message.bits / PACKET_BITS)
        source = self.sources[message.source]
        source.packets.extend(Packet(message, index == count - 1) for index in range(count))
        self.stalled.add(source.node)
        self.run_processor(source)
        if len(source.packets) == count:
            self.route(source)

    def run_processor(self, source: Input) -> None:
        """Makes the packets that there is room for, and computes once all are handed over."""
        for packet in islice(source.packets, self.config.source_queue + 1):
            if packet.start < 0:
                packet.start = self.events.now
                self.packets_under_way += 1
        if source.node in self.stalled and len(source.packets) <= self.config.source_queue:
            self.stalled.remove(source.node)
            self.compute(source.node)

    def candidates(self, entry: Input, destination: int) -> list[Port]:
        """The ports that the first packet of `entry` may take, best first."""
        config, node, ports = self.config, entry.node, self.ports[entry.node]
        if config.network == "array":
            side = math.isqrt(config.nodes)
            dy, dx = destination // side - node // side, destination - node
            offsets = zip(self.graph[node], (dy, -dy, dx, -dx), strict=True)
            steps_left = {peer: offset % side or side for peer, offset in offsets}
            return [ports[peer] for peer in sorted(steps_left, key=steps_left.__getitem__)]
        if config.network in ("tree", "ring"):
            onward = [peer for peer in ports if not (entry.feeder and peer == entry.feeder.node)]
            onward.sort(key=self.distance[destination].__getitem__)
            return [ports[peer] for peer in onward[: 2 if config.network == "ring" else 1]]
        closer = [ports[peer] for peer in cube_steps(node, destination, config.nodes)]
        return closer[:1] if config.network == "ecube" else sorted(closer, key=lambda it: it.used)

    def route(self, entry: Input) -> None:
        destination = entry.packets[0].message.destination
        if destination == entry.node:
            return self.move(entry, None)
        entry.candidates = self.candidates(entry, destination)
        for port in entry.candidates:
            if port.used < self.config.queue:
                return self.move(entry, port)
        # A packet that polled during the drain would keep a deadlocked run going.
        if self.config.retry_packets and self.events.now < self.config.end_ns:
            sleep = math.ceil(self.config.retry_packets * self.packet_ns)
            self.events.after(sleep, self.route, entry)
        else:
            self.blocked[entry.node].append(entry)

    def move(self, entry: Input, port: Port | None) -> None:
        """Copies the first packet to a slot of `port`, or else to the node's memory."""
        if port:
            port.used += 1
        output, now = port or entry.node, self.events.now
        done = self.output_free[output] = max(now, self.output_free.get(output, 0)) + self.move_ns
        self.events.after(done - now, self.moved, entry, port)

    def moved(self, entry: Input, port: Port | None) -> None:
        packet = entry.packets.popleft()
        if port:
            port.ready.append(packet)
            self.transmit(port)
        else:
            self.receive(packet)
        if entry.feeder:
            self.events.after(self.credit_ns, self.credit, entry.feeder)
        else:
            self.run_processor(entry)
        if entry.packets:
            self.route(entry)

    def receive(self, packet: Packet) -> None:
        self.packets_under_way -= 1
        self.packet_delays.add(self.events.now - packet.start)
        packet.message.undelivered -= 1
        if packet.is_last if self.config.ends_with_last_sent else not packet.message.undelivered:
            self.deliver(packet.message)

    def transmit(self, port: Port) -> None:
        if port.ready and port.credits and not port.is_sending:
            port.is_sending, port.credits = True, port.credits - 1
            self.active_ports.step(1)
            self.events.after(self.packet_ns, self.transmitted, port, port.ready.popleft())

    def transmitted(self, port: Port, packet: Packet) -> None:
        port.is_sending = False
        self.active_ports.step(-1)
        self.events.after(self.hop_ns, self.arrive, self.inputs[port], packet)
        self.free_slot(port)
        self.transmit(port)

    def arrive(self, entry: Input, packet: Packet) -> None:
        entry.packets.append(packet)
        if len(entry.packets) == 1:
            self.route(entry)

    def credit(self, port: Port) -> None:
        port.credits += 1
        self.transmit(port)

    def free_slot(self, port: Port) -> None:
        port.used -= 1
        blocked = self.blocked[port.node]
        if first := next((entry for entry in blocked if port in entry.candidates), None):
            blocked.remove(first)
            self.move(first, port)
