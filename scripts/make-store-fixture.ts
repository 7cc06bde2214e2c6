/**
 * Writes tests/fixtures/stores/<format>.tar.gz: a data folder of synthetic students, the answers that it gives, and
 * its next week's export. Once a format has been released, its fixture must not be written again.
 */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withClient } from "../cli/connect.ts";
import { openLocal } from "../cli/runtime/local.ts";
import { submitExport } from "../cli/runtime/submit.ts";
import { drain } from "../cli/runtime/workers.ts";
import { createKey } from "../shared/api/keys.ts";
import { filesAt } from "../shared/ingest/files.ts";
import type { ExportOptions } from "../shared/ingest/options.ts";
import { STORE_FORMAT } from "../shared/storage/format.ts";
import { writeSyntheticExport } from "../shared/synthetic/export.ts";
import { answersOf } from "../tests/faults/store-answers.ts";

const [FIRST_DAY, SECOND_DAY, NEXT_DAY] = [56, 63, 70];
const today = new Date("2026-12-01");

using scratch = mkdtempDisposableSync(join(tmpdir(), "earlymark-fixture-"));
const flags = { data: join(scratch.path, "store"), institution: "default" };

async function week(name: string, day: number, pastTerms: number): Promise<string> {
  await writeSyntheticExport(join(scratch.path, name), { students: 70, day, pastTerms, today });
  return join(scratch.path, name);
}

function gradebook(): string {
  const rows = Array.from({ length: 8 }, (_, at) => `ART-${at},${35 + 8 * at},${at === 2 ? "" : 40 + 6 * at}`);
  writeFileSync(join(scratch.path, "art.csv"), ["Student ID,Essay,Quiz", ...rows].join("\n"));
  return join(scratch.path, "art.csv");
}

await writeStore();
await week("next-week", NEXT_DAY, 0);
const target = join(import.meta.dirname, "../tests/fixtures/stores");
const archive = join(target, `${STORE_FORMAT}.tar.gz`);
mkdirSync(target, { recursive: true });
execFileSync("tar", ["-czf", archive, "-C", scratch.path, "store", "next-week", "expected.json"]);
console.log(`Wrote ${archive}: ${Math.round(statSync(archive).size / 1024)} KB.`);

async function writeStore(): Promise<void> {
  async function run(path: string, options: ExportOptions = {}): Promise<void> {
    using local = openLocal(flags);
    await submitExport(local.store, await filesAt([path]), { options, synthetic: false });
    await drain(local.platform);
  }

  await run(await week("history", FIRST_DAY, 2));
  const [erased, contacted] = (await withClient(flags, (client) => client.scores())).map((score) => score.student_id);
  await withClient(flags, (client) => client.erase(erased!));
  await run(await week("second-week", SECOND_DAY, 0));
  await run(gradebook(), { max: 100, asOf: "2026-11-30" });

  using local = openLocal(flags);
  const key = await createKey(local.platform.table, { institution: flags.institution, role: "admin" });
  await withClient(flags, async (client) => {
    await client.pin((await client.status()).model_id);
    await client.addFollowUp(contacted!, { kind: "contacted", note: "A synthetic note." });
    await client.startStudy({ study: "migration", courses: ["art"] });
    const expected = { key, erased, nextDay: NEXT_DAY, answers: await answersOf(local, client) };
    writeFileSync(join(scratch.path, "expected.json"), JSON.stringify(expected));
  });
}
