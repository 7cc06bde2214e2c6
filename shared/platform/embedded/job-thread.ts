/**
 * Supervises one job, in a process of its own so that the outcome is recorded even when the submitter has gone.
 * It registers the job itself, so no crash can leave a name taken with nothing started.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "../../domain/errors.ts";
import { openDatabase } from "./database.ts";
import { openPresence } from "./presence.ts";

const STDERR_TAIL_CHARACTERS = 4096;

async function failureOf(program: string, programArguments: string[], scratch: string): Promise<string | null> {
  const job = spawn(program, programArguments, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, TMPDIR: scratch },
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => job.kill(signal));
  let tail = "";
  job.stderr.setEncoding("utf8").on("data", (chunk) => {
    tail = (tail + chunk).slice(-STDERR_TAIL_CHARACTERS);
  });
  const [status, signal] = await once(job, "close");
  if (signal) return `The job's process vanished: it was stopped by ${signal}.`;
  if (status === 0) return null;
  return (
    tail
      .trim()
      .split(/[\r\n]+/)
      .at(-1) || `The job exited with status ${status}.`
  );
}

async function supervise(folder: string, name: string, program: string, ...programArguments: string[]) {
  using database = openDatabase(folder);
  const presence = openPresence(folder, database);
  const register = database.prepare("INSERT OR IGNORE INTO jobs (name, state, holder) VALUES (?, 'running', ?)");
  const finish = database.prepare("UPDATE jobs SET state = ?, cause = ? WHERE name = ?");
  const isNew = register.run(name, presence.holder()).changes > 0;
  // The submitter waits for this.
  if (process.connected) process.disconnect!();
  if (isNew) {
    const cause = await failureOf(program, programArguments, presence.scratch()).catch(messageOf);
    finish.run(cause === null ? "succeeded" : "failed", cause, name);
  }
  presence.close();
}

await supervise(...(process.argv.slice(2) as Parameters<typeof supervise>)).catch((error) =>
  process.send!(messageOf(error)),
);
