"""Runs cocotb tests on `ocube_soc` in Icarus, and exits with 0 only if all pass.

Usage: run_soc.py FOLDER MODULE [FILTER], where FOLDER is what `ocube gen` wrote, MODULE is a file
of tests beside this one, and FILTER is a regular expression for their names.
"""

import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

TOP = "ocube_soc"


def main(folder: Path, module: str, names: str | None = None) -> None:
    runner = get_runner("icarus")
    sources = sorted(folder.glob("*.v"))
    runner.build(
        sources=sources, hdl_toplevel=TOP, build_dir=folder / "cocotb", timescale=("1ns", "1ps")
    )
    tests, failures = get_results(runner.test(module, TOP, seed=1, test_filter=names))
    if failures or not tests:
        sys.exit(f"{failures} of {tests} tests failed")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
