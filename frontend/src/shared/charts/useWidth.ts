import { useCallback, useState } from "react";

/** An element's width. Unlike Mantine's, it is known before the first paint, so that nothing jumps. */
export function useWidth() {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    // A screenshot of the whole page takes the width away for a moment, and the panels must stay drawn.
    const measure = () => setWidth((last) => element.clientWidth || last);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}
