import { compareText, type Offering, type OfferingName } from "../../domain/offering.ts";
import { placeTerms, rewind } from "../calendar.ts";
import type { Draft } from "../draft.ts";
import type { ExportOptions } from "../options.ts";
import { Fault, type Problems } from "../problems.ts";
import { settleOfferings } from "../state.ts";
import { type Context, readOulad } from "./reader.ts";
import { NEEDED_TABLES, type OuladTable } from "./tables.ts";

export type OuladExport = { offerings: Offering[]; refused: OfferingName[]; waitingFor: string[] };

/** OULAD's tables describe their offerings whole, so these need no assembly. */
export async function readOuladExport(
  tables: OuladTable[],
  options: ExportOptions,
  context: Context,
): Promise<OuladExport> {
  const { problems } = context;
  const waitingFor = NEEDED_TABLES.filter((needed) => !tables.some(({ kind }) => kind === needed));
  if (tables.length === 0) return { offerings: [], refused: [], waitingFor: [] };
  if (waitingFor.length > 0 || problems.refusesAll) return { offerings: [], refused: [], waitingFor };

  const drafts = await readOulad(tables, context);
  const offerings = offeringsFrom(drafts, options, problems);
  const refused = drafts
    .filter((draft) => problems.refuses(draft))
    .map(({ course, term }) => ({ course, term }))
    .sort((a, b) => compareText(a.course, b.course) || compareText(a.term, b.term));
  const accepted = offerings.filter(({ course, term }) => !problems.refuses({ course, term: term.name }));
  return { offerings: accepted, refused, waitingFor };
}

/** Refused offerings take part, so that refusing one cannot change the term that an as-of day applies to. */
function offeringsFrom(drafts: Draft[], options: ExportOptions, problems: Problems): Offering[] {
  const attended = drafts.filter(({ enrolments }) => enrolments.length > 0);
  if (attended.length === 0) return [];

  const placed = placeTerms(attended, options, problems);
  const terms = options.replay === undefined ? placed : rewind(placed, options.replay, options.asOf);
  if (!(terms instanceof Fault)) return settleOfferings(terms, options.asOf, problems);
  problems.error(terms);
  return [];
}
