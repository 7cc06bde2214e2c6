import { setTimeout } from "node:timers/promises";
import type { Client } from "../shared/api/client.ts";
import { progress } from "./progress.ts";

const LONGEST_WAIT_MS = 3000;

/** Shows an upload's progress until the pipeline has done with it. */
export async function followUpload(client: Client, id: string): ReturnType<Client["uploadStatus"]> {
  for (let wait = 100; ; wait = Math.min(wait * 1.3, LONGEST_WAIT_MS)) {
    const status = await client.uploadStatus(id);
    if (status.state !== "receiving" && status.state !== "processing") return status;
    progress(status.message);
    await setTimeout(wait);
  }
}
