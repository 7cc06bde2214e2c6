import type { PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Failure } from "./states.tsx";

/** `describe` loads a chart's definition, so that Plot is fetched only by the pages that draw. */
export function Chart(props: { label: string; describe(): Promise<PlotOptions>; inputs: unknown[] }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [error, setError] = useState<Error>();

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.round(entry!.contentRect.width)));
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (width === 0) return;
    Promise.all([import("./plot.ts"), props.describe()])
      .then(([{ plot }, options]) => {
        const drawn = plot({ ...options, width });
        // The label speaks for the whole picture.
        drawn.setAttribute("aria-hidden", "true");
        holder.current?.replaceChildren(drawn);
      })
      .catch(setError);
  }, [width, ...props.inputs]);

  return error ? <Failure error={error} /> : <div ref={holder} class="chart" role="img" aria-label={props.label} />;
}
