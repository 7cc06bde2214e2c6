import { stat } from "node:fs/promises";
import { LIMITS } from "./limits.ts";
import type { ExportOptions } from "./options.ts";
import { Fault, type Problems } from "./problems.ts";
import type { ExportFile } from "./reading.ts";
import { textOf } from "./table/text.ts";

export function isOptionsFile({ name }: Pick<ExportFile, "name">): boolean {
  return /(?:^|\/)earlymark\.json$/i.test(name);
}

/** The options in `earlymark.json`, overridden by those given. */
export async function withSavedOptions(
  [file, second]: ExportFile[],
  given: ExportOptions,
  problems: Problems,
): Promise<ExportOptions> {
  const saved = file === undefined ? {} : await savedIn(file);
  if (saved instanceof Fault) problems.error(saved, { file: file!.name });
  if (second !== undefined) {
    problems.error(new Fault("options", `This differs from ${file!.name}. Keep one of them.`), { file: second.name });
  }
  const base = saved instanceof Fault ? {} : saved;
  const options = { ...base, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
  for (const dates of ["termStarts", "termEnds"] as const) {
    if (base[dates] && given[dates]) options[dates] = { ...base[dates], ...given[dates] };
  }
  return options;
}

async function savedIn({ path }: ExportFile): Promise<ExportOptions | Fault> {
  if ((await stat(path)).size > LIMITS.optionsBytes) {
    return new Fault("limit", `earlymark.json may be at most ${LIMITS.optionsBytes} bytes long.`);
  }
  const text = (await Array.fromAsync(textOf(path))).join("");
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's own message quotes the file.
    return new Fault("options", "This is not valid JSON. Look for a missing quotation mark or a comma too many.");
  }
  const { exportOptions } = await import("./options.ts");
  const { data, error } = exportOptions.safeParse(json);
  const causes = error?.issues.slice(0, 5).map(({ path, message }) => [...path.map(String), message].join(": "));
  return data ?? new Fault("options", `${causes!.join("; ")}.`);
}
