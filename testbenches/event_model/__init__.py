"""A discrete-event model of the six networks in chapter 4 of Lang's thesis.

It shares no code with ocube, so it can check ocube's figures. Time is kept in whole nanoseconds,
so that simultaneous events tie exactly.
"""

from .circuits import CircuitNetwork
from .config import Config
from .measurement import Report
from .packets import PacketNetwork


def simulate(config: Config) -> Report:
    return (CircuitNetwork if config.network == "scube" else PacketNetwork)(config).run()
