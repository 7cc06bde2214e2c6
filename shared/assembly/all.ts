/** Assembly with no store: every offering of one export. */
import type { Offering, OfferingName } from "../domain/offering.ts";
import { applyDeltas, type Bundle } from "../ingest/bundles.ts";
import { type Part, scopeKey, scopesOver } from "../ingest/parts.ts";
import type { OutcomeMatch, Problem } from "../ingest/reading.ts";
import { assemble } from "./assemble.ts";
import { byBundleOrder, ofKind } from "./evidence.ts";
import { unmatched } from "./outcomes.ts";

export type Assembled = {
  offerings: Offering[];
  problems: Problem[];
  refused: OfferingName[];
  outcomes: OutcomeMatch[];
};

export function assembleAll(own: Part[], bundles: Bundle[]): Assembled {
  const alone = { upload: "", confirmed: false };
  const deltas = applyDeltas(bundles.map((bundle) => ({ ...bundle, ...alone })).sort(byBundleOrder));
  const parts = [...own, ...deltas.flatMap(({ parts }) => parts)].map((part) => ({ ...part, ...alone }));
  const byScope = Map.groupBy(parts, scopeKey);
  const names = new Map(ofKind(parts, "gradebook").map((snapshot) => [scopeKey(snapshot), snapshot]));

  const assemblies = [...names.values()].map((name) =>
    assemble(scopesOver(name).flatMap((scope) => byScope.get(scopeKey(scope)) ?? [])),
  );
  const strays = ofKind(parts, "outcomes").filter((part) => !names.has(scopeKey(part)));
  return {
    offerings: assemblies.flatMap(({ made }) => made?.offering ?? []),
    problems: [
      ...deltas.flatMap(({ problems }) => problems),
      ...assemblies.flatMap(({ findings }) => findings.map(({ uploads: _, ...problem }) => problem)),
    ],
    refused: assemblies.filter(({ made }) => made === null).map(({ name }) => name),
    outcomes: [...assemblies.flatMap(({ match }) => match ?? []), ...strays.map(unmatched)],
  };
}
