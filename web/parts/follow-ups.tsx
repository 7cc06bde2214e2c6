import type { JSX } from "preact";
import type { FollowUp } from "../../shared/storage/follow-ups.ts";
import { useAction, useLoaded } from "../loading.ts";
import { date, FOLLOW_UP_WORDS } from "../words.ts";
import { Card } from "./frame.tsx";
import { Failure, When } from "./states.tsx";

export function FollowUps({ id }: { id: string }): JSX.Element {
  const logged = useLoaded((client) => client.followUps(id), []);
  const action = useAction();

  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const { kind, note } = Object.fromEntries(new FormData(form)) as { kind: FollowUp["kind"]; note: string };
    action.run(async (client) => {
      await client.addFollowUp(id, { kind, note: note.trim() || undefined });
      form.reset();
      logged.reload();
    });
  }

  return (
    <Card title="Follow-up">
      <form class="stack" onSubmit={submit}>
        <label>
          What happened
          <select name="kind">
            {Object.entries(FOLLOW_UP_WORDS).map(([kind, word]) => (
              <option key={kind} value={kind}>
                {word}
              </option>
            ))}
          </select>
        </label>
        <label>
          Note
          <textarea name="note" rows={2} maxLength={4000} />
        </label>
        <button class="primary" type="submit">
          Add to the log
        </button>
      </form>
      <Failure error={action.error} />
      <h3>Log</h3>
      <div aria-live="polite">
        <When loaded={logged}>
          {(entries) =>
            entries.length === 0 ? (
              <p class="quiet">Nothing yet.</p>
            ) : (
              <ul class="list">
                {entries.map(({ id: entry, kind, note, author, created_at }) => (
                  <li key={entry}>
                    <strong>{FOLLOW_UP_WORDS[kind]}</strong>
                    <p class="note">{note}</p>
                    <small>
                      {date(created_at)}, by {author}
                    </small>
                  </li>
                ))}
              </ul>
            )
          }
        </When>
      </div>
    </Card>
  );
}
