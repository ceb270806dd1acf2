"""Drives and watches the stream ports of `ocube_soc` with cocotbext-axi, stalling at random.

The machine must keep messages whole and in order. LONGEST is its `ports.longest_message`.
"""

import itertools
import logging
import os
import random
from collections import defaultdict

import cocotb
from cocotb.clock import Clock
from cocotb.handle import HierarchyObject, LogicObject
from cocotb.triggers import ClockCycles, Combine, RisingEdge
from cocotbext.axi import (
    AxiStreamBus,
    AxiStreamFrame,
    AxiStreamMonitor,
    AxiStreamSink,
    AxiStreamSource,
)
from stream_port import stalls

LONGEST = int(os.environ.get("LONGEST", "100"))
FRAMES_PER_NODE = 8
SETTLING_CYCLES = 100
RATE_BYTES = 16 * 1024
MACHINE_PERIOD_PS = 10_000
NODE_PERIODS_PS = [3_702, 23_098, 10_002, 7_310]
# These look like the mark that tells a message's length in the network.
MARKS = range(0xF8, 0xFC)

Message = tuple[bytes, int]


class Node:
    def __init__(self, top: HierarchyObject, number: int) -> None:
        self.top = top
        self.prefix = f"n{number}_"
        self.has_own_clock = hasattr(top, f"{self.prefix}clock")
        self.clock = self.pin("clock") if self.has_own_clock else top.clock
        self.reset = self.pin("reset") if self.has_own_clock else top.reset
        self.source = self.attach(AxiStreamSource, "s_axis")
        self.sink = self.attach(AxiStreamSink, "m_axis")
        self.monitor = self.attach(AxiStreamMonitor, "m_axis")

    def pin(self, name: str) -> LogicObject:
        return getattr(self.top, self.prefix + name)

    def attach(self, end: type, port: str) -> AxiStreamSource | AxiStreamSink | AxiStreamMonitor:
        attached = end(
            AxiStreamBus.from_prefix(self.top, self.prefix + port), self.clock, self.reset
        )
        attached.log.setLevel(logging.ERROR)
        return attached

    async def receive(self) -> tuple[int, Message]:
        """A frame's source and message. Only its last beat may have unused bytes, which are zero."""
        frame = await self.sink.recv(compact=False)
        assert bytes((await self.monitor.recv(compact=False)).tdata) == bytes(frame.tdata)
        length = sum(frame.tkeep)
        assert all(frame.tkeep[:length]) and not any(frame.tdata[length:])
        assert len(frame.tkeep) - length < self.sink.byte_lanes
        (source,), (tag,) = set(frame.tid), set(frame.tuser)
        return source, (bytes(frame.tdata[:length]), tag)


async def pulse(reset: LogicObject, clock: LogicObject, cycles: int) -> None:
    reset.value = 1
    await ClockCycles(clock, cycles)
    reset.value = 0


