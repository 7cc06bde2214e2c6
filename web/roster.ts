/** Reads names from a roster or a gradebook, in the browser. */
import Papa from "papaparse";

const ID_HEADING = /\bid\b|^sid$|^(student|user)id$|sourcedid|orgdefinedid|number|\bno\.?$|e-?mail|username/;
const FULL_NAME = /^(full |student |display )?name$|^student$/;
const GIVEN_NAME = /^(first|given|fore) ?name$/;
const FAMILY_NAME = /^(last|family|sur) ?name$/;
const ENCODINGS = ["UTF-8", "UTF-8-SIG", "UTF-16", "UTF-16LE", "UTF-16BE", "Windows-1252"];
/** A title and a few notes may come before the headings. */
const LINES_SEARCHED = 20;

type Columns = { ids: number[]; parts: number[] };

/**
 * Names by id. Which of a file's id columns the scores use is not known here, so all are taken, and a value that two
 * people share names neither.
 */
export async function namesIn(file: File): Promise<Map<string, string>> {
  const rows = /\.xlsx$/i.test(file.name) ? await sheetOf(file) : await csvOf(file);
  const start = rows.slice(0, LINES_SEARCHED).findIndex(columnsOf);
  if (start < 0) {
    throw new Error(
      'A roster is a CSV or xlsx file with an id column and a "Name" column, or "First name" and "Last name".',
    );
  }

  const { ids, parts } = columnsOf(rows[start]!)!;
  const names = new Map<string, string>();
  for (const row of rows.slice(start + 1)) {
    const name = parts
      .map((at) => row[at]?.trim() ?? "")
      .join(" ")
      .trim();
    for (const id of ids.map((at) => idIn(row[at] ?? ""))) {
      if (id) names.set(id, (names.get(id) ?? name) === name ? name : "");
    }
  }
  const known = new Map([...names].filter(([, name]) => name !== ""));
  if (known.size === 0) throw new Error("No row of this roster has both an id and a name.");
  return known;
}

function columnsOf(header: string[]): Columns | undefined {
  const headings = header.map((cell) => cell.trim().toLowerCase().replaceAll("_", " "));
  const column = (pattern: RegExp): number => headings.findIndex((heading) => pattern.test(heading));
  const ids = [...headings.keys()].filter((at) => ID_HEADING.test(headings[at]!));
  const parts = (column(FULL_NAME) >= 0 ? [FULL_NAME] : [GIVEN_NAME, FAMILY_NAME]).map(column).filter((at) => at >= 0);
  return ids.length > 0 && parts.length > 0 ? { ids, parts } : undefined;
}

/** As ingest does, it sheds what Brightspace and spreadsheets add, and puts an email in lower case. */
function idIn(cell: string): string {
  const id = cell.trim().replace(/^="(.+)"$|^#(.+)$|^'(\d+)$/, "$1$2$3");
  return id.includes("@") ? id.toLowerCase() : id;
}

async function sheetOf(file: File): Promise<string[][]> {
  const [{ readSheet }, { unzipSync, zipSync }] = await Promise.all([
    import("read-excel-file/universal"),
    import("fflate"),
  ]);
  // The reader would inflate a large sheet in a worker made from a blob, which the content security policy forbids.
  const uncompressed = zipSync(unzipSync(await file.bytes()), { level: 0 });
  return (await readSheet(new Blob([uncompressed]))).map((row) => row.map((cell) => String(cell ?? "")));
}

async function csvOf(file: File): Promise<string[][]> {
  const [{ detect }, bytes] = await Promise.all([import("jschardet"), file.bytes()]);
  const accent = Math.max(
    0,
    bytes.findIndex((byte) => byte > 127),
  );
  const { encoding } = detect(bytes.subarray(accent), { detectEncodings: ENCODINGS });
  const lines = new TextDecoder((encoding ?? "utf-8").replace(/-sig$/i, "")).decode(bytes).split(/\r\n?|\n/);
  const start = lines.slice(0, LINES_SEARCHED).findIndex((line) => columnsOf(cellsIn(line)[0] ?? []));
  return start < 0 ? [] : cellsIn(lines.slice(start).join("\n"));
}

function cellsIn(text: string): string[][] {
  return Papa.parse<string[]>(text, { skipEmptyLines: "greedy" }).data;
}
