import type { FollowUp } from "../shared/storage/follow-ups.ts";

const DAY_MS = 86_400_000;

export const FOLLOW_UP_WORDS: Record<FollowUp["kind"], string> = {
  contacted: "Contacted",
  referred: "Referred",
  wrongly_flagged: "Wrongly flagged",
  note: "Note",
};

export function date(time: string): string {
  return new Date(dayOf(time)).toLocaleDateString("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    timeZone: "UTC",
  });
}

export function age(time: string): string {
  const days = Math.max(0, (localDay(new Date()) - dayOf(time)) / DAY_MS);
  return days > 60 ? date(time) : new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-days, "day");
}

/** Midnight in UTC stands for a bare date, which is the same everywhere. Any other time is on the reader's calendar. */
function dayOf(time: string): number {
  const moment = new Date(time);
  return Number(moment) % DAY_MS === 0 ? Number(moment) : localDay(moment);
}

function localDay(moment: Date): number {
  return Date.UTC(moment.getFullYear(), moment.getMonth(), moment.getDate());
}
