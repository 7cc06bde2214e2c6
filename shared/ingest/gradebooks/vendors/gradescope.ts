import { cellAt, type Row } from "../grid.ts";
import { idColumns } from "../ids.ts";
import { sortRows } from "../labelled-rows.ts";
import type { Format, Item } from "../layout.ts";

const MAX_POINTS = /^(.*?)(?: [-–])? max points$/i;

export const gradescope: Format = {
  name: "Gradescope",

  isHeader: ({ headings, keys }) =>
    headings.some((heading) => MAX_POINTS.test(heading)) &&
    keys.some((key) => key === "sid" || key.endsWith("latenesshms")),

  layouts(grid) {
    const ids = idColumns(grid, "sid");
    const { students } = sortRows(grid, ids);

    // Titles can repeat, so each heading's columns are handed out in order.
    const unclaimed = Map.groupBy(grid.headings.keys(), (column) => spelling(grid.headings[column]!));
    const claim = (heading: string) => unclaimed.get(spelling(heading))?.shift();
    const items = grid.headings.flatMap((heading, maxColumn): Item[] => {
      const title = MAX_POINTS.exec(heading)?.[1];
      const column = title === undefined ? undefined : claim(title);
      if (title === undefined || column === undefined) return [];
      const [submittedColumn, lateness] = [claim(`${title} - Submission Time`), claim(`${title} - Lateness (H:M:S)`)];
      const dueDate = dueDateOf(students, submittedColumn, lateness);
      return [
        { title, column, maxColumn, submittedColumn, dueDate, alsoReads: lateness === undefined ? [] : [lateness] },
      ];
    });

    // Students type their own SID, in either case.
    return [{ students, ids, items, cleanId: (text) => text.toUpperCase(), recordsSubmissions: true }];
  },
};

function spelling(heading: string): string {
  return heading.toLowerCase().replace(/ [-–] /g, " ");
}

/** Late work gives its deadline away. An extension only moves one later, so the earliest is the class's. */
function dueDateOf(students: Row[], submitted: number | undefined, lateness: number | undefined): string | null {
  const deadlines = students.flatMap((row) => {
    const [, hours, minutes, seconds] = /^(\d{1,5}):(\d\d):(\d\d)$/.exec(cellAt(row, lateness)) ?? [];
    const late = (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);
    const [, date, time] = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)/.exec(cellAt(row, submitted)) ?? [];
    // The zone is left off, so that the date is the one on the course's own clock.
    const deadline = late > 0 ? Date.parse(`${date}T${time}Z`) - late * 1000 : Number.NaN;
    return deadline > 0 ? [new Date(deadline).toISOString().slice(0, 10)] : [];
  });
  return deadlines.sort()[0] ?? null;
}
