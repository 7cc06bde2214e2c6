import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../shared/domain/errors.ts";
import { explained } from "../shared/platform/embedded/faults.ts";
import { endProgress } from "./progress.ts";

type Definition = { define(command: Command): void };

/** Only the command that was asked for is loaded, which keeps start-up short. */
const COMMANDS: [name: string, summary: string, load: () => Promise<Definition>][] = [
  ["demo", "Score a synthetic institution and serve the console", () => import("./commands/demo.ts")],
  ["run", "Upload an export and run the pipeline until scores are published", () => import("./commands/run.ts")],
  ["inspect", "Read and validate an export, storing nothing", () => import("./commands/inspect.ts")],
  ["confirm", "Apply an upload's held files", () => import("./commands/confirm.ts")],
  ["retract", "Undo an upload", () => import("./commands/retract.ts")],
  ["scores", "Print each running offering's latest scores", () => import("./commands/scores.ts")],
  ["contacts", "List the students to contact first, for a given capacity", () => import("./commands/contacts.ts")],
  ["query", "Run SQL over the results", () => import("./commands/query.ts")],
  ["status", "Show uploads, jobs and failures, with their causes", () => import("./commands/status.ts")],
  ["models", "List models, print their cards, pin one or roll back", () => import("./commands/models.ts")],
  ["backtest", "Train on earlier terms and measure on a later one", () => import("./commands/backtest.ts")],
  ["study", "Run one of the five studies and write its report", () => import("./commands/study.ts")],
  ["export-arff", "Write each finished course as ARFF files for Weka", () => import("./commands/export-arff.ts")],
  ["serve", "Serve the API and console on 127.0.0.1, and watch uploads/", () => import("./commands/serve.ts")],
  ["key", "Manage API keys", () => import("./commands/key.ts")],
  ["erase", "Remove a student everywhere", () => import("./commands/erase.ts")],
  ["audit", "List who read or changed students' data", () => import("./commands/audit.ts")],
  ["upload", "Send an export to a deployment and follow its progress", () => import("./commands/upload.ts")],
  ["backup", "Copy the data folder, even while it is in use", () => import("./commands/backup.ts")],
  ["repair", "Check every stored file, and make the damaged ones again", () => import("./commands/repair.ts")],
  ["redrive", "Try the messages that were given up on again", () => import("./commands/redrive.ts")],
];

export async function main(words: string[]): Promise<void> {
  // A reader such as `head` may stop early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
  const program = new Command("earlymark")
    .description("Early warning for education: term exports in, risk scores with reasons out.")
    .exitOverride();
  try {
    for (const [name, summary, load] of COMMANDS) {
      const command = program.command(name).description(summary);
      if (name === words[words[0] === "help" ? 1 : 0]) (await load()).define(command);
    }
    await program.parseAsync(words, { from: "user" });
  } catch (error) {
    endProgress();
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      console.error(`earlymark: ${messageOf(explained(error))}`);
      process.exitCode = error instanceof InputError ? 2 : 1;
    }
  }
}
