import type { FollowUp } from "../shared/storage/follow-ups.ts";

const DAY_MS = 86_400_000;

export const FOLLOW_UP_WORDS: Record<FollowUp["kind"], string> = {
  contacted: "Contacted",
  referred: "Referred",
  wrongly_flagged: "Wrongly flagged",
  note: "Note",
};

export function date(time: string): string {
  return new Date(time).toLocaleDateString("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    timeZone: "UTC",
  });
}

export function age(time: string): string {
  const days = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / DAY_MS));
  return days > 60 ? date(time) : new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-days, "day");
}
