"""Joins cocotbext-axi's managers and RAMs to the bridges of `axi_bridges.yaml`, stalling at random.

Each task of each manager makes ROUNDS accesses.
"""

import logging
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import HierarchyObject, LogicObject
from cocotb.triggers import ClockCycles, gather
from cocotbext.axi import AxiBurstType, AxiBus, AxiMaster, AxiRam, AxiResp, AxiSlave
from stream_port import stalls

ROUNDS = int(os.environ.get("ROUNDS", "1"))
MANAGERS = [0, 1, 2]
RAM_BASES = {0: 0x0000_0000, 3: 0x8001_0000}
RAM_BYTES = 0x1_0000
BROKEN_NODE, BROKEN_BASE = 2, 0x4000_0000
UNMAPPED = [0x0001_0000, 0x8000_F000, 0x8002_0000, 0xFFFF_F000]
PAGE_BYTES = 4096
TASKS_PER_MANAGER = 3

# In picoseconds, for the network and then each node. No two are multiples of each other.
PERIOD = 10_000
NODE_PERIODS = [7_302, 13_106, 9_998, 5_314]


class Broken:
    """A memory whose every access fails, which `AxiSlave` answers with SLVERR."""

    async def read(self, address: int, length: int) -> bytes:
        raise OSError

    async def write(self, address: int, data: bytes) -> None:
        raise OSError


class Soc:
    def __init__(self, top: HierarchyObject) -> None:
        logging.getLogger("cocotb.ocube_soc").setLevel(logging.ERROR)
        self.top = top
        self.crosses = hasattr(top, "n0_clock")
        self.beat_bytes = len(top.n0_s_axi_wstrb)
        self.managers = [self.attach(AxiMaster, node, "s") for node in MANAGERS]
        self.rams = {node: self.attach(AxiRam, node, "m", size=RAM_BYTES) for node in RAM_BASES}
        self.attach(AxiSlave, BROKEN_NODE, "m", target=Broken())

    def controls(self, node: int) -> tuple[LogicObject, LogicObject]:
        prefix = f"n{node}_" if self.crosses else ""
        return self.top[f"{prefix}clock"], self.top[f"{prefix}reset"]

    def attach(self, end: type, node: int, side: str, **options: object) -> AxiMaster | AxiRam:
        bus = AxiBus.from_prefix(self.top, f"n{node}_{side}_axi")
        attached = end(bus, *self.controls(node), **options)
        writes, reads = attached.write_if, attached.read_if
        for channel in [writes.aw_channel, writes.w_channel, writes.b_channel]:
            channel.set_pause_generator(stalls())
        for channel in [reads.ar_channel, reads.r_channel]:
            channel.set_pause_generator(stalls())
        return attached

    async def start(self) -> None:
        domains = [(self.top.clock, self.top.reset, PERIOD)]
        if self.crosses:
            domains += [(*self.controls(n), period) for n, period in enumerate(NODE_PERIODS)]
        for clock, reset, period in domains:
            reset.value = 1
            Clock(clock, period, "ps").start(start_high=False)
        await ClockCycles(self.top.clock, 16)
        for _, reset, _ in domains:
            reset.value = 0
        await ClockCycles(self.top.clock, 16)

    def page(self, number: int) -> "Page":
        node = random.choice(list(RAM_BASES))
        return Page(self, self.managers[number % len(MANAGERS)], node, number * PAGE_BYTES)


