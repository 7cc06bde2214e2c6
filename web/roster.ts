/** Reads names from a roster or a gradebook, in the browser. */
import Papa from "papaparse";

const ID_HEADING = /\bid\b|^sid$|sourcedid|orgdefinedid|number|e-?mail|username/;
const FULL_NAME = /^(full |student |display )?name$|^student$/;
const GIVEN_NAME = /^(first|given|fore) ?name$/;
const FAMILY_NAME = /^(last|family|sur) ?name$/;

/**
 * Names by id. Which of a file's id columns the scores use is not known here, so all are taken, and a value that two
 * people share names neither.
 */
export function namesIn(text: string): Map<string, string> {
  const lines = text.split(/\r\n?|\n/);
  const start = lines.findIndex((line) => /name|student/i.test(line) && /[,;\t]/.test(line));
  const [header = [], ...rows] = Papa.parse<string[]>(lines.slice(start).join("\n"), { skipEmptyLines: "greedy" }).data;
  const headings = header.map((cell) => cell.trim().toLowerCase().replaceAll("_", " "));
  const column = (pattern: RegExp): number => headings.findIndex((heading) => pattern.test(heading));
  const ids = [...headings.keys()].filter((at) => ID_HEADING.test(headings[at]!));
  const parts = (column(FULL_NAME) >= 0 ? [FULL_NAME] : [GIVEN_NAME, FAMILY_NAME]).map(column).filter((at) => at >= 0);
  if (ids.length === 0 || parts.length === 0) {
    throw new Error('A roster is a CSV file with an id column and a "Name" column, or "First name" and "Last name".');
  }

  const names = new Map<string, string>();
  for (const row of rows) {
    const name = parts
      .map((at) => row[at]?.trim() ?? "")
      .join(" ")
      .trim();
    for (const id of ids.map((at) => row[at]?.trim().replace(/^#/, ""))) {
      if (id) names.set(id, (names.get(id) ?? name) === name ? name : "");
    }
  }
  return new Map([...names].filter(([, name]) => name !== ""));
}
