import { logit, sigmoid } from "../../shared/stats/log-odds.ts";
import { createRandom, randomIndex, randomNormal } from "../../shared/stats/random.ts";

export const NO_ATTRIBUTES = { gender: null, age: null, disability: null, deprivation: null, region: null };

/**
 * Held-out predictions from a model that is exactly right, for students whose attributes are drawn apart from all else.
 * `distort` changes the risk given to a student, and leaves their outcome alone.
 */
export function predictions({ students = 2000, seed = 1, days = [28], distort = (risk) => risk, attributesOf } = {}) {
  const random = createRandom(seed);
  const pick = (values) => values[randomIndex(random, values.length)];
  const rows = Array.from({ length: students }, (_, number) => {
    const attributes = {
      ...NO_ATTRIBUTES,
      ...(attributesOf?.(number) ?? {
        gender: pick(["F", "M", "M"]),
        disability: pick([..."NNNNNNNNNY"]),
        region: pick([..."ABCDEFGHIJKL"]),
      }),
    };
    const truth = sigmoid(1.5 * randomNormal(random) - 0.7);
    const label = Number(random() < truth);
    const risk = distort(truth, attributes, random);
    const grade = sigmoid(logit(truth) + 2 * randomNormal(random));
    const student = { bag: { studentId: `s${number}`, attributes }, course: pick(["BIO", "LAW"]), label, risk, grade };
    return days.map((day) => ({ ...student, day }));
  }).flat();
  const column = (name) => rows.map((row) => row[name]);
  return {
    bags: column("bag"),
    courses: column("course"),
    days: column("day"),
    labels: Uint8Array.from(column("label")),
    risks: new Map([
      ["model", Float64Array.from(column("risk"))],
      ["current-grade", Float64Array.from(column("grade"))],
    ]),
  };
}