class Page:
    """A page of one RAM that only one task uses, and what it should hold."""

    def __init__(self, soc: Soc, manager: AxiMaster, node: int, offset: int) -> None:
        self.manager, self.ram, self.offset = manager, soc.rams[node], offset
        self.base, self.beat_bytes = RAM_BASES[node] + offset, soc.beat_bytes
        self.expected = bytearray(random.randbytes(PAGE_BYTES))
        self.ram.write(offset, self.expected)

    async def write(self, start: int, data: bytes, **options: object) -> None:
        assert (await self.manager.write(self.base + start, data, **options)).resp == AxiResp.OKAY

    async def read(self, start: int, length: int, **options: object) -> bytes:
        answer = await self.manager.read(self.base + start, length, **options)
        assert answer.resp == AxiResp.OKAY
        return answer.data

    def check(self) -> None:
        assert self.ram.read(self.offset, PAGE_BYTES) == self.expected

    async def incrementing(self, start: int, length: int, size: int | None = None) -> None:
        data = random.randbytes(length)
        await self.write(start, data, size=size, awid=random.randrange(2))
        self.expected[start : start + length] = data
        self.check()
        assert await self.read(start, length, size=size, arid=random.randrange(2)) == data

    async def narrow_and_unaligned(self) -> None:
        size = random.randrange(self.beat_bytes.bit_length())
        await self.incrementing(random.randrange(2048), random.randint(1, 20 << size), size)

    async def wrapping(self) -> None:
        length = random.choice([2, 4, 8, 16]) * self.beat_bytes
        low, skip = length * random.randrange(2), random.randrange(0, length, self.beat_bytes)
        data = random.randbytes(length)
        await self.write(low + skip, data, burst=AxiBurstType.WRAP)
        self.expected[low : low + length] = data[length - skip :] + data[: length - skip]
        self.check()
        assert await self.read(low + skip, length, burst=AxiBurstType.WRAP) == data

    async def fixed(self) -> None:
        beats, start = random.randint(1, 16), random.randrange(0, 2048, self.beat_bytes)
        data = random.randbytes(beats * self.beat_bytes)
        await self.write(start, data, burst=AxiBurstType.FIXED)
        last = self.expected[start : start + self.beat_bytes] = data[-self.beat_bytes :]
        self.check()
        assert await self.read(start, len(data), burst=AxiBurstType.FIXED) == last * beats

    async def overwriting(self) -> None:
        """Writes with one ID take effect in order, though a short one could pass a long one."""
        writes = [random.randbytes(beats * self.beat_bytes) for beats in [12, 1, 9, 1]]
        await gather(*(self.write(0, data, awid=1) for data in writes))
        for data in writes:
            self.expected[: len(data)] = data
        self.check()

    async def failing(self) -> None:
        address, resp = random.choice(
            [(BROKEN_BASE, AxiResp.SLVERR), (random.choice(UNMAPPED), AxiResp.DECERR)]
        )
        length = random.randint(1, 12 * self.beat_bytes)
        assert (await self.manager.write(address, bytes(length), awid=0)).resp == resp
        assert (await self.manager.read(address, length, arid=0)).resp == resp


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def every_kind_of_burst_from_all_managers_at_once(top: HierarchyObject) -> None:
    soc = Soc(top)
    await soc.start()
    kinds = [Page.narrow_and_unaligned, Page.wrapping, Page.fixed, Page.overwriting, Page.failing]

    async def work(page: Page, number: int) -> None:
        for turn in range(ROUNDS):
            await kinds[(number + turn) % len(kinds)](page)

    tasks = range(TASKS_PER_MANAGER * len(MANAGERS))
    await gather(*(work(soc.page(number), number) for number in tasks))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def a_manager_that_takes_no_read_data_holds_up_nothing_else(top: HierarchyObject) -> None:
    """A DMA engine does so while its FIFO is full, and needs its own writes to go on."""
    soc = Soc(top)
    await soc.start()
    source, sink = (Page(soc, soc.managers[1], 3, offset) for offset in [0, PAGE_BYTES])
    other = Page(soc, soc.managers[2], 3, 2 * PAGE_BYTES)
    channel = source.manager.read_if.r_channel
    channel.clear_pause_generator()
    channel.pause = True
    longest = min(256 * soc.beat_bytes, PAGE_BYTES)
    read = cocotb.start_soon(source.read(0, longest))
    await ClockCycles(top.clock, 20)
    await gather(sink.write(0, source.expected[:longest]), other.narrow_and_unaligned())
    assert not read.done()
    channel.pause = False
    assert await read == source.expected[:longest] == sink.ram.read(sink.offset, longest)
