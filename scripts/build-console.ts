import { resolve } from "node:path";
import { build } from "esbuild";

/** Bundles the console into static files, for `serve` and for CloudFront alike. */
export async function buildConsole(outdir: string): Promise<void> {
  await build({
    absWorkingDir: resolve(import.meta.dirname, "../web"),
    entryPoints: ["main.tsx", "main.css", "index.html", "icon.svg"],
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: resolve(outdir),
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    logLevel: "warning",
  });
}
