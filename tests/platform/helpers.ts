import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { openEmbedded } from "../../shared/platform/embedded/platform.ts";
import { scratch } from "../helpers/scratch.ts";

export const SUBSCRIPTIONS = [
  { stage: "ingest", on: ["uploaded"], delaySeconds: 0, maxDeliveries: 3 },
  { stage: "plan", on: ["uploaded", "built"], delaySeconds: 0, maxDeliveries: 3 },
  { stage: "settle", on: ["touched"], delaySeconds: 60, maxDeliveries: 3 },
];

export const bytes = (text) => new TextEncoder().encode(text);
export const textOf = async (store, key) => new TextDecoder().decode(await store.get(key));
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** An embedded platform that is closed when the test ends. */
export function embedded(folder = scratch(), options = {}) {
  const platform = openEmbedded(folder, { subscriptions: SUBSCRIPTIONS, origin: "http://127.0.0.1", ...options });
  onTestFinished(platform.close);
  return platform;
}

/** Stops the clock until the test ends, and returns what moves it on. */
export function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  return (milliseconds) => vi.setSystemTime(Date.now() + milliseconds);
}

export function uploadRequest({ url, fields }, content) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append("file", new Blob([content]), "ignored.csv");
  return new Request(url, { method: "POST", body });
}

/** A module that runs `code` with `platform` open on the folder. */
export function script(folder, code, options = {}) {
  const module = import.meta.resolve("../../shared/platform/embedded/platform.ts");
  const settings = JSON.stringify({ subscriptions: SUBSCRIPTIONS, ...options });
  return `const { openEmbedded } = await import(${JSON.stringify(module)});
    const platform = openEmbedded(${JSON.stringify(folder)}, ${settings});
    ${code}`;
}

export function inAnotherProcess(folder, code, options) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", script(folder, code, options)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const status = once(child, "close").then(([code]) => code);
  const kill = () => {
    child.kill("SIGKILL");
    return status;
  };
  onTestFinished(kill);
  return { status, kill, lines: () => output.split("\n").slice(0, -1) };
}

export const awsError = (name, message = name) => Object.assign(new Error(message), { name });
