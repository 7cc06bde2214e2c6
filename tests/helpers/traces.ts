import { gunzipSync } from "node:zlib";
import { parquetReadObjects } from "hyparquet";

/** A stored file as text, with Parquet and gzip decoded. */
export async function decoded(name, bytes) {
  if (!name.endsWith(".parquet"))
    return Buffer.from(name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString("latin1");
  const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer });
  return JSON.stringify(rows, (_, value) => (typeof value === "bigint" ? String(value) : value));
}
