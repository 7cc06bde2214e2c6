/** Counts what AWS would bill, from the calls and invocations of a deployment on loopback. */
import type { Call, Reply, Wire } from "../../tests/deployed/calls.ts";
import type { Run } from "../../tests/deployed/functions.ts";
import { handlersOf, type Json, type Template } from "../../tests/deployed/template.ts";

/** Assumed, not measured. A function is charged for every call in turn, although many overlap. */
const CALL_MS: Record<string, number> = { s3: 30, dynamodb: 8, events: 30 };
const MB_A_CORE = 1769;
/** DynamoDB bills this much storage for each item, beyond its size. */
const ITEM_OVERHEAD_BYTES = 100;

export const UNITS = [
  "invocations",
  "gbSeconds",
  "s3Writes",
  "s3Reads",
  "uploadBytes",
  "objectBytes",
  "tableWrites",
  "tableReads",
  "tableBytes",
  "events",
] as const;

export type FunctionUsage = { invocations: number; seconds: number; peakMb: number; startMb: number };

export type Usage = Record<(typeof UNITS)[number], number> & {
  functions: Map<string, FunctionUsage>;
  /** Write and read units, by partition key. */
  partitions: Map<string, { writes: number; reads: number }>;
};

export type Meter = {
  onCall(call: Call, wire: Wire, reply: Reply): void;
  /** The usage since the last reading. Each function that ran is charged one cold start. */
  read(runs: Run[]): Usage;
};

function emptyUsage(): Usage {
  const zeros = Object.fromEntries(UNITS.map((unit) => [unit, 0])) as Record<(typeof UNITS)[number], number>;
  return { ...zeros, functions: new Map(), partitions: new Map() };
}

function sizeOf(item: Json): number {
  return Object.entries<Json>(item).reduce((sum, [name, { S }]) => sum + Buffer.byteLength(name + S), 0);
}

export function createMeter(template: Template): Meter {
  let usage = emptyUsage();
  let runsRead = 0;
  const waitedMs = new Map<string, number>();
  /** What each row and object holds now, so that replacing one adds only the difference. */
  const stored = new Map<string, number>();

  function growth(key: string, bytes: number): number {
    const before = stored.get(key) ?? 0;
    stored.set(key, bytes);
    return bytes - before;
  }

  function useTable(partition: string, writes: number, reads: number): void {
    const before = usage.partitions.get(partition) ?? { writes: 0, reads: 0 };
    usage.partitions.set(partition, { writes: before.writes + writes, reads: before.reads + reads });
    usage.tableWrites += writes;
    usage.tableReads += reads;
  }

  function countTable({ input, needs }: Call, reply: Reply): void {
    const writes = input.Item ? [{ PutRequest: input }] : Object.values<Json>(input.RequestItems ?? {}).flat();
    for (const { PutRequest, DeleteRequest } of writes) {
      const item = PutRequest?.Item ?? DeleteRequest.Key;
      useTable(item.pk.S, Math.ceil(sizeOf(item) / 1024), 0);
      usage.tableBytes += growth(`${item.pk.S} ${item.sk.S}`, PutRequest ? sizeOf(item) + ITEM_OVERHEAD_BYTES : 0);
    }
    if (writes.length > 0) return;
    const { Item = {}, Items = [Item] } = JSON.parse(reply.body.toString());
    const bytes = Items.reduce((sum: number, item: Json) => sum + sizeOf(item), 0);
    useTable(needs[0]!.context!["dynamodb:LeadingKeys"]![0]!, 0, Math.max(1, Math.ceil(bytes / 4096)));
  }

  function countS3({ operation, input }: Call, wire: Wire): void {
    // S3 bills a listing as a write, and nothing for a delete.
    if (/^(Put|List)/.test(operation)) usage.s3Writes++;
    else if (!operation.startsWith("Delete")) usage.s3Reads++;
    if (operation !== "PutObject") return;
    const kind = input.bucket === template.outputs.UploadsBucket ? "uploadBytes" : "objectBytes";
    usage[kind] += growth(`${input.bucket}/${input.key}`, wire.body.length);
  }

  return {
    onCall(call, wire, reply) {
      waitedMs.set(call.caller, (waitedMs.get(call.caller) ?? 0) + (CALL_MS[call.service] ?? 0));
      if (call.service === "s3") countS3(call, wire);
      if (call.service === "dynamodb") countTable(call, reply);
      if (call.service === "events") usage.events += call.input.Entries.length;
    },

    read(runs) {
      const invoked = runs.slice(runsRead).filter(({ cold }) => !cold);
      for (const [name, own] of Map.groupBy(invoked, (run) => run.name)) {
        const { MemorySize } = handlersOf(template).get(name)!.props;
        const start = runs.find((run) => run.cold && run.name === name)!;
        const cpuMs = [start, ...own].reduce((sum, run) => sum + run.cpuMs, 0);
        const seconds = (cpuMs * Math.max(1, MB_A_CORE / MemorySize) + (waitedMs.get(name) ?? 0)) / 1000;
        usage.functions.set(name, {
          invocations: own.length,
          seconds,
          peakMb: own.at(-1)!.peakMb,
          startMb: start.peakMb,
        });
        usage.invocations += own.length;
        usage.gbSeconds += (seconds * MemorySize) / 1024;
      }
      const reading = usage;
      usage = emptyUsage();
      runsRead = runs.length;
      waitedMs.clear();
      return reading;
    },
  };
}
