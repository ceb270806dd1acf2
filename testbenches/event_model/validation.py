"""Prints the tables of docs/validation.md that set ocube beside the thesis and the event model."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from . import simulate
from .config import Config
from .measurement import Report

SEEDS = (1, 2, 3)

# The heading, the report's field, the thesis's figure, its format, and the tests' tolerance.
APPENDIX_B = (
    ("Message delay, µs", "message_delay_us", 51.34, ".2f", "10%"),
    ("Packet delay, µs", "packet_delay_us", 38.96, ".2f", "10%"),
    ("Processor active, %", "processor_active_pct", 84.43, ".2f", "10%"),
    ("Port active, %", "port_active_pct", 32.70, ".2f", "10%"),
    ("Mean distance", "mean_distance", 1.560, ".3f", "2%"),
    ("Messages in 8 ms", "messages", 14_380, ",.0f", ""),
)
IDEAL = Config(move_cycles=0, hop_cycles=0, credit_cycles=0)
WITH_ARTEFACTS = replace(IDEAL, retry_packets=2, ends_with_last_sent=True)

PATTERNS = {"α = 3": Config(alpha=3), "α = 8": Config(alpha=8), "Uniform": Config(uniform=True)}
TOLERANCES = {"ncube": "8%", "ecube": "8%", "scube": "25%", "tree": "10%"}
LEFT_OUT = ("tree", "Uniform")


def run_ocube(command: Sequence[str], config: Config) -> Report:
    """The preset of the same name, with the pattern and seed of `config`."""
    pattern = "traffic.pattern=uniform" if config.uniform else f"traffic.alpha={config.alpha}"
    arguments = ["sim", config.network, "--set", pattern, "--set", f"run.seed={config.seed}"]
    output = subprocess.run([*command, *arguments, "--json"], stdout=subprocess.PIPE, check=True)
    report = json.loads(output.stdout)
    return Report(
        deadlock=report["outcome"] == "deadlock",
        messages=report["messages"]["measured"],
        message_delay_us=report["message_delay_us"]["mean"],
        packet_delay_us=(report.get("packet_delay_us") or {}).get("mean"),
        mean_distance=report["mean_distance"],
        processor_active_pct=report["processor_active_pct"],
        port_active_pct=report["port_active_pct"],
    )


def seeded(config: Config) -> list[Config]:
    return [replace(config, seed=seed) for seed in SEEDS]


def run_model(config: Config) -> list[Report]:
    return [simulate(it) for it in seeded(config)]


def mean(reports: Sequence[Report], figure: str) -> float:
    if any(report.deadlock for report in reports):
        sys.exit("a run deadlocked, so its figures mean nothing")
    return fmean(getattr(report, figure) for report in reports)


def difference(found: float, expected: float) -> str:
    return f"{found / expected - 1:+.1%}".replace("-", "−")


def delay_and_activity(reports: Sequence[Report]) -> str:
    delay, active = mean(reports, "message_delay_us"), mean(reports, "processor_active_pct")
    return f"{delay:.{1 if delay < 100 else 0}f} / {active:.1f}"


def row(cells: Iterable[str]) -> None:
    print("|" + "".join(f" {cell} |" if cell else " |" for cell in cells), flush=True)


def start_table(title: str, headings: Sequence[str]) -> None:
    print(f"\n{title}\n")
    row(headings)
    row("---" for _ in headings)


def ocube_against_the_thesis(command: Sequence[str]) -> None:
    report = run_ocube(command, Config())
    start_table("Appendix B, seed 1", ["Figure", "Thesis", "ocube", "Difference", "Tolerance"])
    for heading, figure, thesis, style, tolerance in APPENDIX_B:
        found = mean([report], figure)
        row(
            [heading, f"{thesis:{style}}", f"{found:{style}}", difference(found, thesis), tolerance]
        )


def model_against_the_thesis() -> None:
    variants = [run_model(IDEAL), run_model(WITH_ARTEFACTS)]
    start_table("The model on Appendix B", ["Figure", "Ideal hardware", "With both artefacts"])
    for heading, figure, thesis, style, _ in APPENDIX_B:
        means = (mean(reports, figure) for reports in variants)
        row([heading, *(f"{it:{style}} ({difference(it, thesis)})" for it in means)])


def ocube_against_the_model(command: Sequence[str]) -> None:
    start_table("Message delay and processor activity", ["Preset", "", *PATTERNS, "Tolerance"])
    for network, tolerance in TOLERANCES.items():
        ours, model = dict.fromkeys(PATTERNS, ""), dict.fromkeys(PATTERNS, "")
        for name, pattern in PATTERNS.items():
            if (network, name) != LEFT_OUT:
                config = replace(pattern, network=network)
                ours[name] = delay_and_activity([run_ocube(command, it) for it in seeded(config)])
                model[name] = delay_and_activity(run_model(config))
        row([f"`{network}`", "ocube", *ours.values(), tolerance])
        row(["", "model", *model.values(), ""])


def deadlocks_in_the_model() -> None:
    start_table(f"Deadlocks in {len(SEEDS)} runs of the model", ["Network", *PATTERNS])
    for network in ("array", "ring"):
        runs = (run_model(replace(it, network=network)) for it in PATTERNS.values())
        row([f"`{network}`", *(str(sum(it.deadlock for it in reports)) for reports in runs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ocube", nargs=argparse.PARSER, help="the command that runs ocube")
    command = parser.parse_args().ocube
    try:
        ocube_against_the_thesis(command)
        model_against_the_thesis()
        ocube_against_the_model(command)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot run ocube: {error}")
    deadlocks_in_the_model()


if __name__ == "__main__":
    main()
