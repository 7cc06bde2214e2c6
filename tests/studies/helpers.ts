import { parseHTML } from "linkedom";
import { expect } from "vitest";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { STUDIES } from "../../shared/studies/catalogue.ts";
import { combineResults, planStudy, runTasks } from "../../shared/studies/tasks.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";

export function savedInMemory(results = new Map()) {
  return {
    results,
    keys: async () => new Set(results.keys()),
    get: async (key) => results.get(key),
    put: async (key, json) => void results.set(key, json),
  };
}

/** `data` is a source, or a list of offerings. */
export function plan(name, data, options = {}) {
  const source = Array.isArray(data) ? { files: [], offerings: async () => data } : data;
  return planStudy(name, source, STUDIES[name].options.parse(options));
}

export async function study(name, data, options) {
  const [planned, saved] = [await plan(name, data, options), savedInMemory()];
  await runTasks(planned, saved, { threads: 1, onProgress() {} });
  const findings = await combineResults(planned, saved);
  return { ...findings, page: () => planned.study.report(findings) };
}

/** Each row is a student's marks, with undefined for missed work and null for pending. */
export function classOf(rows, { max = 100, student = () => ({}), ...rest } = {}) {
  return offering({
    assessments: rows[0].map((_, at) => assessment(`Quiz ${at + 1}`, { max, dueDay: 10 * (at + 1) })),
    enrolments: rows.map((scores, row) =>
      enrolment(`S${String(row).padStart(5, "0")}`, {
        marks: scores.flatMap((score, at) => (score === undefined ? [] : mark(at, score, 10 * (at + 1)))),
        ...student(row),
      }),
    ),
    ...rest,
  });
}

/** A finished class whose marks and final mark follow one ability. `noise` loosens the final mark from it. */
export function randomClass(students, assessments, { seed = 1, noise = 8, digits = 0, ...rest } = {}) {
  const random = createRandom(seed);
  const near = (centre, spread) =>
    Number(Math.min(100, Math.max(0, centre + spread * randomNormal(random))).toFixed(digits));
  const abilities = Array.from({ length: students }, () => near(58, 18));
  const student = (row) => {
    const finalMark = near(abilities[row], noise);
    return { finalMark, outcome: finalMark < 50 ? "fail" : "pass", section: row % 2 ? "Day" : "Evening" };
  };
  return classOf(
    abilities.map((ability) => Array.from({ length: assessments }, () => near(ability, 10))),
    { student, ...rest },
  );
}

export const MARKUP = '<img src=x onerror="alert(1)">';

/** A page opens with its finding, has charts, fetches nothing, and shows `MARKUP` as the text that it is. */
export async function expectSoundPage(findings) {
  const page = await findings.page();
  const { document } = parseHTML(page);
  expect(document.querySelector(".finding").textContent).toBe(findings.finding);
  expect(document.querySelectorAll("figure svg").length).toBeGreaterThan(1);
  expect(document.querySelectorAll("img, script, link, [onerror]")).toHaveLength(0);
  expect(document.body.textContent).toContain(MARKUP);
  expect(page).not.toMatch(/NaN|undefined|\[object/);
}
