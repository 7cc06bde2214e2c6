/** The four ports. Each has an embedded adapter and an AWS one, and both pass tests/platform's conformance suites. */

/** A conditional write found something other than it expected, and wrote nothing. */
export class ConflictError extends Error {
  override name = "ConflictError";
}

export type ObjectInfo = {
  key: string;
  size: number;
  /** Opaque; changes whenever the content does. */
  etag: string;
  /** When the store received it, as ISO 8601. */
  receivedAt: string;
};

/** Where to send one file: a multipart POST of `fields`, then the bytes in a last field named `file`. */
export type UploadTarget = { url: string; fields: Record<string, string> };

/** Readers see an object whole or not at all. */
export type ObjectStore = {
  get(key: string): Promise<Uint8Array | undefined>;
  head(key: string): Promise<ObjectInfo | undefined>;
  /** `expected` is the etag to replace, or null for "must not exist". Throws ConflictError when it does not hold. */
  put(key: string, bytes: Uint8Array, expected?: string | null): Promise<void>;
  /** Streams a local file in. */
  putFile(key: string, path: string): Promise<void>;
  /** A path to read the object from, without holding it in memory. Any copy is made under `scratch`. */
  localPath(key: string, scratch: string): Promise<string>;
  /** Every object whose key starts with `prefix`, in key order. */
  list(prefix: string): Promise<ObjectInfo[]>;
  /** Succeeds when there is no such object. */
  delete(key: string): Promise<void>;
  /**
   * Removes every object whose key starts with `prefix`, beyond recovery: old versions and delete markers too.
   * With `keepCurrent`, removes only what readers can no longer see.
   */
  purge(prefix: string, options?: { keepCurrent?: boolean }): Promise<void>;
  /** Lets whoever holds it write exactly `size` bytes to this key, for an hour. */
  uploadTarget(key: string, size: number): Promise<UploadTarget>;
};

export type RowKey = { partition: string; sort: string };
/** `version` is opaque, and differs after every write. */
export type Row<Value> = RowKey & { value: Value; version: string };
export type RowRange = { prefix?: string; after?: string; limit?: number; descending?: boolean };

/** JSON values of up to 400 KB, DynamoDB's limit. Reads are strongly consistent. */
export type Table = {
  get<Value>(key: RowKey): Promise<Row<Value> | undefined>;
  /** `expected` is the version to replace, or null for "must not exist". Throws ConflictError when it does not hold. */
  put(key: RowKey, value: unknown, expected?: string | null): Promise<void>;
  /** Unconditional and not atomic. Of rows with one key, the last wins. */
  putMany(rows: (RowKey & { value: unknown })[]): Promise<void>;
  /** In the UTF-8 byte order of the sort key. Follows pages until it has `limit` rows or all of them. */
  query<Value>(partition: string, range?: RowRange): Promise<Row<Value>[]>;
  deleteMany(keys: RowKey[]): Promise<void>;
};

/** Events hold no student id. */
export type BusEvent = { type: string; detail: Record<string, unknown> };

/** What a bus needs to know of a row in the routing table. */
export type Subscription = {
  stage: string;
  on: readonly string[];
  /** How long each message waits before its first delivery. */
  delaySeconds: number;
  /** A message goes to the dead-letter queue after this many deliveries. */
  maxDeliveries: number;
};

/** Delivers each event at least once, in any order, to the queue of every stage that subscribes to its type. */
export type EventBus = {
  publish(events: readonly BusEvent[]): Promise<void>;
};

export type JobRequest = {
  /** Up to 63 letters, digits and hyphens, SageMaker's rule. Submitting a name again starts nothing new. */
  name: string;
  /** Short strings handed to the training entry point. */
  parameters: Record<string, string>;
  /** Batch runs this many copies as an array job. The other runners start one, which does every part. */
  parts?: number;
  /** Runs without a GPU, and so needs no GPU quota. */
  cpu?: true;
};

export type JobStatus = {
  state: "queued" | "running" | "succeeded" | "failed";
  /** Why it failed, or what a queued job waits for, when the runner knows. */
  cause: string | null;
};

export type JobRunner = {
  submit(job: JobRequest): Promise<void>;
  /** Undefined for a name that was never submitted. */
  describe(name: string): Promise<JobStatus | undefined>;
};

export type Platform = {
  /** Raw exports, under `<institution>/`. Nothing in the pipeline writes here, or it would trigger itself. */
  uploads: ObjectStore;
  /** Immutable revisions, bags, models and score sets. */
  data: ObjectStore;
  /** What analysts query: a projection of the pointers in the table. */
  results: ObjectStore;
  table: Table;
  bus: EventBus;
  /** Null where the network is not trained. */
  jobs: JobRunner | null;
};
