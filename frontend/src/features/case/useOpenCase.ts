import { useCallback } from "react";
import type { Row } from "@/shared/api/types";
import { useUrlState } from "@/shared/useUrlState";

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
      change({ case: String(row.case), in: row.phase, of: row.experiment_id === ownId ? null : row.experiment_id }),
    [change, ownId],
  );
  return { address, open, close: () => change({ case: null, in: null, of: null }) };
}
