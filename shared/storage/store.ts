import { InputError } from "../domain/errors.ts";
import type { Platform } from "../platform/ports.ts";
import { INSTITUTION_ID } from "./keys.ts";
import { type Records, recordsOf } from "./records.ts";

/** The platform as one institution sees it. */
export type Store = Platform & { institution: string; records: Records };

export function storeOf(platform: Platform, institution: string): Store {
  return { ...platform, institution: institutionId(institution), records: recordsOf(platform.table, institution) };
}

export function institutionId(text: string): string {
  if (INSTITUTION_ID.test(text)) return text;
  throw new InputError(`"${text}" cannot be an institution: use up to 40 small letters, digits and hyphens.`);
}
