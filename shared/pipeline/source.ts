/** An institution's store holds one source at a time: live data, one replay, or the synthetic demo. */
import type { Contents } from "../ingest/contents.ts";
import { namesIn } from "../ingest/parts.ts";
import { entryKey } from "../storage/parts.ts";
import { CURRENT } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import type { Source, Upload } from "../storage/upload-records.ts";
import { isWhollyRetracted } from "./uploads.ts";

export const SOURCE_KINDS = ["live", "replay", "synthetic"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

export function sourceOf(upload: Upload, { options, offerings }: Contents): Source {
  if (upload.synthetic) return `synthetic:${offerings.at(-1)?.term.name}`;
  return options.replay === undefined ? "live" : `replay:${options.replay.toLowerCase()}`;
}

export function kindOf(source: Source): SourceKind {
  return source.split(":")[0] as SourceKind;
}

/** Makes the upload's source the store's, or returns why that would mix it with what is there. */
export async function claimSource(store: Store, upload: Upload, reading: Contents): Promise<string | null> {
  const source = sourceOf(upload, reading);
  const held = await store.records.source.update(CURRENT, async (current) => {
    if (current?.source === source) return current;
    const replaceable =
      current === undefined ||
      (await holdsNothing(store)) ||
      // The demo makes way for real data, so a newcomer's first upload just works.
      (kindOf(current.source) === "synthetic" && kindOf(source) !== "replay") ||
      // An earlymark.json that arrives last changes what its own upload means.
      (current.claimedBy === upload.id && (await holdsOnlyUnservedDataOf(store, upload)));
    return replaceable ? { source, claimedBy: upload.id } : current;
  });

  if (held.source === source && (kindOf(source) !== "replay" || (await holdsOnlyOfferingsOf(store, source, reading)))) {
    return null;
  }
  const holds = { live: "live data", replay: "a replay of other data", synthetic: "the synthetic demo" };
  const brings = { live: "live data", replay: "a replay", synthetic: "the demo" };
  return (
    `This store already holds ${holds[kindOf(held.source)]}, which ${brings[kindOf(source)]} must not mix with. ` +
    "Use another folder (--data) or another institution (--institution)."
  );
}

async function holdsNothing({ records }: Store): Promise<boolean> {
  const uploads = await records.uploads.list();
  const { claimedBy } = (await records.source.get(CURRENT))!;
  const others = uploads.filter((upload) => upload.id === claimedBy || upload.reading !== null);
  return others.every(isWhollyRetracted);
}

async function holdsOnlyUnservedDataOf({ records }: Store, upload: Upload): Promise<boolean> {
  return (
    (await records.entries.list()).every((entry) => entry.upload === upload.id) &&
    (await records.offerings.list()).every(({ served }) => Object.keys(served).length === 0)
  );
}

async function holdsOnlyOfferingsOf({ records }: Store, source: Source, contents: Contents): Promise<boolean> {
  const brought = new Set([...namesIn(contents), ...contents.report.refused].map(entryKey));
  return (await records.offerings.list()).every(
    (held) => held.revision?.source !== source || brought.has(entryKey(held)),
  );
}
