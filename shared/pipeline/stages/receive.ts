import { unescape as decodePercents } from "node:querystring";
import { isLitter } from "../../ingest/litter.ts";
import type { ObjectInfo } from "../../platform/ports.ts";
import { digest } from "../../storage/keys.ts";
import type { Store } from "../../storage/store.ts";
import { emit, type Stage } from "../stage.ts";
import { hasRead, outstandingFiles, standingStamp, uploadHolding } from "../uploads.ts";

/** Notes a file's arrival. An announced upload goes on once it is whole; any other, after a quiet period. */
export const receive: Stage<"receive"> = {
  name: "receive",
  async handle({ object: { key } }, { store }) {
    const object = key.endsWith("/") ? undefined : await findObject(store, key);
    if (object === undefined || isLitter(object.key)) return;

    const arrival = digest(object.key, object.etag);
    const fresh = uploadHolding(store, object.key);
    // A watcher that starts on a full folder reports every file again.
    const known = await store.records.uploads.get(fresh.id);
    if (known && hasRead(known, object) && known.dispatched === standingStamp(known)) return;

    const upload = await store.records.uploads.update(fresh.id, (current = fresh) => ({
      ...current,
      lastArrival: arrival,
    }));

    const detail = { institution: store.institution, upload: upload.id };
    if (!upload.announced) {
      await emit(store, [{ type: "upload-changed", detail: { ...detail, arrival } }]);
    } else if ((await outstandingFiles(store, upload)).length === 0) {
      await emit(store, [{ type: "upload-complete", detail }]);
    }
  },
};

/** S3 form-encodes the key in direct notifications, and does not document whether it does through EventBridge. */
async function findObject(store: Store, key: string): Promise<ObjectInfo | undefined> {
  return (await store.uploads.head(key)) ?? store.uploads.head(decodePercents(key.replaceAll("+", " ")));
}
