/** What `run` and `demo` say at the end. */
import { join } from "node:path";
import type { ListedModel } from "../shared/audit/card.ts";
import { readCardedModel } from "../shared/pipeline/registry.ts";
import { readStatus, type Status, type UploadReport } from "../shared/pipeline/status.ts";
import { riskText } from "../shared/reports/format.ts";
import { sum } from "../shared/stats/summary.ts";
import { offeringId } from "../shared/storage/keys.ts";
import type { OfferingRecord } from "../shared/storage/records.ts";
import { byRisk, readScoreSet } from "../shared/storage/scores.ts";
import type { Store } from "../shared/storage/store.ts";
import { aligned, counted, figure } from "./output.ts";

const ROWS_SHOWN = 5;
const OFFERINGS_SEARCHED = 20;

export async function runSummary(store: Store, folder: string, report: UploadReport): Promise<string[]> {
  const status = await readStatus(store);
  const found = await Promise.all(report.accepted.map((name) => store.records.offerings.get(offeringId(name))));
  const offerings = [
    ...new Map(found.flatMap((offering) => (offering ? [[offeringId(offering), offering] as const] : []))).values(),
  ];
  const failedJobs = status.jobs.filter(({ state }) => state === "failed");
  return [
    ...(status.source === "synthetic" ? ["SYNTHETIC DATA: these students and courses are made up."] : []),
    readLine(report),
    ...outdatedLines(report, found),
    "",
    ...(status.model_id === null ? [] : await modelLines(store, status.model_id, status.jobs)),
    ...(status.shortfall === null ? [] : [status.shortfall]),
    ...failedJobs.map(({ deep, cause }) => `Training ${deep ? "the network " : ""}failed: ${cause}`),
    "",
    ...(await scoreLines(store, offerings)),
    ...driftLines(offerings),
    "",
    `Parquet tables are in ${join(folder, "results", store.institution)}.`,
  ];
}

function readLine({ files, accepted }: UploadReport): string {
  const states = [...Map.groupBy(accepted, ({ state }) => state)].map(([state, all]) => `${all.length} ${state}`);
  const enrolments = counted(sum(accepted.map((offering) => offering.enrolments)), "enrolment");
  return `Read ${counted(files.length, "file")}: ${enrolments} in ${counted(accepted.length, "offering")} (${states.join(", ")}).`;
}

function outdatedLines({ accepted }: UploadReport, current: (OfferingRecord | undefined)[]): string[] {
  const outdated = accepted.filter(({ state, as_of_day: day }, at) => {
    const held = current[at]?.revision;
    return state === "running" && held && (held.state !== "running" || (held.asOfDay ?? 0) > (day ?? Infinity));
  });
  return outdated.length === 0
    ? []
    : [`The store has later data for ${counted(outdated.length, "offering")}, which stays current.`];
}

async function modelLines(store: Store, id: string, jobs: Status["jobs"]): Promise<string[]> {
  const model = (await readCardedModel(store, id))!;
  const { recipe, calibrated, trained_on, pinned, card } = model;
  const chosen = calibrated
    ? `Model: ${recipe}, trained on ${counted(trained_on.enrolments, "enrolment")} from ${trained_on.terms.join(", ")}.`
    : `Model: ${recipe}, which is not calibrated for this institution. Trust its order more than its percentages.`;
  // The network's contest has every other candidate in it, so it shows how the network did even when it lost.
  const network = pinned ? undefined : jobs.find(({ deep, state }) => deep && state === "trained");
  const contest = network ? (await readCardedModel(store, network.model_id))! : model;
  return [
    chosen,
    ...(pinned ? ['It is pinned, and serves until "earlymark models unpin".'] : []),
    ...candidateLines(contest),
    ...(network?.device ? [`The network was trained on ${network.device}.`] : []),
    ...(card.evaluation?.has_skill === false ? [card.finding] : []),
    `"earlymark models card" prints its card${card.cautions.length > 0 ? `, which has ${counted(card.cautions.length, "caution")}` : ""}.`,
  ];
}

function candidateLines({ recipe, validation, candidates }: ListedModel): string[] {
  if (validation === null || candidates.length === 0) return [];
  return [
    `Candidates, compared on ${validation.method === "folds" ? "held-out students" : validation.term}:`,
    ...aligned([
      ["", "AUC", "calibration error", ""],
      ...candidates.map((each) => [
        each.recipe,
        figure(each.auc),
        figure(each.ece),
        each.recipe === recipe ? "won" : "",
      ]),
    ]),
  ];
}

function driftLines(offerings: OfferingRecord[]): string[] {
  const drifted = offerings.filter(({ scores }) => scores?.drift?.length);
  if (drifted.length === 0) return [];
  return [
    `Unlike the training data, so their scores are less sure: ${counted(drifted.length, "offering")}.`,
    ...aligned(drifted.slice(0, ROWS_SHOWN).map(({ course, scores }) => [course, scores!.drift!.join(" ")])),
  ];
}

async function scoreLines(store: Store, offerings: OfferingRecord[]): Promise<string[]> {
  const sets = offerings.flatMap(({ scores }) => scores ?? []);
  if (sets.length === 0) {
    const others = (await store.records.offerings.list()).filter(({ scores }) => scores !== null).length;
    if (others > 0)
      return [
        `Nothing in this export is running. This model scores the ${counted(others, "running offering")} sent before.`,
      ];
    const finished = offerings.flatMap(({ revision }) => (revision?.state === "finished" ? revision : []));
    const latest = finished.sort((a, b) => Date.parse(b.termStart!) - Date.parse(a.termStart!))[0];
    const replay = `To see what a term would have looked like, add --replay ${JSON.stringify(latest?.term)} --as-of 56, with a new --data folder.`;
    return ["Nothing in this export is running, so nobody was scored.", ...(latest ? [replay] : [])];
  }
  const inBands = (["high", "medium", "low", "unknown"] as const).map((band) => ({
    band,
    count: sum(sets.map(({ bands }) => bands[band])),
  }));
  const neediest = sets.toSorted((a, b) => b.bands.high - a.bands.high).slice(0, OFFERINGS_SEARCHED);
  const highest = (await Promise.all(neediest.map(({ id }) => readScoreSet(store, id))))
    .flatMap((scores) => scores.filter(({ band }) => band !== "unknown").slice(0, ROWS_SHOWN))
    .sort(byRisk)
    .slice(0, ROWS_SHOWN);
  const bands = inBands.map(({ band, count }) => `${count.toLocaleString("en")} ${band}`).join(", ");
  const among = neediest.length < sets.length ? ` in the ${neediest.length} offerings with most at high risk` : "";
  return [
    `Published ${counted(sum(inBands.map(({ count }) => count)), "score")} in ${counted(sets.length, "offering")}: ${bands}.`,
    ...(highest.length > 0 ? [`At highest risk${among}:`] : []),
    ...aligned(
      highest.map(({ student_id, course, risk, reasons }) => [student_id, course, riskText(risk), reasons[0] ?? ""]),
    ),
  ];
}
