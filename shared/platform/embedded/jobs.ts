import { spawn } from "node:child_process";
import { once } from "node:events";
import { extname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";
import type { JobRunner, JobStatus } from "../ports.ts";
import type { Presence } from "./presence.ts";
import { type Owner, ownerVariable } from "./queue.ts";

export function processJobRunner(
  folder: string,
  command: readonly string[],
  database: DatabaseSync,
  presence: Presence,
  owner: Owner,
): JobRunner {
  const select = database.prepare("SELECT state, cause, holder FROM jobs WHERE name = ?");
  const markVanished = database.prepare(`
    UPDATE jobs SET state = 'failed', cause = 'The job''s process vanished before it finished.'
    WHERE name = ? AND state = 'running'`);
  const find = (name: string) => select.get(name) as (JobStatus & { holder: string }) | undefined;

  return {
    async submit({ name, parameters }) {
      if (find(name)) return;
      const entry = fileURLToPath(new URL(`./job-thread${extname(import.meta.url)}`, import.meta.url));
      const supervisor = spawn(process.execPath, [entry, folder, name, ...command], {
        env: { ...process.env, ...ownerVariable(owner()), EARLYMARK_JOB: JSON.stringify(parameters) },
        stdio: ["ignore", "ignore", "ignore", "ipc"],
      });
      let complaint = "";
      supervisor.on("message", (message) => {
        complaint = String(message);
      });
      await once(supervisor, "disconnect");
      supervisor.unref();
      if (!find(name)) throw new Error(`The job ${name} could not be started. ${complaint}`.trim());
    },

    async describe(name) {
      const before = find(name);
      if (before?.state === "running" && !presence.isAlive(before.holder)) markVanished.run(name);
      const job = find(name);
      return job && { state: job.state, cause: job.cause };
    },
  };
}
