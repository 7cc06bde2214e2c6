/** Corrects what the readers inferred, for one file or for all. */
import type { JSX } from "preact";
import type { ExportOptions } from "../../shared/api/client.ts";

type Props = {
  files: { name: string }[];
  options: ExportOptions;
  isOpen: boolean;
  resend(options: ExportOptions): void;
};
type Field = [name: string, label: string, hint: string, read?: (text: string) => unknown];

const number = (text: string): number => Number(text.replace(",", "."));
const FIELDS: Field[] = [
  ["course", "Course", "Otherwise the file's name"],
  ["term", "Term", "Such as Fall 2026"],
  ["id", "Id column", "Its heading"],
  ["marks", "Mark columns", "Headings, with commas between", (text) => text.split(",").map((name) => name.trim())],
  ["max", "Marks are out of", "Where the file does not say", number],
  ["final", "Final result column", "Only for a finished course"],
  ["passMark", "Pass mark", "On the final column's scale", number],
];

export function Mapping({ files, options, isOpen, resend }: Props): JSX.Element {
  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
    const given = Object.fromEntries(
      FIELDS.filter(([name]) => typed[name]!.trim()).map(([name, , , read = String]) => [
        name,
        read(typed[name]!.trim()),
      ]),
    );
    const { file, asOf } = typed;
    const mapped = file ? { files: { ...options.files, [file]: { ...options.files?.[file], ...given } } } : given;
    resend({ ...options, ...mapped, ...(asOf && { asOf }) });
  }
  return (
    <details class="card" open={isOpen}>
      <summary>Correct how it was read</summary>
      <form class="stack" onSubmit={submit}>
        <p class="quiet">
          Fill in only what is wrong. The files are read again, with any earlier corrections, and replace this upload.
        </p>
        <div class="fields">
          {files.length > 1 && (
            <label>
              For
              <select name="file">
                <option value="">Every file</option>
                {files.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          {FIELDS.map(([name, label, hint]) => (
            <label key={name}>
              {label}
              <input name={name} />
              <small>{hint}</small>
            </label>
          ))}
          <label>
            Exported on
            <input name="asOf" type="date" />
            <small>Where the file does not say</small>
          </label>
        </div>
        <div>
          <button class="primary" type="submit">
            Read again
          </button>
        </div>
      </form>
    </details>
  );
}
