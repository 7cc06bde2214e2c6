import { InputError, messageOf } from "../domain/errors.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Status, UploadReport, UploadStatus } from "../pipeline/status.ts";
import type { Page } from "./paging.ts";
import type { ApiOffering } from "./routes/offerings.ts";
import type { UploadTargets } from "./routes/uploads.ts";
import type { ApiScore } from "./served.ts";

export type Client = {
  status(): Promise<Status>;
  /** The latest scores of every running offering. */
  scores(): Promise<ApiScore[]>;
  /** Sends an export, and returns the upload's id. */
  upload(
    files: { name: string; content: Blob }[],
    options: ExportOptions,
    onSending: (name: string) => void,
  ): Promise<string>;
  uploadStatus(id: string): Promise<UploadStatus & { report: UploadReport | null }>;
};

/** `url` is the API's address, with or without `/v1`. */
export function createClient(url: string, token: string): Client {
  const base = `${url.replace(/(\/v1)?\/*$/, "")}/v1`;

  async function call<Answer>(path: string, body?: unknown): Promise<Answer> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const init = body === undefined ? { headers } : { headers, method: "POST", body: JSON.stringify(body) };
    return (await send(`${base}${path}`, init)).json() as Promise<Answer>;
  }

  async function list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Page<Item> = await call(`${path}?limit=1000${cursor && `&cursor=${cursor}`}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  }

  return {
    status: () => call("/status"),
    uploadStatus: (id) => call(`/uploads/${encodeURIComponent(id)}`),

    async scores() {
      const scored = (await list<ApiOffering>("/offerings")).filter(({ scores }) => scores !== null);
      const pages: ApiScore[][] = [];
      for (const { course_alias, term_alias } of scored)
        pages.push(await list(`/offerings/${course_alias}/${term_alias}/scores`));
      return pages.flat();
    },

    async upload(files, options, onSending) {
      const announced = files.map(({ name, content }) => ({ name, size: content.size }));
      const { id, targets } = await call<UploadTargets>("/uploads", { files: announced, options });
      for (const [at, { name, url: target, fields }] of targets.entries()) {
        onSending(name);
        const form = new FormData();
        for (const [field, value] of Object.entries(fields)) form.append(field, value);
        form.append("file", files[at]!.content);
        await send(new URL(target, base).href, { method: "POST", body: form });
      }
      return id;
    },
  };
}

/** A refusal is the caller's to put right; anything else is not. */
export async function send(url: string, init: RequestInit): Promise<Response> {
  const { origin } = new URL(url);
  const response = await fetch(url, init).catch((error: Error) => {
    throw new Error(`${origin} cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return response;
  const isProblem = response.headers.get("content-type")?.startsWith("application/problem+json");
  const detail = isProblem
    ? ((await response.json()) as { detail: string }).detail
    : (await response.text()).slice(0, 300);
  const message = `${origin} answered ${response.status}: ${detail}`;
  throw response.status < 500 ? new InputError(message) : new Error(message);
}
