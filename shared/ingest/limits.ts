export const LIMITS = {
  /** The most that S3 takes in one request. */
  fileBytes: 5 * 2 ** 30,
  /** Leaves room in the 10 GB of a Lambda function's /tmp. */
  unpackedBytes: 8 * 2 ** 30,
  files: 10_000,
  optionsBytes: 2 ** 20,
  columns: 5_000,
  rowCharacters: 2 ** 20,
  offerings: 20_000,
  studentsInOffering: 100_000,
  assessmentsInOffering: 1_000,
  /** Ids and names become parts of table keys, which DynamoDB holds to 1,024 bytes. */
  nameBytes: 200,
  /** Either side of a term's start. A larger number is a date in disguise. */
  days: 3_660,
} as const;
