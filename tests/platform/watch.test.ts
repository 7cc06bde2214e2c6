import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { watchUploads } from "../../shared/platform/embedded/watch.ts";
import { scratch } from "../helpers/scratch.ts";
import { bytes, embedded, eventually, stopClock } from "./helpers.ts";

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

function watching(platform, onObject = async () => {}) {
  const reports = [];
  const stop = watchUploads(platform, async (object) => {
    await onObject();
    reports.push(`${object.key}:${object.size}`);
  });
  onTestFinished(stop);
  const reported = (report) => eventually(() => expect(reports).toContain(report));
  return { reports, reported, stop, root: join(platform.folder, "uploads") };
}

test("files are reported however they arrive, without waiting for a sweep", async () => {
  stopClock();
  const platform = embedded();
  write(join(platform.folder, "uploads/north/early.csv"), "1");
  const { root, reported } = watching(platform);
  await reported("north/early.csv:1");

  write(join(root, "north/early.csv"), "22");
  write(join(root, "north/new/deep/copied.csv"), "1");
  await platform.uploads.put("south/put.csv", bytes("1"));
  const elsewhere = scratch();
  write(join(elsewhere, "term/moved.csv"), "1");
  renameSync(elsewhere, join(root, "west"));
  await reported("north/early.csv:2");
  for (const key of ["north/new/deep/copied.csv", "south/put.csv", "west/term/moved.csv"]) await reported(`${key}:1`);
});

test.each(["north", "."])("the folder %s is still watched after it is removed and made again", async (folder) => {
  stopClock();
  const { root, reported } = watching(embedded());
  write(join(root, "north/a"), "1");
  await reported("north/a:1");

  rmSync(join(root, folder), { recursive: true });
  write(join(root, "north/b"), "1");
  await reported("north/b:1");
  write(join(root, "north/c"), "1");
  await reported("north/c:1");
});

test("after a restart, only what changed meanwhile is reported", async () => {
  const platform = embedded();
  const before = watching(platform);
  for (const name of ["a-same", "changed"]) write(join(before.root, name), "1");
  await before.reported("a-same:1");
  await before.reported("changed:1");
  before.stop();
  platform.close();

  write(join(before.root, "changed"), "22");
  const after = watching(embedded(platform.folder));
  await after.reported("changed:2");
  write(join(after.root, "later"), "1");
  await after.reported("later:1");
  expect(after.reports).toEqual(["changed:2", "later:1"]);
});

test("a report that fails is made again, and holds up no other", async () => {
  let calls = 0;
  const { root, reports } = watching(embedded(), async () => {
    if (calls++ === 0) throw new Error("busy");
  });
  for (const name of ["a", "b"]) write(join(root, name), "1");

  await eventually(() => expect(reports.toSorted()).toEqual(["a:1", "b:1"]));
  expect(calls).toBe(3);
});
