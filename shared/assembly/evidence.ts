import { compareText } from "../domain/offering.ts";
import type { Part } from "../ingest/parts.ts";
import type { Problem } from "../ingest/reading.ts";

/** A part, and the upload that brought it. */
export type Evidence<Of extends Part = Part> = Of & { upload: string; confirmed: boolean };

/** A problem that shows only beside other uploads. It belongs in the reports of `uploads`. */
export type Finding = Problem & { uploads: string[] };

const ONE_DELIVERY_MS = 3_600_000;
const NATURAL = new Intl.Collator("en", { numeric: true });

/** Within one upload, `week 10` follows `week 9`, and `grades (1).csv` follows `grades.csv`. */
export function byReceipt(a: Arrival, b: Arrival): number {
  const stem = ({ file }: Arrival): string => file.replace(/\.\w+$/, "");
  return (
    compareText(a.receivedAt, b.receivedAt) ||
    compareText(a.upload, b.upload) ||
    NATURAL.compare(stem(a), stem(b)) ||
    compareText(a.file, b.file)
  );
}

/** Whether files were sent together, though a folder receives them one by one and in any order. */
export function cameTogether(files: Pick<Arrival, "upload" | "receivedAt">[]): boolean {
  const times = files.map(({ receivedAt }) => receivedAt).sort();
  if (new Set(files.map(({ upload }) => upload)).size > 1) return false;
  return times.length === 0 || Date.parse(times.at(-1)!) - Date.parse(times[0]!) <= ONE_DELIVERY_MS;
}

type Arrival = Pick<Evidence, "receivedAt" | "upload" | "file">;

/** The parts of these kinds, in the order received. */
export function ofKind<Kind extends Part["kind"]>(
  parts: Evidence[],
  ...kinds: Kind[]
): Evidence<Part & { kind: Kind }>[] {
  return parts
    .filter((part): part is Evidence<Part & { kind: Kind }> => kinds.includes(part.kind as Kind))
    .sort(byReceipt);
}

/** The first of `about` gives the file that the finding names. */
export function finding(
  rule: string,
  message: string,
  about: Arrival[],
  severity: Problem["severity"] = "warning",
): Finding {
  const uploads = [...new Set(about.map(({ upload }) => upload))];
  return { severity, rule, file: about[0]!.file, row: null, column: null, count: 1, message, uploads };
}

/** Within one upload, bulk bundles come before deltas. */
export function byBundleOrder(a: Arrival & { delta: boolean }, b: Arrival & { delta: boolean }): number {
  const together = a.upload === b.upload && a.receivedAt === b.receivedAt;
  return (together ? Number(a.delta) - Number(b.delta) : 0) || byReceipt(a, b);
}
