import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { crc32, createGunzip } from "node:zlib";
import { InputError, messageOf } from "../domain/errors.ts";
import { compareText } from "../domain/offering.ts";
import { LIMITS } from "./limits.ts";
import { isLitter } from "./litter.ts";
import { Fault, type Problems } from "./problems.ts";
import type { ExportFile } from "./reading.ts";

export type PlainFile = ExportFile & { bytes: number; receivedAt: string };

class LimitError extends InputError {}

const GIB = 2 ** 30;
/** Tables shrink about tenfold, and a bomb a thousandfold. */
const USUAL_RATIO = 100;

/** Office documents are zips too, but not archives of tables. */
const OFFICE_DOCUMENT = /\.(?:xls[xm]?|docx|pptx|od[stp])$/i;

/** The export's plain files by name, with archives unpacked into `scratch`, and litter left out. */
export async function unpack(
  files: ExportFile[],
  scratch: string,
  problems: Problems,
  onProgress: (message: string) => void,
): Promise<PlainFile[]> {
  const now = new Date().toISOString();
  let receivedAt = now;
  const plain = new Map<string, PlainFile>();
  let written = 0;
  let totalBytes = 0;

  function checkRoomFor(bytes: number, count = 1): void {
    if (bytes > LIMITS.fileBytes) throw new LimitError(`A file may be at most ${LIMITS.fileBytes / GIB} GB, unpacked.`);
    checkExport(totalBytes + bytes, plain.size + count);
  }

  /** Files are numbered, so no name in an archive ever becomes a path. */
  async function save(name: string, source: AsyncIterable<Buffer>): Promise<ExportFile> {
    const path = join(scratch, String(written++));
    await pipeline(source, createWriteStream(path));
    return { name, path };
  }

  /** A gzip file does not state its size. One that swells as no table does is measured before more of it is written. */
  async function* inflated(path: string, packedBytes = Infinity): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of createReadStream(path).compose(createGunzip({ chunkSize: 2 ** 18 }))) {
      const wasUsual = bytes <= USUAL_RATIO * packedBytes;
      bytes += chunk.length;
      checkRoomFor(bytes);
      if (wasUsual && bytes > USUAL_RATIO * packedBytes) await Readable.from(inflated(path)).forEach(() => {});
      yield chunk;
    }
  }

  async function add(file: ExportFile, within: "zip" | "gzip" | null): Promise<void> {
    const { size: bytes } = await stat(file.path);
    checkRoomFor(bytes);
    const packing = await packingOf(file);
    if (packing === null) {
      let { name } = file;
      while (plain.has(name)) name = `${name} (again)`;
      plain.set(name, { name, path: file.path, bytes, receivedAt });
      totalBytes += bytes;
      return;
    }
    if (within === "gzip" || within === packing) throw new LimitError("An archive may not hold another archive.");
    onProgress(`Unpacking ${file.name}`);
    if (packing === "zip") await addZip(file);
    else await add(await save(file.name, inflated(file.path, bytes)), "gzip");
  }

  async function addZip({ name, path }: ExportFile): Promise<void> {
    const { openPromise } = await import("yauzl");
    const zip = await openPromise(path, { autoClose: false });
    try {
      // Folders and a Mac's hidden companion files are entries too.
      checkExport(0, zip.entryCount / 4);
      const entries = (await Array.fromAsync(zip.eachEntry())).filter(
        ({ fileName }) => !fileName.endsWith("/") && !isLitter(fileName),
      );
      // yauzl holds each entry to its stated size, so a bomb is refused before any of it is unpacked.
      const sizes = entries.map(({ uncompressedSize }) => uncompressedSize);
      checkRoomFor(Math.max(0, ...sizes), entries.length);
      checkExport(
        sizes.reduce((sum, size) => sum + size, totalBytes),
        0,
      );
      for (const entry of entries) {
        if (entry.isEncrypted()) throw new InputError("it is protected by a password");
        const file = await save(`${name}/${entry.fileName}`, await zip.openReadStreamPromise(entry));
        if ((await checksumOf(file.path)) !== entry.crc32) throw new InputError("a checksum does not match");
        await add(file, "zip");
      }
    } finally {
      zip.close();
    }
  }

  for (const file of files.filter(({ name }) => !isLitter(name)).sort(byName)) {
    receivedAt = file.receivedAt ?? now;
    try {
      await add(file, null);
    } catch (error) {
      // A full disk or a vanished file is no fault of the data, and may pass.
      if (error instanceof Error && "syscall" in error) throw error;
      const damaged = `This archive cannot be unpacked (${messageOf(error)}). Make or copy it again.`;
      const fault = error instanceof LimitError ? new Fault("limit", error.message) : new Fault("bad-archive", damaged);
      problems.error(fault, { file: file.name });
      if (error instanceof LimitError) return [];
    }
  }
  return [...plain.values()].sort(byName);
}

function checkExport(bytes: number, files: number): void {
  if (files > LIMITS.files) throw new LimitError(`An export may hold at most ${LIMITS.files} files.`);
  if (bytes > LIMITS.unpackedBytes) {
    throw new LimitError(`An export may be at most ${LIMITS.unpackedBytes / GIB} GB, unpacked.`);
  }
}

async function packingOf({ name, path }: ExportFile): Promise<"zip" | "gzip" | null> {
  await using file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0);
  const signature = buffer.toString("hex");
  if (signature.startsWith("1f8b")) return "gzip";
  const isZip = signature === "504b0304" || /\.zip$/i.test(name);
  return isZip && !OFFICE_DOCUMENT.test(name) ? "zip" : null;
}

/** yauzl leaves this check to its caller. */
async function checksumOf(path: string): Promise<number> {
  let checksum = 0;
  for await (const chunk of createReadStream(path)) checksum = crc32(chunk, checksum);
  return checksum;
}

/** Repeated click rows are summed, so a file that was sent twice has to be caught here. */
export async function withoutCopies(files: PlainFile[], problems: Problems): Promise<PlainFile[]> {
  const copies = new Set<PlainFile>();
  for (const alike of Map.groupBy(files, ({ bytes }) => bytes).values()) {
    const originals = new Map<string, string>();
    for (const file of alike.length > 1 && alike[0]!.bytes > 0 ? alike : []) {
      const hash = createHash("sha256");
      for await (const chunk of createReadStream(file.path)) hash.update(chunk);
      const digest = hash.digest("hex");
      const original = originals.get(digest);
      if (original === undefined) originals.set(digest, file.name);
      else {
        copies.add(file);
        problems.warn(new Fault("copy", `This is the same as ${original}, so it counts once.`), { file: file.name });
      }
    }
  }
  return files.filter((file) => !copies.has(file));
}

function byName(a: ExportFile, b: ExportFile): number {
  return compareText(a.name, b.name);
}
