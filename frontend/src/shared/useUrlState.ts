import { useCallback } from "react";
import { type NavigateOptions, useSearchParams } from "react-router";

export type UrlChanges = Record<string, string | null>;

/** State that lives in the address, so that a link restores it. A null or empty value removes its name. */
export function useUrlState(): [URLSearchParams, (changes: UrlChanges, options?: NavigateOptions) => void] {
  const [params, setParams] = useSearchParams();
  const change = useCallback(
    (changes: UrlChanges, options: NavigateOptions = { replace: true }) => {
      // From the address itself: the router's copy lags behind when two changes come before a render.
      const next = new URLSearchParams(window.location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, value);
        else next.delete(name);
      }
      setParams(next, options);
    },
    [setParams],
  );
  return [params, change];
}
