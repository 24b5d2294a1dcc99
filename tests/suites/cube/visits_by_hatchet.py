"""Prints, for each profile, the visits of the function `alone` as Hatchet finds them."""

import sys

from hatchet import GraphFrame

for path in sys.argv[1:]:
    table = GraphFrame.from_scorep(path).dataframe
    print(float(table[table["name"] == "alone"]["visits"].sum()))
