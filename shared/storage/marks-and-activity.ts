/**
 * An offering's marks and active days, as flat numeric Parquet. They are its longest tables, so they go column by
 * column and name a student by position: text, nested rows and compression each cost more than the rest.
 */
import { type DecodedArray, parquetRead } from "hyparquet";
import { type BasicType, type ColumnSource, parquetWriteBuffer } from "hyparquet-writer";
import type { Activity, Enrolment, Mark } from "../domain/offering.ts";

const STATUSES: Mark["status"][] = ["scored", "pending", "excused"];

/** NaN stands for null, which spares every column its definition levels. */
const MARKS = {
  enrolment: "INT32",
  assessment: "INT32",
  status: "INT32",
  score: "DOUBLE",
  submitted_day: "FLOAT",
  banked: "BOOLEAN",
} as const;

const ACTIVE_DAYS = { enrolment: "INT32", day: "INT32", clicks: "INT32" } as const;

type Layout = Record<string, BasicType>;
type Data<Table extends Layout> = Record<keyof Table, DecodedArray>;

export function encodeMarks(enrolments: Enrolment[]): Uint8Array {
  const owners: number[] = [];
  const marks: Mark[] = [];
  for (const [at, enrolment] of enrolments.entries()) {
    for (const mark of enrolment.marks) {
      owners.push(at);
      marks.push(mark);
    }
  }
  return encode(MARKS, {
    enrolment: owners,
    assessment: marks.map(({ assessment }) => assessment),
    status: marks.map(({ status }) => STATUSES.indexOf(status)),
    score: marks.map(({ score }) => score ?? Number.NaN),
    submitted_day: marks.map(({ submittedDay }) => submittedDay ?? Number.NaN),
    banked: marks.map(({ banked }) => banked),
  });
}

/** By the enrolment's position. There is a hole for one with no marks. */
export async function decodeMarks(bytes: Uint8Array): Promise<(Mark[] | undefined)[]> {
  const { enrolment, assessment, status, score, submitted_day, banked } = await decode(MARKS, bytes);
  const marks: Mark[][] = [];
  for (let row = 0; row < enrolment.length; row++) {
    marks[enrolment[row]] ??= [];
    marks[enrolment[row]]!.push({
      assessment: assessment[row],
      status: STATUSES[status[row]]!,
      score: orNull(score[row]),
      submittedDay: orNull(submitted_day[row]),
      banked: banked[row],
    });
  }
  return marks;
}

/** A student who is known to have been inactive gets one row with no clicks. */
export function encodeActivity(enrolments: Enrolment[]): Uint8Array {
  const rowsOf = ({ activity }: Enrolment): number => (activity === null ? 0 : activity.days.length || 1);
  const rows = enrolments.reduce((sum, enrolment) => sum + rowsOf(enrolment), 0);
  const data = { enrolment: new Int32Array(rows), day: new Int32Array(rows), clicks: new Int32Array(rows) };
  let row = 0;
  for (const [at, enrolment] of enrolments.entries()) {
    if (enrolment.activity === null) continue;
    data.day.set(enrolment.activity.days, row);
    data.clicks.set(enrolment.activity.clicks, row);
    data.enrolment.fill(at, row, row + rowsOf(enrolment));
    row += rowsOf(enrolment);
  }
  return encode(ACTIVE_DAYS, data);
}

/** By the enrolment's position. There is a hole for one whose activity is unknown. */
export async function decodeActivity(bytes: Uint8Array): Promise<(Activity | undefined)[]> {
  const { enrolment, day, clicks } = await decode(ACTIVE_DAYS, bytes);
  const activities: Activity[] = [];
  for (let row = 0; row < enrolment.length; row++) {
    activities[enrolment[row]] ??= { days: [], clicks: [] };
    if (clicks[row] === 0) continue;
    const activity = activities[enrolment[row]]!;
    activity.days.push(day[row]);
    activity.clicks.push(clicks[row]);
  }
  return activities;
}

function orNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

function encode<Table extends Layout>(layout: Table, data: Data<Table>): Uint8Array {
  const columnData = Object.entries(layout).map(([name, type]): ColumnSource => {
    return {
      name,
      type,
      nullable: false,
      codec: "UNCOMPRESSED",
      data: data[name]!,
      encoding: "PLAIN",
      offsetIndex: false,
    };
  });
  // One row group of one page gives each column back as one chunk.
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 ** 31, pageSize: 0, statistics: false }));
}

async function decode<Table extends Layout>(layout: Table, bytes: Uint8Array): Promise<Data<Table>> {
  const data: Record<string, DecodedArray> = Object.fromEntries(Object.keys(layout).map((name) => [name, []]));
  await parquetRead({
    file: new Uint8Array(bytes).buffer,
    onChunk({ columnName, columnData }) {
      data[columnName] = columnData;
    },
  });
  return data as Data<Table>;
}
