/** How much the representation of coursework matters in telling who passes. Passing is the positive class. */
import { InputError } from "../../domain/errors.ts";
import type { Names } from "../../learners/classic/immediate.ts";
import type { Study } from "../study.ts";
import { type Course, submitters } from "./course.ts";
import { type Confusions, crossValidate, fitOn } from "./cross-validation.ts";
import { type Details, findingsOf } from "./findings.ts";
import { ENTRIES, secondsFor } from "./learners.ts";
import { gridOf, type LearnerName, type MilOptions } from "./options.ts";
import { type Layout, layOut, layoutOf, widthOf } from "./representations.ts";
import { type Courses, findCourses } from "./sources.ts";

export type Work = { cost: number; course: number; layout: Layout; learner: LearnerName; seed: number };

/** `model` is printed from a fit to every student. */
export type Outcome = { confusions: Confusions; model: string | null };

/** An unpruned tree on a large course runs to thousands of lines. */
const MOST_MODEL_LINES = 200;

export const milStudy: Study<MilOptions, Courses, Work, Outcome, "study_mil", Details> = {
  table: "study_mil",
  version: 1,

  async plan(source, options) {
    const grid = gridOf(options);
    const input = await findCourses(source, options);
    const tasks = input.courses.flatMap((course, index) =>
      grid.flatMap(({ learner, representations }) =>
        [...new Set(representations.map(layoutOf))]
          .filter((layout) => course.coursework !== null || !layout.startsWith("flat"))
          .flatMap((layout) => {
            const work = { cost: costOf(course, layout, learner), course: index, layout, learner };
            const seeds = ENTRIES[learner].isRandom ? options.seeds : 1;
            return Array.from({ length: seeds }, (_, at) => ({ ...work, seed: at + 1 }));
          }),
      ),
    );
    if (tasks.length === 0) {
      throw new InputError("An ARFF file's instances have no places in a course, so it has no flat representation.");
    }
    return { input, tasks };
  },

  async run({ course: index, layout, learner: name, seed }, { courses }) {
    const course = courses[index]!;
    const { learner } = ENTRIES[name];
    const { data, columns } = layOut(course, layout);
    const confusions = await crossValidate(layout, data, learner, seed);
    if (learner.describe === undefined || seed > 1) return { confusions, model: null };
    const names: Names = { columns, classes: course.names.classes };
    return { confusions, model: shortened(learner.describe(await fitOn(layout, data, learner, seed), names)) };
  },

  combine: findingsOf,

  report: async (findings) => (await import("./report.ts")).milReport(findings),
};

function costOf(course: Course, layout: Layout, learner: LearnerName): number {
  const students = layout === "flat" ? course.labels.length : submitters(course).length;
  return secondsFor(learner, layout === "miwrapper" ? course.bags.instances.rows : students, widthOf(course, layout));
}

function shortened(model: string): string {
  const lines = model.split("\n");
  const rest = lines.length - MOST_MODEL_LINES;
  return rest > 0 ? [...lines.slice(0, MOST_MODEL_LINES), `… and ${rest} more lines`].join("\n") : model;
}
