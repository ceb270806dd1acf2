"""Runs the tests of `stream_port.py` in Icarus, and exits with 0 only if all pass.

Usage: run.py FOLDER NODES, where FOLDER holds the Verilog of an ordered network of NODES nodes.
"""

import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

TOP = "stream_ports"


def main(folder: Path, nodes: int) -> None:
    runner = get_runner("icarus")
    runner.build(
        sources=[*sorted(folder.glob("*.v")), Path(__file__).with_name(f"{TOP}.v")],
        hdl_toplevel=TOP,
        parameters={"NODES": nodes},
        build_dir=folder / "cocotb",
        timescale=("1ns", "1ns"),
    )
    tests, failures = get_results(runner.test("stream_port", TOP, seed=1))
    if failures or not tests:
        sys.exit(f"{failures} of {tests} tests failed")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]))
