export function download(name: string, type: string, content: string): void {
  const url = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  URL.revokeObjectURL(url);
}

/** The byte-order mark is what makes Excel read it as UTF-8. */
export async function downloadCsv(name: string, rows: Record<string, unknown>[]): Promise<void> {
  const { toCsv } = await import("../shared/reports/csv.ts");
  download(`${name}.csv`, "text/csv", `\ufeff${toCsv(Object.keys(rows[0] ?? {}), rows)}`);
}
