import { createRequire } from "node:module";
import util from "node:util";
import type * as Core from "@tensorflow/tfjs-core";

export type TensorFlow = typeof Core;

export const BACKENDS = ["wasm", "tensorflow", "webgpu"] as const;
export type BackendName = (typeof BACKENDS)[number];

export type WantedBackend = { backend?: BackendName; requireGpu?: boolean };

/** What training really runs on. */
export type Backend = { backend: BackendName; device: string; gpu: boolean };

export class BackendError extends Error {
  override name = "BackendError";
}

type AdapterInfo = { vendor: string; device: string; description: string; isFallbackAdapter?: boolean };

/** Drivers that imitate a GPU on the CPU. Not all of them declare themselves a fallback adapter. */
const SOFTWARE_RASTERISER = /llvmpipe|lavapipe|softpipe|swiftshader|basic.render|\bwarp\b/i;

/** Unlike `import`, it is invisible to a bundler and honours NODE_PATH, so these packages can be installed anywhere. */
const requireOptional = createRequire(import.meta.url);

function loadFirstInstalled(...names: string[]): unknown {
  for (const name of names) {
    try {
      requireOptional.resolve(name);
    } catch {
      continue;
    }
    return requireOptional(name);
  }
  throw new Error(`install ${names.join(" or ")}`);
}

async function activate<Details>(tf: TensorFlow, name: BackendName): Promise<Details> {
  if (!(await tf.setBackend(name))) throw new Error("it did not start");
  return tf.backend() as Details;
}

const starters: Record<BackendName, (tf: TensorFlow) => Promise<Omit<Backend, "backend">>> = {
  async wasm(tf) {
    await import("@tensorflow/tfjs-backend-wasm");
    await activate(tf, "wasm");
    return { device: "CPU", gpu: false };
  },

  async tensorflow(tf) {
    // tfjs-node still calls two functions that Node 23 removed.
    Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
    loadFirstInstalled("@tensorflow/tfjs-node-gpu", "@tensorflow/tfjs-node");
    const { isUsingGpuDevice } = await activate<{ isUsingGpuDevice: boolean }>(tf, "tensorflow");
    return { device: isUsingGpuDevice ? "CUDA GPU" : "CPU", gpu: isUsingGpuDevice };
  },

  async webgpu(tf) {
    const dawn = loadFirstInstalled("webgpu") as {
      globals: object;
      create(flags: string[]): { requestAdapter(): Promise<unknown> };
    };
    Object.assign(globalThis, dawn.globals);
    const navigator = globalThis.navigator as { gpu?: ReturnType<typeof dawn.create> };
    navigator.gpu ??= dawn.create([]);
    if (!(await navigator.gpu.requestAdapter())) throw new Error("it found no adapter");
    loadFirstInstalled("@tensorflow/tfjs-backend-webgpu");
    // Otherwise small operations are sent to a CPU backend, which is not loaded.
    tf.env().set("WEBGPU_CPU_FORWARD", false);
    const { device } = await activate<{ device: { adapterInfo: AdapterInfo } }>(tf, "webgpu");
    return describeAdapter(device.adapterInfo);
  },
};

export function describeAdapter(info: AdapterInfo): Omit<Backend, "backend"> {
  const device = [info.vendor, info.device, info.description].filter(Boolean).join(" ");
  return { device, gpu: !info.isFallbackAdapter && !SOFTWARE_RASTERISER.test(device) };
}

let selected: TensorFlow | undefined;

/** Chooses what later fits in this process run on. Unless one is named, that is WASM, or the first with a GPU. */
export async function selectBackend({ backend, requireGpu }: WantedBackend = {}): Promise<Backend> {
  const candidates: BackendName[] = backend ? [backend] : requireGpu ? ["tensorflow", "webgpu"] : ["wasm"];
  const tf = await import("@tensorflow/tfjs-core");
  const obstacles = [];
  selected = undefined;
  for (const name of candidates) {
    try {
      const found = await starters[name](tf);
      if (requireGpu && !found.gpu) throw new Error(`it would run on ${found.device}, which is not a GPU`);
      selected = tf;
      return { backend: name, ...found };
    } catch (error) {
      obstacles.push(`${name}: ${(error as Error).message}`);
    }
  }
  const problem = requireGpu ? "A GPU was required and none was found" : "The training backend cannot be used";
  throw new BackendError(`${problem} (${obstacles.join("; ")}).`);
}

/** TensorFlow.js, on the backend last selected or else on WASM. */
export async function tensorFlow(): Promise<TensorFlow> {
  if (!selected) await selectBackend();
  return selected!;
}
