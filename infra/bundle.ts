/** Bundles a handler with esbuild, on this machine, so that synthesis needs neither Docker nor the network. */
import { copyFileSync, globSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { AssetHashType, DockerImage } from "aws-cdk-lib";
import { Code } from "aws-cdk-lib/aws-lambda";
import { buildSync, type Metafile } from "esbuild";

export const ROOT = join(import.meta.dirname, "..");

const WASM_BACKEND = "@tensorflow/tfjs-backend-wasm";

/** TensorFlow's ES modules are for browsers. These builds read their WASM files from the folder that they are in. */
const TENSORFLOW_FOR_NODE = {
  "@tensorflow/tfjs-core": "@tensorflow/tfjs-core/dist/tf-core.node.js",
  [WASM_BACKEND]: `${WASM_BACKEND}/dist/tf-backend-wasm.node.js`,
};

/** CommonJS packages expect `require`, which an ES module lacks. */
const BANNER = `const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);`;

/** The asset for functions/<name>.ts, whose handler is then `index.handler`. */
export function handlerCode(name: string): Code {
  return Code.fromAsset(join(ROOT, "functions"), {
    assetHashType: AssetHashType.OUTPUT,
    bundling: {
      image: DockerImage.fromRegistry("unused"),
      // CDK reuses a bundle whose options look the same.
      command: [name],
      local: {
        tryBundle(folder) {
          writeBundle({ index: `functions/${name}.ts` }, folder);
          return true;
        },
      },
    },
  });
}

export function writeBundle(entryPoints: Record<string, string>, folder: string, splitting = true): void {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: ROOT,
    entryPoints,
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    write: false,
    metafile: true,
    bundle: true,
    // What is imported lazily stays out of a cold start. Every chunk lies in one folder, beside the workers.
    splitting,
    format: "esm",
    platform: "node",
    target: "node24",
    // The AWS SDK's ES modules can be shaken down to the commands in use.
    mainFields: ["module", "main"],
    alias: TENSORFLOW_FOR_NODE,
    define: { __dirname: "import.meta.dirname" },
    banner: { js: BANNER },
    logLevel: "error",
  });

  // A worker is started by its URL, which esbuild cannot follow.
  const workers = globSync("shared/**/*-thread.ts", { cwd: ROOT })
    .map((path) => [basename(path, ".ts"), path] as const)
    .filter(([worker]) => !(worker in entryPoints) && outputFiles.some(({ text }) => text.includes(`./${worker}\${`)));
  const canSplit = splitting && !importsCommonJsLazily(metafile);
  if (workers.length > 0 || canSplit !== splitting) {
    writeBundle({ ...entryPoints, ...Object.fromEntries(workers) }, folder, canSplit);
    return;
  }

  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
  if (Object.keys(metafile.inputs).some((path) => path.includes(WASM_BACKEND))) copyWasm(folder);
}

function copyWasm(folder: string): void {
  const cwd = join(ROOT, "node_modules", WASM_BACKEND, "dist");
  for (const file of globSync("*.wasm", { cwd })) copyFileSync(join(cwd, file), join(folder, file));
}

/** Split into a chunk, a CommonJS package keeps only its default export, and its named ones come out undefined. */
function importsCommonJsLazily({ inputs }: Metafile): boolean {
  return Object.entries(inputs)
    .filter(([importer]) => !importer.includes("node_modules"))
    .flatMap(([, { imports }]) => imports)
    .some(({ kind, path }) => kind === "dynamic-import" && inputs[path]?.format === "cjs");
}
