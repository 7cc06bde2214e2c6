/** The cap on jobs at once. Its row is the only one that all institutions share. */
import { collection } from "../storage/collection.ts";
import { CURRENT } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";

function changeSlots(store: Store, change: (holders: string[]) => string[]): Promise<string[]> {
  return collection<string[]>(store.table, "#job-slots").update(CURRENT, (holders = []) => change(holders));
}

/** Whether `id` holds one of the slots now. Asking twice takes one. */
export async function takeSlot(store: Store, id: string, slots: number): Promise<boolean> {
  const holder = `${store.institution}/${id}`;
  const holders = await changeSlots(store, (held) =>
    held.includes(holder) || held.length >= slots ? held : [...held, holder],
  );
  return holders.includes(holder);
}

export async function releaseSlot(store: Store, id: string): Promise<void> {
  await changeSlots(store, (held) => held.filter((holder) => holder !== `${store.institution}/${id}`));
}
