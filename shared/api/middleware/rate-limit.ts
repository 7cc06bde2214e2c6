import type { MiddlewareHandler } from "hono";
import { problemResponse } from "../problem.ts";
import type { ApiEnv } from "../route.ts";

/** Requests a second for each credential. Writes include predictions. */
export type Rates = { reads: number; writes: number };

export const DEFAULT_RATES: Rates = { reads: 5000, writes: 50 };

/** Counts within one process. Deployed, API Gateway's throttle limits the sum over all of them. */
export function rateLimit(rates: Rates): MiddlewareHandler<ApiEnv> {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return async (context, next) => {
    if (performance.now() >= windowEnd) {
      counts.clear();
      windowEnd = performance.now() + 1000;
    }
    const kind = ["GET", "HEAD"].includes(context.req.method) ? "reads" : "writes";
    const counter = `${kind} ${context.get("caller").id}`;
    const count = (counts.get(counter) ?? 0) + 1;
    counts.set(counter, count);
    if (count <= rates[kind]) return next();
    return problemResponse(429, `A credential may make ${rates[kind]} ${kind} a second.`, { "retry-after": "1" });
  };
}
