/** Every object key is made here. Users' text reaches a key only through `alias`. */
import { createHash } from "node:crypto";
import type { OfferingName } from "../domain/offering.ts";
import type { ResultTable } from "./tables.ts";

/** An institution's id also names its Glue database and Athena workgroup, hence the narrow alphabet. */
export const INSTITUTION_ID = /^[a-z0-9][a-z0-9-]{0,39}$/;

/** Raw uploads can hold names and emails, which ingest drops, so they are deleted after this long. */
export const UPLOAD_RETENTION_DAYS = 30;

/** 96 bits of SHA-256, in hex. Bytes are hashed as they are, and anything else as JSON. */
export function digest(...parts: unknown[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part instanceof Uint8Array ? part : JSON.stringify(part));
  return hash.digest("hex").slice(0, 24);
}

/** The name itself when it can be a segment of a URL, key or path. An alias is its own alias. */
export function alias(name: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,63}$/.test(name)) return name;
  const words = name.normalize("NFKD").match(/[A-Za-z0-9]+/g) ?? [];
  return [words.join("-").slice(0, 48), digest(name).slice(0, 12)].filter(Boolean).join("-");
}

export function offeringId({ course, term }: OfferingName): string {
  return `${alias(course)}/${alias(term)}`;
}

type RevisionFile =
  "offering.json" | "enrolments.parquet" | "marks.parquet" | "activity.parquet" | "bags.parquet" | "migration.json";
type ModelFile = "training-set.json" | "model.json" | "reference.json" | "evaluation.json" | `checkpoints/${string}`;

/** In the data store. Each is written whole and, checkpoints aside, never changes. */
export const dataKeys = {
  announcement: (institution: string, upload: string): string => `${institution}/announcements/${upload}.json`,
  report: (institution: string, reading: string): string => `${institution}/reports/${reading}.json`,
  part: (institution: string, part: string): string => `${institution}/parts/${part}.json.gz`,
  revision: (institution: string, revision: string, file: RevisionFile): string =>
    `${institution}/revisions/${revision}/${file}`,
  model: (institution: string, model: string, file: ModelFile): string => `${institution}/models/${model}/${file}`,
  feed: (institution: string, mark: string): string => `${institution}/feeds/${mark}.json`,
  answer: (institution: string, id: string): string => `${institution}/answers/${id}.json`,
  study: (institution: string, report: string, file: string): string => `${institution}/studies/${report}/${file}`,
  scores: (institution: string, scoreSet: string): string => `${institution}/scores/${scoreSet}.parquet`,
};

export function resultsPrefix(institution: string, table: ResultTable): string {
  return `${institution}/${table}/`;
}

/** What an offering's result files start with. The hash keeps "bio" from "BIO" where file names ignore case. */
export function resultsStem(institution: string, table: ResultTable, name: OfferingName): string {
  const id = offeringId(name);
  return `${resultsPrefix(institution, table)}${id.replace("/", "_")}_${digest(id).slice(0, 8)}`;
}
