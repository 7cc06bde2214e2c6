import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { earlymarkUnder, gradebook, history, scoresIn, untimed } from "./helpers.ts";

const MOUNT = 'mount -t tmpfs -o size=16m none "$0"';
const canMount = spawnSync("unshare", ["-rm", "sh", "-c", `${MOUNT} && command -v nsenter`, scratch()]).status === 0;
const canLimit = spawnSync("prlimit", ["--version"]).status === 0;

/** A small disk that only the commands started through `enter` can see. It goes when the test ends. */
async function smallDisk() {
  const path = scratch();
  const holder = spawn("unshare", ["-rm", "sh", "-c", `${MOUNT} && echo mounted && exec cat`, path]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, "data");
  const enter = ["nsenter", "--target", `${holder.pid}`, "--user", "--mount", "--preserve-credentials"];
  const shell = (script, ...words) => execFileSync(enter[0], [...enter.slice(1), "sh", "-c", script, path, ...words]);
  const leave = (kilobytes) => shell(`cat /dev/zero 2>/dev/null >"$0/filler"; truncate -s -${kilobytes}K "$0/filler"`);
  return { path, enter, shell, leave };
}

const FULL = { status: 1, stderr: expect.stringMatching(/earlymark: The disk is full.*free some space/) };

test("a run that fills the disk says so, loses nothing, and ends as a clean one once there is room", async (context) => {
  context.skip(!canMount, "This user cannot mount a tmpfs.");
  const [disk, art, term, reference] = [await smallDisk(), gradebook("ART"), await history(), openPipeline()];
  const run = (path) => earlymarkUnder(disk.enter, ["run", path, "--data", join(disk.path, "store")]);
  for (const path of [art, term]) await reference.run(path);
  expect((await run(art)).status).toBe(0);

  // No room to open the database, then none to copy the export in, then none to finish.
  for (const kilobytes of [0, 120, 1200]) {
    disk.leave(kilobytes);
    expect(await run(term)).toMatchObject(FULL);
  }
  disk.shell('rm "$0/filler"');
  expect((await run(term)).status).toBe(0);

  const folder = scratch();
  disk.shell('cp -r "$0/store/." "$1"', folder);
  expect(await scoresIn(folder)).toEqual(untimed(await reference.scores()));
  expect(openPipeline({ folder }).platform.queue.deadLetters()).toEqual([]);
});

test("so does one that meets a limit on the size of files", async (context) => {
  context.skip(!canLimit, "There is no prlimit.");
  const [folder, art, reference] = [scratch(), gradebook("ART"), openPipeline()];
  await reference.run(art);

  expect(await earlymarkUnder(["prlimit", "--fsize=300000"], ["run", art, "--data", folder])).toMatchObject(FULL);
  const pipeline = openPipeline({ folder });
  await pipeline.drain();
  expect(untimed(await pipeline.scores())).toEqual(untimed(await reference.scores()));
});
