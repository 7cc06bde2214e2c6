import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const ENTRY = fileURLToPath(new URL("../../cli/earlymark.ts", import.meta.url));

export const start = (words, options = {}) => spawn(process.execPath, [ENTRY, ...words.map(String)], options);

/** Runs the real command to its end. */
export async function earlymark(words, options) {
  const child = start(words, options);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** Starts `serve` on a free port until the test ends, and gives its address. */
export async function serve(folder) {
  const child = start(["serve", "--data", folder, "--port", 0], { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  const [first] = await once(child.stdout, "data");
  return String(first).match(/http:\S+/)[0];
}
