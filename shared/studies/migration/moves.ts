/** Who is in which cluster, who moved, and who is critical. */
import { decimal, whole } from "../../reports/format.ts";
import { rounded } from "../marksheet.ts";
import type { Fit, Fits } from "./clustering.ts";
import type { Flow, Migration, Step, StudentRow } from "./shapes.ts";
import type { Trajectories } from "./trajectories.ts";

/** In an array of cluster numbers, for a student who is in none. */
const NONE = 0;

export function traceMoves(trajectories: Trajectories, fits: Fits): { migration: Migration; students: StudentRow[] } {
  const { course, term, outOf, assessments, positions, studentIds, programmes, programmeBy, numbered } = trajectories;
  const all = fits.final ? [...fits.steps, fits.final] : fits.steps;
  const numbers = all.map((fit, step) => assign(positions[step] ?? positions.at(-1)!, fit));
  const steps = all.map((fit, step) => stepOf(assessments[step] ?? null, fit, numbers[step]!, numbers[step - 1]));
  const latest = positions.length - 1;
  const [lowest, secondLowest] = (steps[latest]?.clusters ?? []).slice(0, -1).map(({ cluster }) => cluster);

  // Clusters are drawn afresh each time, so a number can change under a student who stood still. This is where each
  // would be now, had they done so.
  const unmoved = latest > 0 ? assign(positions[latest - 1]!, all[latest]!) : undefined;

  const students = studentIds.map((student_id, student): StudentRow => {
    const along = (axis: number) => positions.map((step) => orNull(step[2 * student + axis]!));
    const [means, clusters] = [along(0), positions.map((_, step) => numbers[step]![student] || null)];
    const now = clusters[latest];
    const ownMove = moveOf(unmoved?.[student], now);
    const isFalling = ownMove === "down" && now === secondLowest && means[latest]! < means[latest - 1]!;
    return {
      course,
      term,
      student_id,
      programme: programmes[student]!,
      means,
      sds: along(1),
      clusters,
      final_cluster: numbers[latest + 1]?.[student] || null,
      move: moveOf(clusters[latest - 1], now),
      own_move: ownMove,
      critical: now && now === lowest ? "lowest" : isFalling ? "falling" : null,
    };
  });

  const count = (holds: (student: StudentRow) => unknown) => students.filter(holds).length;
  const counts = {
    students: count(({ clusters }) => clusters[latest]),
    up: count(({ move }) => move === "up"),
    down: count(({ move }) => move === "down"),
    own_up: count(({ own_move }) => own_move === "up"),
    own_down: count(({ own_move }) => own_move === "down"),
    critical: count(({ critical }) => critical),
  };
  return {
    migration: { course, term, out_of: outOf, programme_by: programmeBy, numbered, steps, counts },
    students: students.sort(byUrgency),
  };
}

function moveOf(before: number | null | undefined, now: number | null | undefined): StudentRow["move"] {
  if (!before || !now) return null;
  return now > before ? "up" : now < before ? "down" : "stayed";
}

function orNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

/** Critical students first, and then by mean, lowest first. */
function byUrgency(a: StudentRow, b: StudentRow): number {
  const meanOf = ({ means }: StudentRow) => means.at(-1) ?? Number.MAX_VALUE;
  return Number(!a.critical) - Number(!b.critical) || meanOf(a) - meanOf(b);
}

/** Where few marks give fewer than k clusters, their numbers are spread over 1 to k, so that the top stays the top. */
function numberOf(rank: number, { k, centres }: Fit): number {
  return centres.length === 1 ? k : 1 + Math.round((rank * (k - 1)) / (centres.length - 1));
}

function assign(positions: Float64Array, fit: Fit): Uint8Array {
  const numbers = new Uint8Array(positions.length / 2).fill(NONE);
  const least = new Float64Array(numbers.length).fill(Number.POSITIVE_INFINITY);
  fit.centres.forEach(([mean, sd], rank) => {
    const number = numberOf(rank, fit);
    for (let student = 0; student < numbers.length; student++) {
      const distance = (positions[2 * student]! - mean!) ** 2 + (positions[2 * student + 1]! - sd!) ** 2;
      if (distance < least[student]!) {
        least[student] = distance;
        numbers[student] = number;
      }
    }
  });
  return numbers;
}

function stepOf(assessment: string | null, fit: Fit, numbers: Uint8Array, before: Uint8Array | undefined): Step {
  const clusters = fit.centres.map(([mean, sd], rank) => {
    const cluster = numberOf(rank, fit);
    const students = numbers.reduce((count, number) => count + Number(number === cluster), 0);
    return { cluster, students, mean: rounded(mean!, 4), sd: rounded(sd!, 4) };
  });
  return { assessment, k: fit.k, silhouette: fit.silhouette, clusters, flows: before ? flowsOf(before, numbers) : [] };
}

function flowsOf(before: Uint8Array, after: Uint8Array): Flow[] {
  const flows = new Map<number, Flow>();
  after.forEach((to, student) => {
    const from = before[student]!;
    if (from === NONE && to === NONE) return;
    const key = 256 * from + to;
    if (!flows.has(key)) flows.set(key, { from: from || null, to: to || null, students: 0 });
    flows.get(key)!.students++;
  });
  return [...flows].sort(([a], [b]) => a - b).map(([, flow]) => flow);
}

export function migrationFinding(migrations: Migration[]): string {
  const total = (name: keyof Migration["counts"]) =>
    whole(migrations.reduce((sum, { counts }) => sum + counts[name], 0));
  const [{ course, term, steps, out_of: outOf }] = migrations as [Migration];
  const marked = steps.filter(({ assessment }) => assessment !== null);
  const latest = marked.at(-1);
  if (latest === undefined) return `${course} ${term} has no assessment that most of the class has a mark for yet.`;
  const isOne = migrations.length === 1;
  const where = isOne
    ? `After ${latest.assessment} in ${course} ${term}`
    : `After the latest assessment of each of ${migrations.length} offerings`;
  const lowest = latest.clusters[0];
  return [
    `${where}, ${total("critical")} of ${total("students")} students are critical: in the lowest cluster, or just fallen to the one above it.`,
    isOne && lowest && `The lowest cluster averages ${decimal(lowest.mean, 1)} out of ${outOf}.`,
    marked.length > 1 &&
      `At that assessment their own marks took ${total("own_down")} students down a cluster or more, and ${total("own_up")} up.`,
  ]
    .filter(Boolean)
    .join(" ");
}
