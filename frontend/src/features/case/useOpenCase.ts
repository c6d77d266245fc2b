import { useCallback } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Row } from "@/shared/api/types";
import { useUrlState } from "@/shared/useUrlState";

// Marks an entry of the history that only adds a case to the one before it.
const OPENED_HERE = "case";

export interface CaseAddress {
  experimentId: string;
  number: number;
  phase: string | null;
}

/** The case whose details are open, kept in the address. `of` names its experiment where that is not the page's own. */
export function useOpenCase(ownId?: string) {
  const [params, change] = useUrlState();
  const [experimentId, number] = [params.get("of") ?? ownId, Number(params.get("case"))];
  const address: CaseAddress | null = experimentId && number ? { experimentId, number, phase: params.get("in") } : null;
  const open = useCallback(
    (row: Row) =>
      change(
        { case: String(row.case), in: row.phase, of: row.experiment_id === ownId ? null : row.experiment_id },
        { state: OPENED_HERE },
      ),
    [change, ownId],
  );
  const [navigate, { state }] = [useNavigate(), useLocation()];
  // Closing and Back are then the same step. After a link to a case, there is nothing here to go back to.
  const close = () => (state === OPENED_HERE ? void navigate(-1) : change({ case: null, in: null, of: null }));
  return { address, open, close };
}
