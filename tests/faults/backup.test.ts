import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findDamage } from "../../cli/repair/damage.ts";
import { createClient } from "../../shared/api/client.ts";
import { retractUpload } from "../../shared/pipeline/decisions.ts";
import { backUp } from "../../shared/platform/embedded/backup.ts";
import { watchUploads } from "../../shared/platform/embedded/watch.ts";
import { earlymark, serve } from "../helpers/cli.ts";
import { folderOf } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { embedded, eventually, inAnotherProcess, textOf } from "../platform/helpers.ts";
import { copyOf, gradebook } from "./helpers.ts";

/** The keys that a watcher reports, by the time that it has reported a file put in after it started. */
async function reportedIn({ platform }) {
  const keys = [];
  onTestFinished(watchUploads(platform, async ({ key }) => void keys.push(key)));
  for (const last of ["default/new/1.csv", "default/new/2.csv"]) {
    folderOf({ [last]: "x" }, join(platform.folder, "uploads"));
    await eventually(() => expect(keys).toContain(last));
  }
  return keys.filter((key) => !key.startsWith("default/new/"));
}

test("a backup taken under a server gives the same answers, and takes no old upload for new data", async () => {
  const live = openPipeline();
  const token = await live.key();
  const client = createClient({ url: await serve(live.folder), token });
  // A plain table has no date but that of its upload, and a retracted file counts again if it seems to be new.
  folderOf({ "marks/art.csv": "Student ID,Quiz (10)\na,3\nb,9\n" }, join(live.folder, "uploads/default"));
  cpSync(gradebook("BIO"), join(live.folder, "uploads/default/mistake"), { recursive: true });
  const states = async () => (await client.status()).uploads.map(({ state }) => state).sort();
  await eventually(async () => expect(await states()).toEqual(["done", "done"]));
  await retractUpload(live.store, "mistake");
  await eventually(async () => expect(await states()).toEqual(["done", "retracted"]));
  const scores = await client.scores();
  expect(scores).toHaveLength(2);

  const backup = join(scratch(), "monday");
  expect((await earlymark(["backup", backup, "--data", live.folder])).status).toBe(0);
  const restored = openPipeline({ folder: copyOf(backup) });
  const complete = (upload) => ({ type: "upload-complete", detail: { institution: "default", upload } });
  await restored.platform.bus.publish(["marks", "mistake"].map(complete));
  await restored.drain();

  const fetch = async (url, init) => restored.api.request(url, init);
  const again = createClient({ url: "http://localhost", token, fetch });
  expect(await again.scores()).toEqual(scores);
  expect(await again.status()).toEqual(await client.status());
  expect(await restored.platform.uploads.list("")).toEqual(await live.platform.uploads.list(""));
  expect(await reportedIn(restored)).toEqual([]);
});

test("a file that is replaced in a copy, before the copy is first opened, is new even at the same size", async () => {
  const { folder, platform } = openPipeline();
  folderOf({ "default/a.csv": "old", "default/b.csv": "old" }, join(folder, "uploads"));
  for (const key of ["default/a.csv", "default/b.csv"]) await platform.arrivals.note(key);
  const [a, b] = await platform.uploads.list("");
  platform.close();
  const copy = copyOf(folder);
  folderOf({ "default/b.csv": "new" }, join(copy, "uploads"));

  const [sameA, newB] = await openPipeline({ folder: copy }).platform.uploads.list("");
  expect(sameA).toEqual(a);
  expect(newB.etag).not.toBe(b.etag);
});

test("a backup is of one moment, however busy a writer is", async () => {
  const folder = scratch();
  const writer = inAnotherProcess(
    folder,
    `for (let n = 1; ; n++) {
      await platform.data.put("default/files/" + n, Buffer.from(String(n)));
      await platform.results.put("default/files/latest", Buffer.from(String(n)));
      await platform.table.put({ partition: "p", sort: "latest" }, n);
      await platform.data.delete("default/files/" + (n - 1));
      console.log(n);
    }`,
  );
  for (let round = 0; round < 5; round++) {
    const [target, written] = [scratch(), writer.lines().length];
    await eventually(() => expect(writer.lines().length).toBeGreaterThan(written));
    await backUp(folder, target);

    const platform = embedded(target);
    const { value } = await platform.table.get<number>({ partition: "p", sort: "latest" });
    expect(await textOf(platform.data, `default/files/${value}`)).toBe(String(value));
    expect([value, value + 1]).toContain(Number(await textOf(platform.results, "default/files/latest")));
    expect(findDamage({ platform, store: { institution: "default" } } as never)).toEqual([]);
  }
});
