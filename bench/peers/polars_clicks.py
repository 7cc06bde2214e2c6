"""Sums a click table into a list of days for each student."""
import sys

import polars as pl

KEYS = ["code_module", "code_presentation", "id_student"]

table, out = sys.argv[1:]
daily = pl.scan_csv(table).group_by(*KEYS, "date").agg(pl.col("sum_click").sum())
bags = daily.sort("date").group_by(KEYS).agg("date", "sum_click").collect()
bags.write_parquet(out)
print(bags["sum_click"].list.sum().sum())
