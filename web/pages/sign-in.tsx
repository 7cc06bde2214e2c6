import type { JSX } from "preact";
import { Page } from "../parts/frame.tsx";
import { Brand } from "../parts/shell.tsx";
import { Failure } from "../parts/states.tsx";
import { type Config, keepToken, signIn } from "../session.ts";

export function SignIn({ config, error }: { config?: Config; error?: Error }): JSX.Element {
  const auth = config?.auth;
  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (auth) return void signIn(auth);
    keepToken(String(new FormData(event.currentTarget).get("key")).trim());
    location.reload();
  }
  return (
    <main class="card narrow">
      <Brand />
      <Page title="Sign in" about="See which students may need help, and why.">
        <Failure error={error} retry={config ? undefined : () => location.reload()} />
        {config && (
          <form class="stack" onSubmit={submit}>
            {!auth && (
              <label>
                Key
                <input name="key" type="password" required autocomplete="off" />
                <small>
                  From <code>earlymark key create --role admin</code>
                </small>
              </label>
            )}
            <button class="primary" type="submit">
              Sign in
            </button>
          </form>
        )}
      </Page>
    </main>
  );
}
