import { offeringId } from "../../storage/keys.ts";
import { automaticReportId, newReport, reportsOf, succeeded } from "../../storage/reports.ts";
import type { Stage } from "../stage.ts";
import { AUTOMATIC_OPTIONS, prepareMigration } from "../study-automatic.ts";

/** Runs the migration study on the revision that an offering's scores come from. */
export const migrate: Stage<"migrate"> = {
  name: "migrate",
  async handle({ course, term }, { store }) {
    const id = automaticReportId({ course, term });
    await reportsOf(store).converge(id, async (current) => {
      const revision = (await store.records.offerings.get(offeringId({ course, term })))?.scores?.revision;
      if (revision === undefined || revision === current?.automatic?.revision) return current!;
      const selection = { courses: [course], terms: [term] };
      const report = newReport({ id, study: "migration", options: AUTOMATIC_OPTIONS, selection });
      return { ...succeeded(report, await prepareMigration(store, revision)), automatic: { course, term, revision } };
    });
  },
};
