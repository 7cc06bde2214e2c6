/** From OULAD's files to published scores with reasons, beside pandas and LightGBM. */
import { join } from "node:path";
import { cells, dataset, EARLYMARK, PYTHON, printTable, race, scratch, TIMING_HEADS, timed } from "./timing.ts";

const PEER = join(import.meta.dirname, "peers/lightgbm_pipeline.py");

const rows = [
  ["2014J", 56],
  ["2014B", 130],
].flatMap(([term, day]) => {
  const [ours, peer] = race(3, [
    () => timed([...EARLYMARK, "run", dataset("oulad"), "--replay", term!, "--as-of", day!, "--data", scratch()]),
    () => timed([PYTHON, PEER, dataset("oulad"), term!, day!, join(scratch(), "scores.parquet")]),
  ]);
  return [
    [`${term}, day ${day}: Earlymark`, ...cells(ours!), (ours!.seconds / peer!.seconds).toFixed(2)],
    [`${term}, day ${day}: LightGBM`, ...cells(peer!), "1"],
  ];
});
printTable(["OULAD", ...TIMING_HEADS, "Share of the peer's time"], rows);
