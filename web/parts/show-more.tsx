import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { whole } from "../../shared/reports/format.ts";

const STEP = 100;

/** The start of a long list, and a button for more. Drawing only these is what keeps 10,000 students quick. */
export function useShowMore<Item>(items: Item[], first: number): [Item[], JSX.Element | null] {
  const [count, setCount] = useState(first);
  const more = (
    <div class="tools">
      <button type="button" onClick={() => setCount(count + STEP)}>
        Show more
      </button>
      <span class="quiet">
        {whole(count)} of {whole(items.length)}
      </span>
    </div>
  );
  return [items.slice(0, count), count < items.length ? more : null];
}
