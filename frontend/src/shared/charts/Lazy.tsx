import { useIntersection } from "@mantine/hooks";
import { createContext, type ReactNode, use, useState } from "react";

/** True in a figure that must be whole, wherever the page is scrolled to. */
export const DrawAll = createContext(false);

/** Keeps a chart's place, and draws it once it comes onto the screen. */
export function Lazy({ name, height, children }: { name: string; height?: number; children: ReactNode }) {
  const { ref, entry } = useIntersection();
  const [drawn, setDrawn] = useState(false);
  if ((use(DrawAll) || entry?.isIntersecting) && !drawn) setDrawn(true);
  return (
    // Tab stops at an empty place, which scrolls it into view, or the keyboard would pass its points by.
    <div ref={ref} className="chart" style={{ height }} role="group" aria-label={name} tabIndex={drawn ? -1 : 0}>
      {drawn && children}
    </div>
  );
}
