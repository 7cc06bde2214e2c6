/** An institution of ordinary classes, joined together from many small synthetic ones. */
import { appendFile, copyFile, mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeSyntheticExport } from "../../shared/synthetic/export.ts";

export const COURSES_A_STUDENT = 3.3;
export const CLASS_SIZE = 100;

/** The generator spreads its students over four courses, at 1.3 courses each. */
const CLASSES_A_PART = 4;
const STUDENTS_A_PART = Math.round((CLASSES_A_PART * CLASS_SIZE) / 1.3);

const TODAY = new Date();

export async function writeExport(folder: string, students: number, day: number, pastTerms: number): Promise<string> {
  await mkdir(folder);
  const parts = Math.round((students * COURSES_A_STUDENT) / (CLASSES_A_PART * CLASS_SIZE));
  const source = `${folder}-part`;
  for (let part = 1; part <= parts; part++) {
    await writeSyntheticExport(source, { students: STUDENTS_A_PART, seed: part, day, pastTerms, today: TODAY });
    await copyFile(join(source, "earlymark.json"), join(folder, "earlymark.json"));
    for (const file of (await readdir(source)).filter((name) => name.endsWith(".csv"))) {
      const [header = "", ...rows] = (await readFile(join(source, file), "utf8")).trimEnd().split("\n");
      const columns = header.split(",");
      const keptApart = (cell: string, at: number): string =>
        ["code_module", "id_student", "id_assessment"].includes(columns[at]!) ? `${part}0${cell}` : cell;
      const lines = rows.map((row) => row.split(",").map(keptApart).join());
      await appendFile(join(folder, file), `${[...(part === 1 ? [header] : []), ...lines].join("\n")}\n`);
    }
    await rm(source, { recursive: true });
  }
  return folder;
}
