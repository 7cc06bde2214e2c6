import { createHmac, timingSafeEqual } from "node:crypto";
import { writeFile } from "node:fs/promises";
import type { DatabaseSync } from "node:sqlite";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../domain/errors.ts";
import type { UploadTarget } from "../ports.ts";
import type { FolderStore } from "./objects.ts";

const LIFETIME_MS = 60 * 60 * 1000;
const FORM_LIMITS = { fields: 16, fieldSize: 4096, files: 1 };

type Grant = { store: string; key: string; size: string; expires: string };
type Form = { fields: Map<string, string>; file: AsyncIterable<Buffer> };

/** The twin of S3's presigned POST. */
export function signedUploads(database: DatabaseSync, stores: Record<string, FolderStore>, origin?: string) {
  const secret = database.prepare("SELECT value FROM secrets WHERE name = 'uploads'").get()!.value as Uint8Array;

  function sign({ store, key, size, expires }: Partial<Grant>): string {
    return createHmac("sha256", secret)
      .update(JSON.stringify([store, key, size, expires]))
      .digest("hex");
  }

  function grantOf(fields: Form["fields"]): Grant | undefined {
    const grant = Object.fromEntries(fields) as Grant;
    const [given, genuine] = [Buffer.from(fields.get("signature") ?? ""), Buffer.from(sign(grant))];
    const signed = given.length === genuine.length && timingSafeEqual(given, genuine);
    return signed && Date.now() <= Number(grant.expires) ? grant : undefined;
  }

  return {
    target(store: string, key: string, size: number): UploadTarget {
      const grant = { store, key, size: String(size), expires: String(Date.now() + LIFETIME_MS) };
      return { url: `${origin ?? ""}/uploads`, fields: { ...grant, signature: sign(grant) } };
    },

    async receive(request: Request): Promise<Response> {
      const reading = new AbortController();
      try {
        const { fields, file } = await readForm(request, reading.signal);
        const grant = grantOf(fields);
        if (!grant) return new Response("The upload's signature is wrong or has expired.", { status: 403 });
        await stores[grant.store]!.putWith(grant.key, (path) => writeFile(path, exactly(Number(grant.size), file)));
        return new Response(null, { status: 204 });
      } catch (error) {
        if (error instanceof InputError) return new Response(error.message, { status: 400 });
        throw error;
      } finally {
        reading.abort();
      }
    },
  };
}

/** Resolves where the file begins, with the fields that came before it. */
async function readForm(request: Request, signal: AbortSignal): Promise<Form> {
  const { Busboy } = await import("@fastify/busboy");
  return new Promise<Form>((resolve, reject) => {
    const headers = { "content-type": request.headers.get("content-type") ?? "" };
    const parser = new Busboy({ headers, limits: FORM_LIMITS, isPartAFile: (name) => name === "file" });
    const fields = new Map<string, string>();
    let file: Readable | undefined;
    parser.on("field", (name, value) => fields.set(name, value));
    parser.on("file", (_name, stream) => {
      // Whoever reads the file meets its error; a refused file has no reader.
      file = stream.on("error", () => {});
      resolve({ fields: new Map(fields), file });
    });
    pipeline(Readable.fromWeb(request.body!), parser, { signal }).then(reject, (error) => {
      file?.destroy(error);
      reject(error);
    });
  }).catch(() => {
    throw new InputError('An upload must be a multipart form whose last field is named "file".');
  });
}

async function* exactly(size: number, file: Form["file"]): AsyncGenerator<Buffer> {
  let received = 0;
  try {
    for await (const chunk of file) {
      received += chunk.length;
      if (received > size) break;
      yield chunk;
    }
  } catch (cause) {
    throw new InputError("The upload broke off before its end. Send it again.", { cause });
  }
  if (received !== size) throw new InputError(`The file must be ${size} bytes long, as announced.`);
}
