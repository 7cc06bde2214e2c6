"""Sums a click table into a list of days for each student."""
import sys

import pandas as pd

KEYS = ["code_module", "code_presentation", "id_student"]

table, out = sys.argv[1:]
daily = pd.read_csv(table).groupby([*KEYS, "date"])["sum_click"].sum().reset_index()
bags = daily.groupby(KEYS).agg(days=("date", list), clicks=("sum_click", list)).reset_index()
bags.to_parquet(out)
print(daily["sum_click"].sum())
