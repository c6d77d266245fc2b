import { NativeSelect, SegmentedControl } from "@mantine/core";
import type { Experiment, ReferenceChoice } from "@/shared/api/types";
import { groupsOf, type NonEmpty } from "@/shared/collections";
import { capitalised } from "@/shared/units";
import type { UrlChanges } from "@/shared/useUrlState";
import { ALL, wantedRows } from "./address";
import { useReferences } from "./requests";
import { phasesOf } from "./useView";

interface Props {
  experiments: NonEmpty<Experiment>;
  params: URLSearchParams;
  reference: string;
  change: (changes: UrlChanges) => void;
}

/** The controls for phase and baseline. They need no results, so they work even if the server refused the address's. */
export function SharedControls({ experiments, params, reference, change }: Props) {
  const phases = phasesOf(experiments);
  const offered = useReferences(experiments);
  const unlisted = offered.some((one) => one.reference === reference) ? [] : [{ value: reference, label: reference }];
  return (
    <div className="shared-controls">
      {phases.length > 1 && (
        <div className="scrolls">
          <SegmentedControl
            size="xs"
            aria-label="Phase"
            transitionDuration={0}
            value={wantedRows(params, phases).phase ?? ALL}
            onChange={(phase) => change({ phase })}
            data={[
              ...phases.map(({ name }) => ({ value: name, label: capitalised(name) })),
              { value: ALL, label: "All" },
            ]}
          />
        </div>
      )}
      <NativeSelect
        size="xs"
        label="Baseline"
        value={reference}
        onChange={({ currentTarget: { value } }) => change({ reference: value })}
        data={[...unlisted, ...grouped(offered)]}
      />
    </div>
  );
}

const grouped = (choices: ReferenceChoice[]) =>
  groupsOf(choices, ({ axis }) => axis).map(([axis, own]) => ({
    group: axis === null ? "A serial run" : `The same case with this ${axis.replaceAll("_", " ")}`,
    items: own.map(({ reference, title }) => ({ value: reference, label: title })),
  }));
