import { Alert, Text } from "@mantine/core";
import { useMachines } from "@/shared/api/installation";
import type { Preview } from "@/shared/api/types";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { counted, formatDuration } from "@/shared/units";

/** What a spec will cost, before it is submitted. */
export function PlanSummary({ preview }: { preview: Preview }) {
  const { case_count, added_baselines, runs_total, estimate_s, machine, also_on } = preview;
  const several = (useMachines().data?.filter(({ online }) => online).length ?? 0) > 1;
  return (
    <>
      <div role="status">
        <Text fz="1.4rem" fw={700}>
          {counted(case_count, "case")}, about {formatDuration(estimate_s)}
        </Text>
        <Text size="sm" c="dimmed">
          {counted(runs_total, "run")} on {several && !preview.pinned && "the first free machine, such as "}
          {machine.name}, which has {counted(machine.usable_cores, "usable core")}.
          {also_on.length > 0 && ` The same on ${also_on.join(", ")}.`}
          {added_baselines > 0 && ` Includes ${counted(added_baselines, "serial baseline")} that the speedups need.`}
        </Text>
      </div>
      {preview.warnings.map((warning) => (
        <Alert key={warning} color="yellow" p="xs">
          {warning}
        </Alert>
      ))}
      <LeftOutList leftOut={preview.left_out} open={preview.left_out.length <= 2} />
    </>
  );
}
