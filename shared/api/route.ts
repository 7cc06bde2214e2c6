/** What every route has in common. */
import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import type { Store } from "../storage/store.ts";
import { allows, type Identity, type Role } from "./access.ts";
import type { Cache } from "./cache.ts";
import { ApiError, PROBLEM_TYPE } from "./problem.ts";

export type ApiEnv = {
  Variables: {
    store: Store;
    caller: Identity;
    cache: Cache;
    /** For the audit log, which finds students in JSON by itself but not in HTML. */
    namedInPage?: string[];
    /** The answer's text, where its route has noted it. */
    json?: string;
  };
};
export type Api = OpenAPIHono<ApiEnv>;

type Json<Schema> = { description: string; content: { "application/json": { schema: Schema } } };

const problem = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() })
  .openapi("Problem");

export const PROBLEMS = {
  default: { description: "An RFC 9457 problem document", content: { [PROBLEM_TYPE]: { schema: problem } } },
};

export function json<Schema extends z.ZodType>(description: string, schema: Schema): Json<Schema> {
  return { description, content: { "application/json": { schema } } };
}

export function needs(role: Role): { description: string; middleware: MiddlewareHandler<ApiEnv> } {
  return {
    description: `Needs the ${role} role or a higher one.`,
    async middleware(context, next) {
      if (!allows(context.get("caller").role, role)) throw new ApiError(403, `This needs the ${role} role.`);
      await next();
    },
  };
}

export const studentParams = z.object({ id: z.string().max(200).describe("The student's id") });
export const offeringParams = z.object({ course: z.string(), term: z.string() });
