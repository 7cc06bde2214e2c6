/** What is in an institution's data folders, whether or not a record names it. */
import { dataKeys } from "./keys.ts";
import type { Store } from "./store.ts";

export type Kind = "part" | "revision" | "scores" | "model";

const PREFIXES: Record<Kind, (institution: string, id: string) => string> = {
  part: dataKeys.part,
  scores: dataKeys.scores,
  revision: (institution, id) => folderOf(dataKeys.revision(institution, id, "offering.json")),
  model: (institution, id) => folderOf(dataKeys.model(institution, id, "model.json")),
};

/** What the keys of all of one thing's files start with. */
export function prefixOf({ institution }: Store, kind: Kind, id: string): string {
  return PREFIXES[kind](institution, id);
}

/** Each id, with the names of the files in its folder if it has one. */
export async function inventoryOf(store: Store, kind: Kind): Promise<Map<string, Set<string>>> {
  const [root] = prefixOf(store, kind, "*").split("*") as [string];
  const found = new Map<string, Set<string>>();
  for (const { key } of await store.data.list(root)) {
    const [, id, file] = key.slice(root.length).match(/^([^./]*).?(.*)$/)!;
    found.set(id!, (found.get(id!) ?? new Set<string>()).add(file!));
  }
  return found;
}

export function folderOf(key: string): string {
  return key.slice(0, key.lastIndexOf("/") + 1);
}
