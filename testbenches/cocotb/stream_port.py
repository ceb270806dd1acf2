"""Drives and watches every node's AXI4-Stream port with cocotbext-axi, stalling at random."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import cocotb
from cocotb.clock import Clock
from cocotb.handle import HierarchyObject
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

MESSAGES_PER_NODE = 12
LONGEST_MESSAGE_WORDS = 30
SETTLING_CYCLES = 200


class Word(NamedTuple):
    data: int
    tag: int
    last: bool


def stalls() -> Iterator[bool]:
    """Bursts of stalls, the longest of which back packets up into the network."""
    while True:
        yield from [False] * random.randint(1, 12)
        yield from [True] * random.choice([1, 1, 1, 2, 3, 40])


class Network:
    def __init__(self, top: HierarchyObject) -> None:
        self.top = top
        self.nodes = range(len(top.node))
        self.sources = [self.attach(AxiStreamSource, n, "s_axis") for n in self.nodes]
        self.sinks = [self.attach(AxiStreamSink, n, "m_axis") for n in self.nodes]
        self.sent: dict[tuple[int, int], list[Word]] = defaultdict(list)

    def attach(self, end: type, node: int, port: str) -> AxiStreamSource | AxiStreamSink:
        bus = AxiStreamBus.from_prefix(self.top.node[node], port)
        attached = end(bus, self.top.clock, self.top.reset, byte_size=32)
        attached.log.setLevel(logging.WARNING)
        attached.set_pause_generator(stalls())
        return attached

    async def start(self) -> None:
        self.top.reset.value = 1
        Clock(self.top.clock, 10, "ns").start(start_high=False)
        await ClockCycles(self.top.clock, 2)
        self.top.reset.value = 0
        await ClockCycles(self.top.clock, 1)

    def send(self, source: int, destination: int) -> None:
        length = random.randint(1, LONGEST_MESSAGE_WORDS)
        data = [random.getrandbits(32) for _ in range(length)]
        tag = random.getrandbits(16)
        self.sources[source].send_nowait(AxiStreamFrame(data, tdest=destination, tuser=tag))
        if destination in self.nodes:
            words = [Word(word, tag, index == length - 1) for index, word in enumerate(data)]
            self.sent[source, destination] += words

    async def check_deliveries(self) -> None:
        """The sink ends a frame at any `tlast`, so interleaved sources are told apart by `tid`."""
        received = defaultdict(list)
        for node, sink in enumerate(self.sinks):
            due = [word for source in self.nodes for word in self.sent.get((source, node), [])]
            for _ in range(sum(word.last for word in due)):
                frame = await sink.recv(compact=False)
                beats = zip(frame.tid, frame.tdata, frame.tuser, strict=True)
                for index, (source, data, tag) in enumerate(beats):
                    received[source, node].append(Word(data, tag, index == len(frame) - 1))
        assert received == self.sent
        await ClockCycles(self.top.clock, SETTLING_CYCLES)
        assert all(sink.empty() and sink.idle() for sink in self.sinks)


@cocotb.test(timeout_time=300, timeout_unit="us")
async def frames_arrive_whole_and_in_order(top: HierarchyObject) -> None:
    network = Network(top)
    await network.start()
    for source in network.nodes:
        for _ in range(MESSAGES_PER_NODE):
            network.send(source, random.choice(network.nodes))
    await network.check_deliveries()


@cocotb.test(timeout_time=300, timeout_unit="us")
async def a_frame_for_no_node_is_dropped_and_flagged(top: HierarchyObject) -> None:
    network = Network(top)
    await network.start()
    for source in network.nodes:
        for destination in [len(network.nodes), 0, 0xFFFF, source]:
            network.send(source, destination)
    await network.check_deliveries()
    assert all(top.node[node].drops.value == 2 for node in network.nodes)
