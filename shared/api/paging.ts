import { z } from "@hono/zod-openapi";
import type { Collection } from "../storage/collection.ts";
import { ApiError } from "./problem.ts";

export type Page<Item> = { items: Item[]; next: string | null };

export const pageQuery = z.object({
  cursor: z.string().min(1).max(1000).optional().describe("The `next` of the page before"),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export function encodeCursor(position: string): string {
  return Buffer.from(position).toString("base64url");
}

export function decodeCursor(cursor: string): string {
  return Buffer.from(cursor, "base64url").toString();
}

export function unknownCursor(): ApiError {
  return new ApiError(400, "The cursor does not belong to this list, or has expired. Start again without it.");
}

/** A page of a list that is held whole. The cursor names the last item seen, so an insertion repeats nothing. */
export function pageAfter<Item>(
  all: Item[],
  idOf: (item: Item) => string,
  { cursor, limit }: z.infer<typeof pageQuery>,
): Page<Item> {
  const last = cursor === undefined ? undefined : decodeCursor(cursor);
  const start = last === undefined ? 0 : all.findIndex((item) => idOf(item) === last) + 1;
  if (last !== undefined && start === 0) throw unknownCursor();
  const items = all.slice(start, start + limit);
  return { items, next: start + limit < all.length ? encodeCursor(idOf(items.at(-1)!)) : null };
}

/** A page of a collection that is too long to hold whole, from its last row backwards. */
export async function pageFrom<Item>(
  rows: Collection<Item>,
  idOf: (item: Item) => string,
  { cursor, limit }: z.infer<typeof pageQuery>,
  prefix?: string,
): Promise<Page<Item>> {
  const found = await rows.list({ prefix, after: cursor && decodeCursor(cursor), limit: limit + 1, descending: true });
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? encodeCursor(idOf(items.at(-1)!)) : null };
}
