/** Runs each bundle in a process of its own, with the template's environment and no node_modules above it. */
import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import pLimit from "p-limit";
import { bundleOf, handlersOf, type Json, REGION, type Resource, type Template } from "./template.ts";

export type Run = { name: string; cold: boolean; wallMs: number; cpuMs: number; peakMb: number };

export type Functions = {
  /** By the function's `Ref` or ARN. */
  invoke(reference: string, event: unknown): Promise<Json>;
  /** One for each cold start, and one for each invocation. */
  runs: Run[];
  /** All that the functions have printed. */
  log: string[];
  stop(): void;
};

/** Credentials that name their holder, so that each call can be checked against its policy. */
export function credentialsOf(caller: string, endpoint: string): Record<string, string> {
  return {
    AWS_ACCESS_KEY_ID: caller,
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
  };
}

/** `bundled` is a synthesis that has the bundles, which are the same whatever the context. */
export function createFunctions(template: Template, bundled: Template, endpoint: () => string): Functions {
  const children = new Map<string, ChildProcess>();
  const runs: Run[] = [];
  const log: string[] = [];
  const handlers = [...handlersOf(template)].map(([name, resource]) => ({ name, resource, inTurn: pLimit(1) }));

  function answerOf(name: string, cold: boolean): Promise<Json> {
    const child = children.get(name)!;
    return new Promise((resolve, reject) => {
      const crashed = (): void => reject(new Error(`The ${name} function crashed.\n${log.slice(-3).join("")}`));
      child.once("close", crashed).once("message", ({ result, ...measures }: Json) => {
        child.off("close", crashed);
        runs.push({ name, cold, ...measures });
        resolve(result);
      });
    });
  }

  async function start(name: string, { id, props }: Resource): Promise<void> {
    const env = {
      ...props.Environment.Variables,
      ...credentialsOf(name, endpoint()),
      AWS_REGION: REGION,
      AWS_LAMBDA_FUNCTION_NAME: id,
      AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(props.MemorySize),
      _HANDLER: props.Handler,
    };
    const cwd = bundleOf(bundled, handlersOf(bundled).get(name)!);
    const child = fork(join(import.meta.dirname, "runtime.ts"), { cwd, env, execArgv: [], silent: true });
    for (const output of [child.stdout!, child.stderr!]) output.on("data", (text) => log.push(String(text)));
    children.set(name, child);
    await answerOf(name, true);
  }

  return {
    runs,
    log,
    invoke(reference, event) {
      const { name, resource, inTurn } = handlers.find(({ resource }) =>
        [resource.ref, resource.arn].includes(reference),
      )!;
      return inTurn(async () => {
        if (!children.has(name)) await start(name, resource);
        children.get(name)!.send({ event, timeoutSeconds: resource.props.Timeout });
        return answerOf(name, false);
      });
    },
    stop() {
      for (const child of children.values()) child.kill();
    },
  };
}
