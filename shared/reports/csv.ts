import Papa from "papaparse";

/** A list is joined with "; ". Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv(columns: string[], rows: Record<string, unknown>[]): string {
  const data = rows.map((row) => columns.map((column) => cellOf(row[column])));
  return `${Papa.unparse([columns, ...data], { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" })}\n`;
}

function cellOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(cellOf).join("; ");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : value;
}
