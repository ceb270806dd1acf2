"""Runs the event model once, and prints its report as JSON."""

import argparse
import json
from dataclasses import asdict, fields

from . import simulate
from .config import Config


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m event_model",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    for spec in fields(Config):
        flag = "--" + spec.name.replace("_", "-")
        if isinstance(spec.default, bool):
            parser.add_argument(flag, action="store_true", **spec.metadata)
        else:
            parser.add_argument(
                flag, type=type(spec.default), default=spec.default, **spec.metadata
            )
    try:
        config = Config(**vars(parser.parse_args()))
    except ValueError as error:
        parser.error(str(error))
    print(json.dumps(asdict(simulate(config))))


if __name__ == "__main__":
    main()
