import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { start } from "../helpers/cli.ts";
import { canvas, canvasName, classOf, folderOf } from "../helpers/gradebooks.ts";
import { openPipeline, syntheticExport } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";

/** The least history that trains a model, and a running term. */
export const history = (options = {}) => syntheticExport({ students: 70, pastTerms: 2, ...options });

export const gradebook = (course, week = 1) =>
  folderOf({ [canvasName(`2026-10-0${week}`, course)]: canvas(classOf(12, 1 + week)) });

export const untimed = (scores) => scores.map(({ scored_at: _, ...score }) => score);

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

/** A plain copy of a data folder that nothing has open. */
export function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export function flipOneBit(path) {
  const bytes = readFileSync(path);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
}

export async function scoresIn(folder) {
  const { scores, platform } = openPipeline({ folder });
  return untimed(await scores().finally(platform.close));
}

/** Starts the command in a process group of its own, as a shell does, and ends the group with the test. */
export function startInGroup(words, options = {}) {
  const child = start(words, { detached: true, stdio: "ignore", ...options });
  const ended = once(child, "exit");
  const signal = (name) => {
    try {
      return process.kill(-child.pid, name);
    } catch {
      return false;
    }
  };
  onTestFinished(() => void signal("SIGKILL"));
  return { child, ended, signal };
}

/** Runs the real command through a program that sets limits on it. */
export async function earlymarkUnder([program, ...settings], words) {
  const entry = fileURLToPath(import.meta.resolve("../../cli/earlymark.ts"));
  const child = spawn(program, [...settings, process.execPath, entry, ...words]);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}
