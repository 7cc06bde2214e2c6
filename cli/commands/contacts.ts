import { type Command, Option } from "commander";
import type { ApiContacts } from "../../shared/api/routes/contacts.ts";
import { riskText, whole } from "../../shared/reports/format.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, wholeNumber, withClientFlags } from "../options.ts";
import { aligned, counted, FORMATS, type Format, print, printJson, printRows, warn } from "../output.ts";

type Flags = ClientFlags & { capacity: number; course?: string; term?: string; format: Format | "text" };

/** A row is a student in their worst course. */
const COLUMNS = "student_id course term risk band risk_change reasons other_courses data_as_of stale drift".split(" ");

export function define(command: Command): void {
  withClientFlags(command)
    .option("--capacity <n>", "how many students can be contacted", wholeNumber(1, 1000), 50)
    .option("--course <name>", "only this course")
    .option("--term <name>", "only this term")
    .addOption(new Option("--format <format>", "how to print").choices(["text", ...FORMATS]).default("text"))
    .action(contacts);
}

async function contacts(flags: Flags): Promise<void> {
  const { capacity, course, term, format } = flags;
  const query = new URLSearchParams({ capacity: `${capacity}`, ...(course && { course }), ...(term && { term }) });
  const list = await withClient(flags, (client) => client.call<ApiContacts>("GET", `/contacts?${query}`));
  if (format === "json") return printJson(list);

  const rows = list.items.map(({ scores: [worst, ...others] }) => ({
    ...worst!,
    other_courses: others.map((score) => `${score.course} ${riskText(score.risk)}`),
  }));
  if (format === "csv") {
    await printRows(COLUMNS, rows, format);
    return warn(summaryOf(list));
  }
  const lines = rows.map((row) => [row.student_id, row.course, riskText(row.risk), row.reasons[0] ?? ""]);
  print(...aligned(lines), ...summaryOf(list));
}

function summaryOf({ items, students, unknown, likely_at_risk, expected_in_all, calibrated }: ApiContacts): string[] {
  if (students + unknown === 0) return ["No offering is running and scored."];
  const { expected, low, high } = likely_at_risk;
  const having = (mark: "stale" | "drift") => items.filter(({ scores }) => scores[0]![mark]).length;
  return [
    items.length > 0 &&
      `Of these ${whole(items.length)}, about ${whole(expected)} (${low} to ${high}) are likely to fail or withdraw, out of about ${whole(expected_in_all)} among all ${counted(students, "student")}.`,
    unknown > 0 && `Left off, since nothing is known of them yet: ${counted(unknown, "student")}.`,
    !calibrated && "The model is not calibrated for this institution. Trust the order more than the counts.",
    having("stale") > 0 && `Stale scores on this list: ${having("stale")}.`,
    having("drift") > 0 && `Scores from offerings unlike the model's training data: ${having("drift")}.`,
  ].filter((line) => line !== false);
}
