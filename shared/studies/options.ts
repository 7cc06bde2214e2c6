/** Options that several studies take. The command's flags and the API's schema are both made from a study's options. */
import { z } from "zod";

export const name = z.string().trim().min(1).max(200);
export const names = z.array(name).min(1).max(1000);

export const seed = z.int().min(0).max(0xffff_ffff).default(1).describe("the seed for everything random");

/** Which offerings a study sees. */
export const selection = z.strictObject({
  courses: names.optional().describe("only these courses"),
  terms: names.optional().describe("only these terms"),
});

export type Selection = z.infer<typeof selection>;
