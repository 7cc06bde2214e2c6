import type { JSX } from "preact";
import { download } from "../download.ts";
import { useLoaded } from "../loading.ts";
import { When } from "./states.tsx";

/** A model card or a report: the API's own HTML page, in a frame that may run no script. */
export function Document({ title, path }: { title: string; path: string }): JSX.Element {
  const page = useLoaded(async (client) => (await client.request("GET", path)).text(), [path]);
  return (
    <When loaded={page}>
      {(html) => (
        <div class="card">
          <div class="tools">
            <button type="button" onClick={() => download(`${title}.html`, "text/html", html)}>
              Download this page
            </button>
          </div>
          <iframe
            title={title}
            sandbox="allow-same-origin"
            srcdoc={html}
            onLoad={({ currentTarget }) => growToContent(currentTarget)}
          />
        </div>
      )}
    </When>
  );
}

function growToContent(frame: HTMLIFrameElement): void {
  const page = frame.contentDocument!;
  new ResizeObserver(() => {
    frame.style.height = `${page.documentElement.offsetHeight}px`;
  }).observe(page.documentElement);
  // Inside the frame, a link to a section would resolve against the console's address.
  page.addEventListener("click", (event) => {
    const section = (event.target as Element)
      .closest("a")
      ?.getAttribute("href")
      ?.match(/^#(.+)/)?.[1];
    if (section === undefined) return;
    event.preventDefault();
    page.getElementById(section)?.scrollIntoView();
  });
}
