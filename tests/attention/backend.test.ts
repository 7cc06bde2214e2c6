import { describe, expect, it } from "vitest";
import { BackendError, describeAdapter, selectBackend, tensorFlow } from "../../shared/learners/attention/backend.ts";

describe("selectBackend", () => {
  it("chooses WASM by default, and says that it is on the CPU", async () => {
    expect(await selectBackend()).toEqual({ backend: "wasm", device: "CPU", gpu: false });
    expect((await tensorFlow()).getBackend()).toBe("wasm");
  });

  it("says what it tried when a GPU is required and a default install has none", async () => {
    const selecting = selectBackend({ requireGpu: true });
    await expect(selecting).rejects.toThrow(BackendError);
    await expect(selecting).rejects.toThrow(/GPU was required.*install @tensorflow\/tfjs-node-gpu.*install webgpu/);
  });

  it("refuses a CPU backend when a GPU is required", async () => {
    await expect(selectBackend({ backend: "wasm", requireGpu: true })).rejects.toThrow("CPU, which is not a GPU");
  });

  it("does not fall back from a backend that was named", async () => {
    await expect(selectBackend({ backend: "webgpu" })).rejects.toThrow("cannot be used (webgpu: install webgpu)");
  });

  it.each([
    [{ vendor: "mesa", device: "llvmpipe-llvm-20-1-8-256-bits-", isFallbackAdapter: false }, false],
    [{ vendor: "google", device: "swiftshader-device-subzero-" }, false],
    [{ vendor: "microsoft", device: "microsoft-basic-render-driver" }, false],
    [{ vendor: "unheard-of", isFallbackAdapter: true }, false],
    [{ vendor: "nvidia", device: "tesla-t4", isFallbackAdapter: false }, true],
  ])("tells a software rasteriser from a GPU: %j", (adapter, gpu) => {
    expect(describeAdapter(adapter).gpu).toBe(gpu);
  });
});
