import { createWriteStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import Papa from "papaparse";
import { createRandom, randomIndex } from "../../shared/stats/random.ts";

/** The published table has this many rows, on about 1.8 million days of one student. */
const ROWS = 10_655_280;
const ROWS_A_DAY = 6;
const [FIRST_DAY, DAYS] = [-25, 295];

type Student = { code_module: string; code_presentation: string; id_student: string };

/** Invents clicks for the students in `folder`, laid out as published: quoted, by offering and then by day. */
export async function writeClickTable(folder: string, path: string): Promise<{ rows: number; clicks: number }> {
  const text = readFileSync(join(folder, "studentInfo.csv"), "utf8");
  const students = Papa.parse<Student>(text, { header: true, skipEmptyLines: true }).data;
  const activeShare = ROWS / ROWS_A_DAY / students.length / DAYS;
  const random = createRandom(1);
  const total = { rows: 0, clicks: 0 };

  function* chunks(): Generator<string> {
    yield '"code_module","code_presentation","id_student","id_site","date","sum_click"\r\n';
    for (const [offering, own] of Map.groupBy(
      students,
      (each) => `"${each.code_module}","${each.code_presentation}"`,
    )) {
      for (let day = FIRST_DAY; day < FIRST_DAY + DAYS; day++) {
        let chunk = "";
        for (const { id_student } of own.filter(() => random() < activeShare)) {
          for (let left = 1 + randomIndex(random, 2 * ROWS_A_DAY - 1); left > 0; left--) {
            const clicks = 1 + Math.floor(-3.2 * Math.log(1 - random()));
            chunk += `${offering},"${id_student}","${526_000 + randomIndex(random, 6000)}","${day}","${clicks}"\r\n`;
            total.rows++;
            total.clicks += clicks;
          }
        }
        yield chunk;
      }
    }
  }
  await pipeline(chunks, createWriteStream(path));
  return total;
}
