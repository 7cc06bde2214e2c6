import { useEffect, useState } from "preact/hooks";
import type { Client } from "../shared/api/client.ts";
import { useSigned } from "./context.ts";

export type Loaded<Value> = { value?: Value; error?: Error; reload(): void };

export const POLL_MS = 1000;
const FRESH_MS = 15 * 60_000;

/**
 * Asks the API whenever `inputs` change, and again every second for as long as `isChanging` says so. A tab that was
 * left open asks again when it is next looked at. The last value stays while the next is on its way, so a page does not
 * flicker.
 */
export function useLoaded<Value>(
  load: (client: Client) => Promise<Value>,
  inputs: unknown[],
  isChanging?: (value: Value) => boolean,
): Loaded<Value> {
  const { client } = useSigned();
  const [state, setState] = useState<Omit<Loaded<Value>, "reload">>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);

  useEffect(() => {
    let isWanted = true;
    load(client).then(
      (value) => {
        if (!isWanted) return;
        setState({ value });
        if (isChanging?.(value)) setTimeout(() => isWanted && reload(), POLL_MS);
      },
      (error) => isWanted && setState({ error }),
    );
    const askedAt = Date.now();
    const refresh = (): unknown => Date.now() - askedAt > FRESH_MS && reload();
    addEventListener("focus", refresh);
    return () => {
      isWanted = false;
      removeEventListener("focus", refresh);
    };
  }, [client, round, ...inputs]);

  return { ...state, reload };
}

export type Action = { isBusy: boolean; error?: Error; run(work: (client: Client) => Promise<unknown>): Promise<void> };

/** A write that a button starts. A second press does nothing while the first is on its way. */
export function useAction(): Action {
  const { client } = useSigned();
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  return {
    ...state,
    async run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      await work(client).then(
        () => setState({ isBusy: false }),
        (error) => setState({ isBusy: false, error }),
      );
    },
  };
}
