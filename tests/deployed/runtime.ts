/** Stands for Lambda's Node runtime: loads the handler in the working folder, then answers one event at a time. */
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [file, name] = process.env._HANDLER!.split(".");
const cpuMs = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1000;

async function measured(work: () => Promise<unknown>): Promise<void> {
  const [startedAt, before] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const peakMb = process.resourceUsage().maxRSS / 1024;
  process.send!({ result, wallMs: performance.now() - startedAt, cpuMs: cpuMs(process.cpuUsage(before)), peakMb });
}

let handler: (event: unknown, context: unknown) => Promise<unknown>;
await measured(async () => {
  handler = (await import(pathToFileURL(resolve(`${file}.mjs`)).href))[name!];
});

process.on("disconnect", () => process.exit());
process.on("message", ({ event, timeoutSeconds }: { event: unknown; timeoutSeconds: number }) => {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const context = {
    functionName: process.env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: "$LATEST",
    memoryLimitInMB: process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    awsRequestId: randomUUID(),
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  void measured(() => handler(event, context));
});
