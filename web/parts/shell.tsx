import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { allows, type Role } from "../../shared/api/access.ts";
import { counted } from "../../shared/reports/counted.ts";
import { useSigned } from "../context.ts";
import { linkTo } from "../links.ts";
import type { Names } from "../names.ts";
import { Failure } from "./states.tsx";

type Props = { page: string; setNames(names: Names): void; signOut(): void; children: ComponentChildren };

const MENU: [page: string, title: string, role: Role][] = [
  ["", "Overview", "reader"],
  ["upload", "Upload", "uploader"],
  ["models", "Models", "reader"],
  ["reports", "Reports", "reader"],
  ["api", "API", "reader"],
];

const SOURCE_NOTES = {
  live: null,
  synthetic: "Synthetic data: these students and courses are made up.",
  replay: "A replay: a finished term, shown as it stood on an earlier day.",
};

export function Brand(): JSX.Element {
  return (
    <a class="brand" href={linkTo("")}>
      <img src="icon.svg" alt="" width={26} height={26} />
      Earlymark
    </a>
  );
}

export function Shell({ page, setNames, signOut, children }: Props): JSX.Element {
  const { me, names } = useSigned();
  const [error, setError] = useState<Error>();

  async function readRoster(input: HTMLInputElement): Promise<void> {
    try {
      const { namesIn } = await import("../roster.ts");
      setNames(await namesIn(input.files![0]!));
      setError(undefined);
    } catch (cause) {
      setError(cause as Error);
    }
    input.value = "";
  }

  return (
    <>
      <header>
        <div class="bar">
          <Brand />
          <nav aria-label="Main">
            {MENU.filter(([, , role]) => allows(me.role, role)).map(([target, title]) => (
              <a key={target} href={linkTo(target)} aria-current={target === page ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
          <div class="tools">
            {names.size > 0 ? (
              <button type="button" onClick={() => setNames(new Map())}>
                Hide {counted(new Set(names.values()).size, "name")}
              </button>
            ) : (
              <label class="button" title="Load a roster as CSV or xlsx. Names stay in this tab and are never sent.">
                Show names
                <input
                  class="unseen"
                  type="file"
                  accept=".csv,.tsv,.txt,.xlsx"
                  onChange={({ currentTarget }) => readRoster(currentTarget)}
                />
              </label>
            )}
            <button type="button" onClick={signOut} title={`${me.institution}, ${me.role}`}>
              Sign out
            </button>
          </div>
        </div>
        {SOURCE_NOTES[me.source] && <p class="source">{SOURCE_NOTES[me.source]}</p>}
      </header>
      <main>
        <Failure error={error} />
        {children}
      </main>
    </>
  );
}
