"""Prints lightgbm_pipeline.py's risks as CSV, with each term held out in turn, for bench/folds.ts to compare with.

    python lightgbm_folds.py FOLDER TERMS DAYS
"""

import sys

import pandas as pd
from lightgbm_pipeline import CHECKPOINTS, features, fit, load


def main(folder: str, terms: list[str], days: list[int]) -> None:
    people, work = load(folder)
    people = people[people.code_presentation.isin(terms)]
    x = pd.concat([features(people, work, day) for day in sorted({*CHECKPOINTS, *days})])
    who = people.loc[x.index]
    y = who.final_result.isin(["Fail", "Withdrawn"])
    for term in terms:
        held_out = who.code_presentation == term
        past, now = ~held_out & x.day.isin(CHECKPOINTS), held_out & x.day.isin(days)
        risks = fit(x[past], y[past]).predict(x[now])
        rows = who.loc[now, ["code_module", "id_student"]]
        rows.assign(day=x.day[now].to_numpy().astype(int), term=term, risk=risks).to_csv(
            sys.stdout, header=False, index=False)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2].split(","), [int(day) for day in sys.argv[3].split(",")])
