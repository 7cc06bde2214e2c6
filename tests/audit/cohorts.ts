import { readOfferings } from "../../shared/assembly/read.ts";
import { buildBags } from "../../shared/bags/bags.ts";

export const cohortsAt = async (path) => (await readOfferings([path])).map(buildBags);

export const withBags = (cohort, change) => ({
  ...cohort,
  bags: cohort.bags.map((bag, row) => ({ ...bag, ...change(bag, row) })),
});

/** As a gradebook with no dates shows it. */
export const undated = (cohort) => ({
  ...withBags(cohort, ({ instances }) => ({ instances: instances.map((mark) => ({ ...mark, submittedDay: null })) })),
  assessments: cohort.assessments.map((item) => ({ ...item, dueDay: null })),
  orderedBy: "columns",
});
