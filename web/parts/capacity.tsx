/** "We can contact 50 students this week: whom, and how many of them are likely to be at risk?" */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ApiContacts } from "../../shared/api/routes/contacts.ts";
import { counted } from "../../shared/reports/counted.ts";
import { percent, whole } from "../../shared/reports/format.ts";
import { type Loaded, useLoaded } from "../loading.ts";

const REMEMBERED = "capacity";
const MOST = 1000;

export type Capacity = { capacity: number; setCapacity(capacity: number): void; contacts: Loaded<ApiContacts> };

export function useCapacity(offering?: { course: string; term: string }): Capacity {
  const [capacity, setCapacity] = useState(() => Number(localStorage.getItem(REMEMBERED) ?? 20));
  return {
    capacity,
    contacts: useLoaded((client) => client.contacts({ capacity, ...offering }), [capacity]),
    setCapacity(chosen) {
      localStorage.setItem(REMEMBERED, String(chosen));
      setCapacity(chosen);
    },
  };
}

export function CapacityInput({ capacity, setCapacity }: Capacity): JSX.Element {
  return (
    <label>
      We can contact
      <input
        type="number"
        min={1}
        max={MOST}
        required
        defaultValue={capacity}
        onInput={({ currentTarget: input }) => input.checkValidity() && setCapacity(input.valueAsNumber)}
      />
    </label>
  );
}

export function CapacityFinding({ contacts }: { contacts: ApiContacts }): JSX.Element {
  const { items, likely_at_risk: likely, expected_in_all: inAll, calibrated } = contacts;
  const listed = counted(items.length, "student");
  return (
    <p class="finding" aria-live="polite">
      {items.length === 0 ? (
        "Nobody has marks or activity to go on yet."
      ) : calibrated ? (
        <>
          Of the first {listed}, about <strong>{whole(likely.expected)}</strong> ({likely.low} to {likely.high}) are
          likely to fail or withdraw. That is {percent(likely.expected / inAll)} of all who are expected to.
        </>
      ) : (
        `These are the ${listed} who look most in need. How many are at risk cannot be said until a model has learned from your own outcomes.`
      )}
    </p>
  );
}
