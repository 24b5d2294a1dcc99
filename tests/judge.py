"""Reads profiles with pycubexr, which shares no code with our writer.

Takes one path a line on standard input and answers each with one line of JSON, so that
a whole test suite pays for Python's start-up once.
"""

import json
import sys
import traceback
import warnings
from typing import Any

from pycubexr import CubexParser
from pycubexr.utils.exceptions import MissingMetricError

# Types whose values are not single numbers, and which Score-P does not write.
COMPOUND_TYPES = ("COMPLEX", "HISTOGRAM", "NDOUBLES", "RATE", "SCALE_FUNC")


def numbers(row: Any, data_type: str) -> Any:
    """Return a row as a list of floats. A tuple stands for its sum."""
    plain = row._values["sum"] if data_type == "TAU_ATOMIC" else row
    return plain.astype(float).tolist()


def describe(path: str) -> dict[str, Any]:
    """Return each call node's region, and each stored metric by node and location."""
    # pycubexr only warns about some faults, such as a wrong checksum.
    with warnings.catch_warnings(record=True) as caught, CubexParser(path) as cube:
        nodes = cube.all_cnodes()
        locations = sorted(cube.get_locations(), key=lambda location: location.id)
        metrics = {}
        for metric in cube.all_metrics():
            if metric.data_type.startswith(COMPOUND_TYPES):
                continue
            try:
                values = cube.get_metric_values(metric)
            except MissingMetricError:
                continue
            metrics[metric.name] = [
                numbers(values.cnode_values(node), metric.data_type) for node in nodes
            ]
        return {
            "regions": [cube.get_region(node).name for node in nodes],
            "locations": [location.name for location in locations],
            "metrics": metrics,
            "warnings": [str(w.message) for w in caught if w.category is UserWarning],
        }


def main() -> None:
    """Answer until the input ends."""
    warnings.simplefilter("always", UserWarning)
    for line in sys.stdin:
        try:
            answer = json.dumps({"Ok": describe(line.rstrip("\n"))}, allow_nan=False)
        except Exception:  # noqa: BLE001 - whatever the reader raises is its verdict
            answer = json.dumps({"Err": traceback.format_exc()})
        print(answer, flush=True)


if __name__ == "__main__":
    main()
