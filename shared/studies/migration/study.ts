/** Dynamic k-means: clusters of students after each assessment, and the moves between them. */
import { buildBags } from "../../bags/bags.ts";
import { InputError } from "../../domain/errors.ts";
import type { Offering } from "../../domain/offering.ts";
import { listed, selectNamed } from "../selection.ts";
import type { Study } from "../study.ts";
import { type ClusterSettings, type Fits, fitClusters } from "./clustering.ts";
import { type Consistency, consistencyOf } from "./consistency.ts";
import { type Details, migrationFindings } from "./findings.ts";
import { traceMoves } from "./moves.ts";
import type { MigrationOptions } from "./options.ts";
import { type Trajectories, trajectoriesOf } from "./trajectories.ts";

type Input = { offerings: Trajectories[]; consistency: Consistency[]; leftOut: string[] };
type Work = { cost: number; offering: number; settings: ClusterSettings };

export const migrationStudy: Study<MigrationOptions, Input, Work, Fits, "study_migration", Details> = {
  table: "study_migration",
  version: 1,

  async plan(source, options) {
    const { clusters, finalClusters, chooseK, seed } = options;
    const input: Input = { offerings: [], consistency: [], leftOut: [] };
    for (const offering of withTests(await source.offerings(), options.tests)) {
      const trajectories = trajectoriesOf(buildBags(offering), options);
      const reason = unsuitability(trajectories, clusters);
      if (reason === null) {
        input.offerings.push(trajectories);
        input.consistency.push(...consistencyOf(offering));
      } else input.leftOut.push(`${offering.course} ${offering.term.name}: ${reason}`);
    }
    if (input.offerings.length === 0)
      throw new InputError(`No offering suits this study. ${listed(input.leftOut, "; ")}.`);
    if (options.by && input.offerings.every(({ programmes }) => programmes.every((programme) => programme === null))) {
      throw new InputError(
        `No student here has a value for "${options.by}". In a gradebook, name the column with --section.`,
      );
    }
    const tasks = input.offerings.map(({ studentIds, assessments }, offering) => ({
      cost: studentIds.length * assessments.length * (chooseK ? 7 : 1) * 6e-6,
      offering,
      settings: { clusters, finalClusters, chooseK, seed, measure: true },
    }));
    return { input, tasks };
  },

  run: ({ offering, settings }, { offerings }) => fitClusters(offerings[offering]!, settings),

  combine(done, { offerings, consistency, leftOut }) {
    const traced = done.map(({ task, result }) => traceMoves(offerings[task.offering]!, result));
    return migrationFindings(traced, consistency, leftOut);
  },

  report: async (findings) => (await import("./report.ts")).migrationReport(findings),
};

/** Named tests are treated as exams are: kept out of the clusters, and set against consistency. */
function withTests(offerings: Offering[], names: string[] | undefined): Offering[] {
  if (names === undefined) return offerings;
  const every = offerings.flatMap(({ assessments }) => assessments);
  const tests = new Set(selectNamed(every, names, "assessment", ({ name }) => name));
  return offerings.map((offering) => ({
    ...offering,
    assessments: offering.assessments.map((each) => (tests.has(each) ? { ...each, kind: "exam" } : each)),
  }));
}

function unsuitability({ assessments, studentIds }: Trajectories, clusters: number): string | null {
  if (assessments.length < 2) return `moves need 2 marked assessments, and it has ${assessments.length}`;
  return studentIds.length < clusters ? `${studentIds.length} students are too few for ${clusters} clusters` : null;
}
