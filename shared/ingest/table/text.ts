import { isAscii } from "node:buffer";
import { open } from "node:fs/promises";

type Decoder = { write(bytes: Buffer): string; end(): string | undefined };

const CHUNK_BYTES = 64 * 1024;
const ENCODINGS = ["UTF-8", "UTF-8-SIG", "UTF-16", "UTF-16LE", "UTF-16BE", "Windows-1252"];

/**
 * A file's text, in chunks. The detector looks only at the start of what it is given, so it is given the first stretch
 * that is not plain ASCII: an accent on the last row of a large file counts as much as one on the first.
 */
export async function* textOf(path: string): AsyncGenerator<string> {
  await using file = await open(path);
  const buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
  const read = async (at: number, length: number) =>
    buffer.subarray(0, (await file.read(buffer, 0, length, at)).bytesRead);

  let decoder: Decoder | undefined;
  for (let at = 0; ; at += CHUNK_BYTES) {
    const bytes = await read(at, CHUNK_BYTES);
    if (bytes.length === 0) break;
    if (!isAscii(bytes) || bytes.includes(0)) decoder ??= await decoderFor(await read(at, buffer.length));
    yield decoder?.write(bytes) ?? bytes.toString("latin1");
  }
  yield decoder?.end() ?? "";
}

async function decoderFor(sample: Buffer): Promise<Decoder> {
  const [{ detect }, { default: iconv }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const { encoding } = detect(sample, { detectEncodings: ENCODINGS });
  // From version 1, iconv-lite takes "UTF-16" as little-endian whatever the byte-order mark says, so 0.7 is used.
  return iconv.getDecoder((encoding ?? "utf-8").replace(/-sig$/i, ""));
}
