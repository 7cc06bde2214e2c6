import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { scratch } from "../helpers/scratch.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** As a user's shell has it: the system's own Node, and nothing from this checkout or from the npm that runs the tests. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
};
const shell = async (cwd, program, ...words) => (await promisify(execFile)(program, words, { cwd, env })).stdout;

/** It packs the last commit rather than the working tree, and takes a minute, so it runs where CI asks for it. */
describe.skipIf(!process.env.EARLYMARK_TEST_PACKAGE)("installed from a git URL, which npm builds and packs", () => {
  it("runs the demo and exports the client, without CDK or test tools", { timeout: 400_000 }, async () => {
    const project = scratch();
    writeFileSync(join(project, "package.json"), "{}");
    await shell(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `git+${pathToFileURL(ROOT)}`);

    expect(await shell(project, "npx", "earlymark", "demo", "--no-serve", "--students", "100")).toMatch(
      /Published \d+ scores/,
    );
    expect(await shell(project, "npx", "earlymark", "query", "select count(distinct course) as n from scores")).toBe(
      "n\n4\n",
    );
    expect(
      await shell(
        project,
        "node",
        "--input-type=module",
        "-e",
        'import { createClient } from "earlymark"; console.log(typeof createClient)',
      ),
    ).toBe("function\n");
    for (const name of ["aws-cdk-lib", "@aws-sdk", "vitest", "typescript", "playwright-core"]) {
      expect(existsSync(join(project, "node_modules", name)), name).toBe(false);
    }
  });
});
