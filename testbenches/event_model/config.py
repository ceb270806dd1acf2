"""What a run of the model may vary. The defaults are those of ocube's preset `ncube`."""

import math
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

NETWORKS = ("ncube", "ecube", "scube", "tree", "ring", "array")
PACKET_BITS = 256
WARMUP_NS = 2_000_000

# A destination takes about so many draws, since a rank beyond the last node is drawn again.
MOST_ALPHA_PER_NODE = 100

MAY_BE_ZERO = (
    "seed",
    "source_queue",
    "move_cycles",
    "hop_cycles",
    "credit_cycles",
    "retry_packets",
)


def option(default: T, text: str) -> T:
    return field(default=default, metadata={"help": text})


@dataclass(frozen=True)
class Config:
    network: str = option("ncube", ", ".join(NETWORKS))
    nodes: int = option(64, "processors")
    alpha: float = option(8.0, "the size of the neighbourhood that gets most messages")
    uniform: bool = option(False, "uniform traffic, which ignores alpha")
    message_bits: int = option(768, "the mean length of a message")
    link_mbps: float = option(20.0, "the rate of a link")
    measure_ms: float = option(8.0, "the time measured, after a warm-up of 2 ms")
    seed: int = option(1, "of the traffic")
    # The rest does not apply to the circuits of `scube`.
    queue: int = option(4, "packets in each output queue, with the one on the wire")
    input_buffer: int = option(2, "packets at the end of each link")
    source_queue: int = option(0, "packets that a processor may leave behind as it goes on")
    # Costs of real hardware, which are all zero in the thesis.
    clock_mhz: float = option(25.0, "the clock that counts the cycles below")
    move_cycles: int = option(10, "to move a packet through a node's switch")
    hop_cycles: int = option(4, "of pipeline on each hop")
    credit_cycles: int = option(4, "before a freed slot of an input buffer can be used")
    # What the thesis's program seems to have done, by the histograms of its Appendix B.
    retry_packets: float = option(0.0, "packet times that a blocked packet sleeps")
    ends_with_last_sent: bool = option(False, "a message ends with its last-sent packet")

    def __post_init__(self) -> None:
        if self.network not in NETWORKS:
            raise ValueError(f"network must be one of {', '.join(NETWORKS)}, not {self.network}")
        for name, value in vars(self).items():
            if isinstance(value, str | bool) or (value == 0 and name in MAY_BE_ZERO):
                continue
            if not 0 < value < math.inf:
                raise ValueError(f"{name} cannot be {value}")
        if self.alpha > MOST_ALPHA_PER_NODE * self.nodes:
            raise ValueError(f"an alpha of {self.alpha} is as good as uniform; use that")
        fewest = 8 if self.network in ("ring", "array") else 2
        if self.nodes < fewest:
            raise ValueError(f"{self.network} needs at least {fewest} nodes, not {self.nodes}")
        if self.network == "array" and math.isqrt(self.nodes) ** 2 != self.nodes:
            raise ValueError(f"array needs a square number of nodes, not {self.nodes}")

    @property
    def end_ns(self) -> int:
        return WARMUP_NS + math.ceil(self.measure_ms * 1e6)

    def wire_ns(self, bits: int) -> int:
        return math.ceil(bits * 1000 / self.link_mbps)

    def cycles_ns(self, cycles: int) -> int:
        return round(cycles * 1000 / self.clock_mhz)
