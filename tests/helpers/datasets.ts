import { join, resolve } from "node:path";

/** Real public data is never committed. Tests that need it use `describe.skipIf(!hasDatasets)`. */
export const hasDatasets = Boolean(process.env.EARLYMARK_DATASETS);

export const dataset = (name) => resolve(join(process.env.EARLYMARK_DATASETS ?? "", name));