class Soc:
    def __init__(self, top: HierarchyObject) -> None:
        self.top = top
        numbers = itertools.takewhile(
            lambda number: hasattr(top, f"n{number}_s_axis_tdata"), itertools.count()
        )
        self.nodes = [Node(top, number) for number in numbers]
        self.beat_bytes = self.nodes[0].source.byte_lanes
        self.sent: dict[tuple[int, int], list[Message]] = defaultdict(list)

    async def start(self, periods: list[int] = NODE_PERIODS_PS, stalling: bool = True) -> "Soc":
        Clock(self.top.clock, MACHINE_PERIOD_PS, "ps").start(start_high=False)
        for node, period in zip(self.nodes, itertools.cycle(periods)):
            if node.has_own_clock:
                Clock(node.clock, period, "ps").start(start_high=False)
            if stalling:
                node.source.set_pause_generator(stalls())
                node.sink.set_pause_generator(stalls())
        await self.reset_all(machine_cycles=12)
        return self

    async def reset_all(self, machine_cycles: int) -> None:
        """Some nodes leave reset before the machine, and some after it."""
        resets = [pulse(self.top.reset, self.top.clock, machine_cycles)]
        for node in self.nodes:
            if node.has_own_clock:
                resets.append(pulse(node.reset, node.clock, random.randint(5, 20)))
        await Combine(*map(cocotb.start_soon, resets))

    def send(self, source: int, destination: int, length: int | None = None) -> None:
        beats = random.randint(1, max(1, LONGEST // self.beat_bytes))
        lengths = [random.randint(1, LONGEST), min(beats * self.beat_bytes, LONGEST)]
        data = bytes(
            random.choice([random.getrandbits(8), random.choice(MARKS)])
            for _ in range(length or random.choice(lengths))
        )
        tag = random.getrandbits(16)
        self.nodes[source].source.send_nowait(AxiStreamFrame(data, tdest=destination, tuser=tag))
        if destination < len(self.nodes) and len(data) <= LONGEST:
            self.sent[source, destination].append((data, tag))

    def send_at_random(self, frames: int) -> None:
        for source in list(range(len(self.nodes))) * frames:
            self.send(source, random.randrange(len(self.nodes)))

    async def check_deliveries(self) -> None:
        received = defaultdict(list)
        for (_, destination), messages in self.sent.items():
            for _ in messages:
                source, message = await self.nodes[destination].receive()
                received[source, destination].append(message)
        assert received == self.sent
        self.sent.clear()
        await ClockCycles(self.top.clock, SETTLING_CYCLES)
        assert all(node.sink.empty() and node.sink.idle() for node in self.nodes)

    def flagged(self, flag: str) -> list[int]:
        return [number for number, node in enumerate(self.nodes) if node.pin(flag).value]


@cocotb.test(timeout_time=300, timeout_unit="us")
async def frames_of_any_length_arrive_whole_and_in_order(top: HierarchyObject) -> None:
    soc = await Soc(top).start()
    soc.send_at_random(FRAMES_PER_NODE)
    for source in list(range(len(soc.nodes))) * (FRAMES_PER_NODE // 2):
        soc.send(source, 1)
    await soc.check_deliveries()
    assert soc.flagged("axis_bad_dest") == soc.flagged("axis_bad_keep") == []


@cocotb.test(timeout_time=300, timeout_unit="us")
async def frames_for_no_node_or_with_holes_are_flagged(top: HierarchyObject) -> None:
    soc = await Soc(top).start()
    for destination in [len(soc.nodes), 1, 0xFFFF, 0]:
        soc.send(0, destination)
    data = bytes(range(1, 4))
    soc.nodes[1].source.send_nowait(AxiStreamFrame(data, tkeep=[1, 0, 1], tdest=0, tuser=7))
    soc.sent[1, 0].append((data, 7))
    await soc.check_deliveries()
    assert (soc.flagged("axis_bad_dest"), soc.flagged("axis_bad_keep")) == ([0], [1])


@cocotb.test(timeout_time=300, timeout_unit="us")
async def whole_messages_over_the_limit_are_discarded_and_flagged(top: HierarchyObject) -> None:
    soc = await Soc(top).start()
    for length in [LONGEST, LONGEST + 1, 1, 5 * LONGEST, LONGEST]:
        soc.send(1, 0, length)
        soc.send(0, 0, min(length, LONGEST))
    await soc.check_deliveries()
    assert soc.flagged("axis_too_long") == [1]


@cocotb.test(timeout_time=300, timeout_unit="us")
async def reset_of_all_under_load_leaves_nothing_behind(top: HierarchyObject) -> None:
    soc = await Soc(top).start()
    for machine_cycles in [1, 60]:
        soc.send_at_random(FRAMES_PER_NODE)
        await ClockCycles(top.clock, 40)
        for node in soc.nodes:
            node.source.clear()
        await soc.reset_all(machine_cycles)
        soc.sent.clear()
        for node in soc.nodes:
            node.sink.clear()
            node.monitor.clear()
        soc.send_at_random(2)
        await soc.check_deliveries()


@cocotb.test(timeout_time=300, timeout_unit="us")
async def reset_of_one_node_loses_no_message(top: HierarchyObject) -> None:
    soc = await Soc(top).start()
    node = soc.nodes[0]
    soc.send(0, 1)
    await node.source.wait()
    held = cocotb.start_soon(pulse(node.reset, node.clock, 400))
    for _ in range(4):
        soc.send(1, 0)
    await ClockCycles(node.clock, 399)
    assert not node.pin("m_axis_tvalid").value and not node.pin("s_axis_tready").value
    await held
    await soc.check_deliveries()


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def rate_between_two_nodes(top: HierarchyObject) -> None:
    """Beats in a cycle of the receiver, from the end of the first frame to that of the last."""
    soc = await Soc(top).start(periods=[MACHINE_PERIOD_PS + 2], stalling=False)
    length = int(os.environ.get("FRAME_BYTES", "1024"))
    frames = max(4, RATE_BYTES // length)
    for _ in range(frames + 1):
        soc.nodes[0].source.send_nowait(AxiStreamFrame(random.randbytes(length), tdest=1))
    receiver, cycles = soc.nodes[1], 0
    await receiver.sink.recv()
    while receiver.sink.count() < frames:
        await RisingEdge(receiver.clock)
        cycles += 1
    rate = frames * -(-length // soc.beat_bytes) / cycles
    cocotb.log.info(f"{rate:.3f} beats in a cycle")
    assert rate >= float(os.environ.get("LEAST_RATE", "0"))
