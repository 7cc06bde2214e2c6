import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Erasure } from "../../shared/api/client.ts";
import { useAction } from "../loading.ts";
import { Failure } from "./states.tsx";

export function Erase({ id, onErased }: { id: string; onErased(erasure: Erasure): void }): JSX.Element {
  const [typed, setTyped] = useState("");
  const action = useAction();
  function submit(event: Event): void {
    event.preventDefault();
    action.run((client) => client.erase(id).then(onErased));
  }
  return (
    <details class="card">
      <summary>Erase this student</summary>
      <form class="stack" onSubmit={submit}>
        <p class="quiet">
          This removes their marks, scores and follow-up for good, and keeps them out of later uploads.
        </p>
        <label>
          Type their id to confirm
          <input autocomplete="off" onInput={({ currentTarget }) => setTyped(currentTarget.value)} />
        </label>
        <button type="submit" disabled={typed !== id}>
          {action.isBusy ? "Erasing…" : "Erase for good"}
        </button>
      </form>
      <Failure error={action.error} />
    </details>
  );
}
