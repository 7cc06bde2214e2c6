/** Loading, empty and error states, and notices. */
import type { ComponentChildren, JSX } from "preact";
import { RefusedError } from "../../shared/api/client.ts";
import type { Loaded } from "../loading.ts";

export function When<Value>(props: { loaded: Loaded<Value>; children(value: Value): ComponentChildren }): JSX.Element {
  const { value, error, reload } = props.loaded;
  if (error) return <Failure error={error} retry={reload} />;
  if (value === undefined) return <Loading />;
  return <>{props.children(value)}</>;
}

export function Loading(): JSX.Element {
  return (
    <p class="loading" role="status">
      Loading…
    </p>
  );
}

export function Failure({ error, retry }: { error?: Error; retry?(): void }): JSX.Element | null {
  if (!error) return null;
  const isSignedOut = error instanceof RefusedError && error.status === 401;
  const again = isSignedOut ? (): void => location.reload() : retry;
  return (
    <div class="notice error" role="alert">
      <p>
        <strong>That did not work.</strong> {isSignedOut ? "Your sign-in has ended." : error.message}
      </p>
      {again && (
        <button type="button" onClick={again}>
          {isSignedOut ? "Sign in again" : "Try again"}
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <p>
        <strong>{title}</strong>
      </p>
      {children}
    </div>
  );
}

export function Notice({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="notice">
      <p>
        <strong>{title}</strong> {children}
      </p>
    </div>
  );
}
