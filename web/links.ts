/** Pages live after the `#`, so that a static host needs no rewrites and no server is told whose page is open. */
import { useEffect, useState } from "preact/hooks";

export type Place = { page: string; query: URLSearchParams };

export function linkTo(page: string, query: Record<string, string> = {}): string {
  const text = new URLSearchParams(query).toString();
  return `#/${page}${text && `?${text}`}`;
}

export function offeringLink({ course, term }: { course: string; term: string }): string {
  return linkTo("offering", { course, term });
}

export function studentLink({
  student_id,
  course,
  term,
}: {
  student_id: string;
  course: string;
  term: string;
}): string {
  return linkTo("student", { id: student_id, course, term });
}

export function usePlace(): Place {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => (location.hash.startsWith("#key=") ? location.reload() : setHash(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [page = "", query] = hash.slice(2).split("?");
  return { page, query: new URLSearchParams(query) };
}
