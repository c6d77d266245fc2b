import type { Experiment, Row } from "@/shared/api/types";
import type { NonEmpty } from "@/shared/collections";
import { useUrlState } from "@/shared/useUrlState";
import { OWN } from "./address";
import "./explore.css";
import { Explorer } from "./Explorer";
import { SharedControls } from "./SharedControls";

/** Several experiments on one chart. The view is in the address. */
export function Overlay({ experiments, open }: { experiments: NonEmpty<Experiment>; open: (row: Row) => void }) {
  const [params, change] = useUrlState();
  return (
    <>
      <SharedControls {...{ experiments, params, change }} reference={params.get("reference") ?? OWN} />
      <Explorer {...{ experiments, params, change, open }} />
    </>
  );
}
