import { buildBags } from "../../shared/bags/bags.ts";
import { readExport } from "../../shared/ingest/export.ts";
import { filesAt } from "../../shared/ingest/files.ts";

export async function cohortsAt(path) {
  const { offerings } = await readExport(await filesAt([path]), {}, () => {});
  return offerings.map(buildBags);
}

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
