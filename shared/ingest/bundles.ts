/** OneRoster bundles. A delta means nothing alone, so each bundle is kept, and applied to those before it. */
import { readClasses } from "./gradebooks/oneroster/classes.ts";
import { applyRoster, type Roster } from "./gradebooks/oneroster/roster.ts";
import { namerFor } from "./naming.ts";
import type { ExportOptions } from "./options.ts";
import { type Origin, type Part, scopeKey } from "./parts.ts";
import { Problems } from "./problems.ts";
import type { Problem } from "./reading.ts";
import { partsOf, withAsOf } from "./snapshots.ts";

export type Bundle = Origin & { kind: "bundle"; roster: Roster; delta: boolean; options: ExportOptions };

export type Applied<Of extends Bundle> = { bundle: Of; parts: Part[]; problems: Problem[] };

/** A bulk bundle that leaves tables out changes only the others, as a delta does. */
export function needsEarlier({ delta, tables }: Roster): boolean {
  return delta || !(tables.classes && tables.enrollments && tables.lineItems && tables.results);
}

export function classesOf({ file, receivedAt, options }: Bundle, roster: Roster, problems: Problems): Part[] {
  const namer = namerFor(options);
  const naming = namer.of(file);
  const { gradebooks } = readClasses(roster, file, problems);
  return gradebooks.flatMap((gradebook) => partsOf(gradebook, { file, receivedAt }, namer, naming, problems));
}

/** The classes as they stand after each delta. `bundles` are in the order received. */
export function applyDeltas<Of extends Bundle>(bundles: Of[]): Applied<Of>[] {
  const applied: Applied<Of>[] = [];
  const lastAsOf = new Map<string, string>();
  let roster: Roster | null = null;
  for (const bundle of bundles.some(({ delta }) => delta) ? bundles : []) {
    roster = applyRoster(roster, bundle.roster);
    const problems = new Problems();
    const parts = withAsOf(classesOf(bundle, roster, problems), bundle.options.asOf);
    for (const part of parts) {
      if (part.kind !== "gradebook") continue;
      // A delta follows what it changes, whatever its rows are dated.
      const before = lastAsOf.get(scopeKey(part)) ?? "";
      if (bundle.delta && before > part.asOf) part.asOf = before;
      lastAsOf.set(scopeKey(part), part.asOf);
    }
    if (bundle.delta) applied.push({ bundle, parts, problems: problems.list() });
  }
  return applied;
}
