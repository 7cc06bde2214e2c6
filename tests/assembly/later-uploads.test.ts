/** What one upload must do, and must not do, to the data of others. */
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { retractUpload } from "../../shared/pipeline/decisions.ts";
import { canvas, canvasName, classOf, folderOf, rulesIn } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";

const week = (term, date, course) => folderOf({ [`${term}/${canvasName(date, course)}`]: canvas(classOf(6, 2)) });
const scored = async ({ scores }) =>
  [...new Set((await scores()).map(({ course, term }) => `${course} ${term}`))].sort();

describe("a term whose last file was sent while it ran", () => {
  const autumn = week("Fall 2025", "2025-11-17", "BIO");
  const spring = week("Spring 2026", "2026-02-09", "ART");

  test.each([
    ["follows", [autumn, spring]],
    ["came first", [spring, autumn]],
  ])("ends when a later term %s, unless that is retracted", async (_, folders) => {
    const pipeline = openPipeline();
    const ids = new Map();
    for (const folder of folders) ids.set(folder, (await pipeline.run(folder, {})).id);
    expect(await scored(pipeline)).toEqual(["ART Spring 2026"]);

    await retractUpload(pipeline.store, ids.get(spring));
    await pipeline.drain();
    expect(await scored(pipeline)).toEqual(["BIO Fall 2025"]);
  });

  test("goes on beside a term that overlaps it, an earlier term's late file and another course's lone one", async () => {
    const pipeline = openPipeline();
    await pipeline.run(week("2025-26", "2025-11-17", "BIO"), {});
    await pipeline.run(spring, {});
    await pipeline.run(
      folderOf({ "Fall 2024/BIO.csv": canvas(classOf(6, 4)), "DRAMA.csv": canvas(classOf(6, 1)) }),
      {},
    );

    expect(await scored(pipeline)).toEqual(["ART Spring 2026", "BIO 2025-26", "DRAMA current"]);
  });
});

test("a file that is older than the last says that it changed no score", async () => {
  const pipeline = openPipeline();
  await pipeline.run(week("Fall 2025", "2025-10-13", "BIO"), {});

  const { report } = await pipeline.run(week("Fall 2025", "2025-10-06", "BIO"), {});

  expect(rulesIn(report)).toEqual(["older-file"]);
});

test("another course's marks for the same students are held", async () => {
  const pipeline = openPipeline();
  const send = (columns) => pipeline.run(folderOf({ "grades.csv": `id,${columns}\na,9,8\nb,2,3\n` }), {});
  await send("Cells test,Plants lab");

  expect((await send("Cells test,Plant lab")).state).toBe("done");
  expect((await send("Sonnet essay,Grammar quiz")).state).toBe("held");
});

test("a folder's earlymark.json still places its term after a retraction", async () => {
  const pipeline = openPipeline();
  async function drop(name, text) {
    const key = `default/Hilary/${name}`;
    await pipeline.platform.uploads.put(key, Buffer.from(text));
    await pipeline.platform.bus.publish([{ type: "Object Created", detail: { object: { key } } }]);
    await pipeline.drain();
  }
  await drop("earlymark.json", '{"termStarts":{"Hilary":"2026-01-19"}}');
  await retractUpload(pipeline.store, "Hilary");
  await setTimeout(15);

  await drop("art 2026-02-02.csv", "id,Quiz 1\na,9\nb,2\n");

  expect(await scored(pipeline)).toEqual(["art Hilary"]);
});

test("retracting a folder that has had files for weeks takes only those asked for", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("uploader");
  const { uploads, bus } = pipeline.platform;
  // The store dates a file by the real clock.
  const dates = new Map();
  const { list } = uploads;
  uploads.list = async (prefix) => (await list(prefix)).map((file) => ({ ...file, ...dates.get(file.key) }));
  async function drop(course, date = "") {
    const key = `default/${course}.csv`;
    await uploads.put(key, Buffer.from("id,Quiz 1\na,9\nb,2\n"));
    if (date) dates.set(key, { receivedAt: `${date}T09:00:00.000Z` });
    await bus.publish([{ type: "Object Created", detail: { object: { key } } }]);
    await pipeline.drain();
  }
  const retract = (since?) => client.retract("_loose", since).then(pipeline.drain);
  await drop("art", "2025-10-05");
  await drop("wrong", "2025-10-12");

  await expect(retract()).rejects.toThrow("--since 2025-10-12");
  await retract("2025-10-12");
  expect(await scored(pipeline)).toEqual(["art current"]);

  await setTimeout(15);
  await drop("bio");
  expect(await scored(pipeline)).toEqual(["art current", "bio current"]);
  await retract("2025-10-05T10:00:00+02:00");
  expect(await scored(pipeline)).toEqual([]);
});
