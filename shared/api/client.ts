/** A typed client for the API. It runs in Node and in a browser. */
import { InputError, messageOf } from "../domain/errors.ts";
import type { ExportOptions } from "../ingest/options.ts";
import type { Status, UploadReport, UploadStatus } from "../pipeline/status.ts";
import type { Page } from "./paging.ts";
import type { ApiOffering } from "./routes/offerings.ts";
import type { UploadTargets } from "./routes/uploads.ts";
import type { ApiScore } from "./served.ts";

export type ClientOptions = {
  /** The API's address, with or without `/v1`. */
  url: string;
  token: string;
  fetch?: typeof fetch;
};

export type Client = {
  /** Any route, by its path under `/v1`. */
  request(method: string, path: string, body?: unknown): Promise<Response>;
  call<Answer>(method: string, path: string, body?: unknown): Promise<Answer>;
  /** Every page of a list. */
  list<Item>(path: string): Promise<Item[]>;
  status(): Promise<Status>;
  /** The latest scores of every running offering. */
  scores(): Promise<ApiScore[]>;
  /** Sends an export, and returns the upload's id. */
  upload(
    files: { name: string; content: Blob }[],
    options?: ExportOptions,
    onSending?: (name: string) => void,
  ): Promise<string>;
  uploadStatus(id: string): Promise<UploadStatus & { report: UploadReport | null }>;
};

/** The server refused the request, for a reason that the caller can put right. */
export class RefusedError extends InputError {
  override name = "RefusedError";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function createClient({ url, token, fetch }: ClientOptions): Client {
  const base = `${url.replace(/(\/v1)?\/*$/, "")}/v1`;

  const request: Client["request"] = (method, path, body) => {
    const headers = {
      authorization: `Bearer ${token}`,
      ...(body !== undefined && { "content-type": "application/json" }),
    };
    return send(`${base}${path}`, { method, headers, body: JSON.stringify(body) }, fetch);
  };

  async function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    return (await request(method, path, body)).json() as Promise<Answer>;
  }

  async function list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    const first = `${path}${path.includes("?") ? "&" : "?"}limit=1000`;
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Page<Item> = await call("GET", `${first}${cursor && `&cursor=${cursor}`}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  }

  return {
    request,
    call,
    list,
    status: () => call("GET", "/status"),
    uploadStatus: (id) => call("GET", `/uploads/${encodeURIComponent(id)}`),

    async scores() {
      const scored = (await list<ApiOffering>("/offerings")).filter(({ scores }) => scores !== null);
      const pages: ApiScore[][] = [];
      for (const { course_alias, term_alias } of scored)
        pages.push(await list(`/offerings/${course_alias}/${term_alias}/scores`));
      return pages.flat();
    },

    async upload(files, options, onSending) {
      const announced = files.map(({ name, content }) => ({ name, size: content.size }));
      const { id, targets } = await call<UploadTargets>("POST", "/uploads", { files: announced, options });
      for (const [at, { name, url: target, fields }] of targets.entries()) {
        onSending?.(name);
        const form = new FormData();
        for (const [field, value] of Object.entries(fields)) form.append(field, value);
        form.append("file", files[at]!.content);
        await send(target, { method: "POST", body: form }, fetch);
      }
      return id;
    },
  };
}

export async function send(url: string, init: RequestInit, transport = fetch): Promise<Response> {
  const { origin } = new URL(url);
  const response = await transport(url, init).catch((error: Error) => {
    if (!(error instanceof TypeError)) throw error;
    throw new Error(`${origin} cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return response;
  const message = response.headers.get("content-type")?.startsWith("application/problem+json")
    ? ((await response.json()) as { detail: string }).detail
    : `${origin} answered ${response.status}: ${(await response.text()).slice(0, 300)}`;
  throw response.status < 500 ? new RefusedError(response.status, message) : new Error(message);
}
