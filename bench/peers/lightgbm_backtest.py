"""Prints lightgbm_pipeline.py's risks for one term as CSV, for bench/accuracy.ts to compare with.

    python lightgbm_backtest.py FOLDER TERM DAYS MARK_DELAY

`trial` is `plain`, `delayed` (marks appear MARK_DELAY days after submission) or `unseen` (the course is left out of training).
"""

import sys

import pandas as pd
from lightgbm_pipeline import CHECKPOINTS, features, fit, load


def main(folder: str, term: str, days: list[int], delay: int) -> None:
    people, work = load(folder)
    past, now = people[people.code_presentation < term], people[people.code_presentation == term]
    x = pd.concat([features(past, work, checkpoint) for checkpoint in CHECKPOINTS])
    y = past.final_result.isin(["Fail", "Withdrawn"]).loc[x.index]

    def delayed(day: int) -> pd.DataFrame:
        return work.assign(score=work.score.mask((work.date_submitted > day - delay) & (work.is_banked == 0)))

    def report(trial: str, model, rows: pd.DataFrame) -> None:
        who = people.loc[rows.index, ["code_module", "id_student"]]
        who.assign(day=rows.day.to_numpy().astype(int), trial=trial, risk=model.predict(rows)).to_csv(
            sys.stdout, header=False, index=False)

    model = fit(x, y)
    plain = pd.concat([features(now, work, day) for day in days])
    report("plain", model, plain)
    report("delayed", model, pd.concat([features(now, delayed(day), day) for day in days]))
    for module, rows in plain.groupby("module"):
        others = (x.module != module).to_numpy()
        report("unseen", fit(x[others], y[others]), rows)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], [int(day) for day in sys.argv[3].split(",")], int(sys.argv[4]))
