import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { THREADS } from "../../cli/runtime/workers.ts";
import { LIMITS } from "../../shared/ingest/limits.ts";
import { serve } from "../helpers/cli.ts";
import { folderOf } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { zipOf } from "../helpers/zip.ts";
import { earlymarkUnder } from "./helpers.ts";

const [MB, GB] = [2 ** 20, 2 ** 30];
/** V8 sets this aside for each thread, and uses hardly any of it. */
const CODE_RANGE = 512 * MB;
/** The system stops a command that takes more memory or CPU seconds than this, or writes a larger file. */
const CAPS = ["prlimit", `--data=${THREADS * CODE_RANGE + 512 * MB}`, "--cpu=20", `--fsize=${64 * MB}`];

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const run = (path) => earlymarkUnder(CAPS, ["run", path, "--max", "10", "--data", scratch()]);

function sparse(...sizes) {
  const folder = folderOf(Object.fromEntries(sizes.map((_, at) => [`${at}.csv`, "Student ID,Quiz\n"])));
  for (const [at, size] of sizes.entries()) truncateSync(join(folder, `${at}.csv`), size);
  return folder;
}

const gradebook = (students, marks, id = (at) => `s${at}`) => [
  ["Student ID", ...times(marks, (at) => `Quiz ${at + 1}`)],
  ...times(students, (at) => [id(at), ...times(marks, () => 5)]),
];

describe.skipIf(spawnSync("prlimit", ["--version"]).status !== 0)("under prlimit's caps, run refuses", () => {
  test.each([
    ["a file over 5 GB", () => sparse(LIMITS.fileBytes + 1), /0\.csv is over the limit of 5 GB/],
    ["files that come to over 8 GB", () => sparse(5 * GB, 3 * GB + 1), /at most 8 GB/],
    [
      "10,001 files",
      () => folderOf(Object.fromEntries(times(LIMITS.files + 1, (at) => [`${at}.csv`, ""]))),
      /at most 10000 files/,
    ],
    [
      "a zip of 10,001 files",
      () => folderOf({ "a.zip": zipOf(times(LIMITS.files + 1, (at) => [`${at}.csv`, ""])) }),
      /at most 10000 files/,
    ],
    [
      "a zip that declares 9 GB",
      () => folderOf({ "a.zip": zipOf(times(3, (at) => [`${at}.csv`, "x", 3 * GB])) }),
      /at most 8 GB/,
    ],
    [
      "a zip that holds more than it declares",
      () => folderOf({ "a.zip": zipOf([["0.csv", Buffer.alloc(80 * MB), 1000]]) }),
      /cannot be unpacked/,
    ],
    [
      "options over 1 MB",
      () => folderOf({ "a.csv": gradebook(3, 2), "earlymark.json": `{}${" ".repeat(LIMITS.optionsBytes)}` }),
      /earlymark\.json.*\[(limit|bad-options)\]/,
    ],
  ])("%s", async (_, make, message) => {
    expect(await run(make())).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  test("each table that is too large, and reads the good one beside them", async () => {
    const tooLarge = {
      "columns.csv": [gradebook(3, LIMITS.columns), /5,?000/],
      "line.csv": [`Student ID,Quiz\n${"x".repeat(40 * MB)}`, /1,?048,?576|1 MB/],
      "quote.csv": [`Student ID,Quiz\n"${"x\n".repeat(10 * MB)}`, /1,?048,?576|1 MB|quot/],
      "assessments.csv": [gradebook(3, LIMITS.assessmentsInOffering + 1), /1,?000/],
      "students.csv": [gradebook(LIMITS.studentsInOffering + 1, 1), /100,?000/],
      "ids.csv": [gradebook(3, 2, (at) => `${at}`.repeat(LIMITS.nameBytes + 1).replace(/^./, "s")), /200/],
    };
    const files = Object.entries(tooLarge).map(([name, [content]]) => [name, content]);
    const { status, stdout, stderr } = await run(folderOf({ ...Object.fromEntries(files), "ok.csv": gradebook(9, 2) }));

    const errors = stderr.split("\n");
    for (const [name, [, limit]] of Object.entries(tooLarge)) {
      expect(
        errors.find((line) => line.startsWith(`Error: ${name}`)),
        stderr,
      ).toMatch(limit as RegExp);
    }
    expect([status, stdout]).toEqual([2, expect.stringContaining("Published 9 scores")]);
  });
});

test("the server refuses requests past the API's limits, and goes on answering", async () => {
  const pipeline = openPipeline();
  const headers = { authorization: `Bearer ${await pipeline.key()}`, "content-type": "application/json" };
  const url = await serve(pipeline.folder);
  const post = async (path, body) =>
    (await fetch(`${url}/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) })).status;

  expect(await post("/uploads", { files: [{ name: "a.csv", size: LIMITS.fileBytes + 1 }] })).toBe(400);
  expect(await post("/uploads", { files: times(1001, (at) => ({ name: `${at}.csv`, size: 1 })) })).toBe(400);
  const students = times(1001, (at) => ({ student_id: `s${at}`, marks: [] }));
  expect(await post("/predictions", { course: "a", term: "b", students })).toBe(400);
  expect((await fetch(`${url}/v1/offerings?limit=1001`, { headers })).status).toBe(400);
  expect(await post("/uploads", { files: [{ name: "a.csv", size: LIMITS.fileBytes }] })).toBe(201);
  expect(await post("/predictions", "x".repeat(4 * MB))).toBe(413);
});
