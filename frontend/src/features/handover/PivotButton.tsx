import { Button, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { api, body } from "@/shared/api/client";
import { pathOf } from "@/shared/api/experiments";
import type { Experiment } from "@/shared/api/types";
import { PivotEditor } from "@/shared/handover/PivotEditor";
import type { PageView } from "@/shared/results/pageView";
import { Dialog } from "@/shared/ui/Dialog";

interface Props {
  experiment: Experiment;
  view: PageView;
}

/** One measure of the results, pivoted for a paper or a README. */
export function PivotButton(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="xs" variant="default" disabled={props.view.measures.length === 0} onClick={() => setOpen(true)}>
        Pivot, for LaTeX or Markdown
      </Button>
      {open && (
        <Dialog side title="Pivoted table" onClose={() => setOpen(false)}>
          <PivotedResults {...props} />
        </Dialog>
      )}
    </>
  );
}

function PivotedResults({ experiment: { id, name, rounds_done }, view }: Props) {
  const [y, setMeasure] = useState("time");
  const query = { ...view.query, y };
  return (
    <PivotEditor
      name={name}
      source={[id, rounds_done, query]}
      load={(layout) =>
        body(
          api.GET("/api/v1/experiments/{experiment_id}/table", {
            params: { path: pathOf(id), query: { ...query, ...layout } },
          }),
        )
      }
    >
      <NativeSelect
        size="xs"
        label="Measure"
        data={view.measures.map(({ name, title }) => ({ value: name, label: title }))}
        value={y}
        onChange={({ currentTarget }) => setMeasure(currentTarget.value)}
      />
    </PivotEditor>
  );
}
