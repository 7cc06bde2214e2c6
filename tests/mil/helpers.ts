import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "../../shared/stats/random.ts";
import { milOptions } from "../../shared/studies/mil/options.ts";
import { milStudy } from "../../shared/studies/mil/study.ts";
import { assessment, enrolment, mark, offering } from "../helpers/offerings.ts";
import { scratch } from "../helpers/scratch.ts";

/** Those who pass score higher on the second of two assessments, due on day 60. Every tenth student does nothing. */
export function course(students, rest = {}) {
  const random = createRandom(students);
  const score = (from) => from + Math.floor(random() * 30);
  return offering({
    assessments: [assessment("A1"), assessment("A2", { kind: "quiz", dueDay: 60 })],
    enrolments: Array.from({ length: students }, (_, at) =>
      enrolment(`s${at}`, {
        outcome: at % 2 ? "pass" : "fail",
        marks: at % 10 === 0 ? [] : [mark(0, score(40), 19), mark(1, score(at % 2 ? 70 : 0), 58)],
      }),
    ),
    ...rest,
  });
}

export const offeringsSource = (...offerings) => ({ files: [], offerings: async () => offerings });

export function filesSource(texts) {
  const folder = scratch();
  const files = Object.entries(texts).map(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return { name, path: join(folder, name) };
  });
  return { ...offeringsSource(), files };
}

export async function study(source, given = {}) {
  const options = milOptions.parse(given);
  const { input, tasks } = await milStudy.plan(source, options);
  const done = [];
  for (const task of tasks) done.push({ task, result: JSON.parse(JSON.stringify(await milStudy.run(task, input))) });
  return milStudy.combine(done, input, options);
}
