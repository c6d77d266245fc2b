import { Alert, Text } from "@mantine/core";
import { useMachines } from "@/shared/api/installation";
import type { Preview } from "@/shared/api/types";
import { LeftOutList } from "@/shared/ui/LeftOutList";
import { capitalised, counted, formatEstimate, formatLimit } from "@/shared/units";

/** What a spec will cost, before it is submitted. */
export function PlanSummary({ preview }: { preview: Preview }) {
  const { case_count, added_baselines, runs_total, estimate_s, machine, also_on, time_limit_s, refusal } = preview;
  const several = (useMachines().data?.filter(({ online }) => online).length ?? 0) > 1;
  return (
    <>
      <div role="status">
        <Text fz="1.4rem" fw={700}>
          {counted(case_count, "case")},{" "}
          {preview.is_guess ? "of unknown length" : formatEstimate(estimate_s, preview.may_stop_early)}
        </Text>
        <Text size="sm" c="dimmed">
          {counted(runs_total, "run")} on {several && !preview.pinned && "the first free machine, such as "}
          {machine.name}, which has {counted(machine.usable_cores, "usable core")}.
          {preview.is_guess && " A program’s time is known once it has run there with the same values."}
          {also_on.length > 0 && ` The same on ${also_on.join(", ")}.`}
          {added_baselines > 0 && ` Includes ${counted(added_baselines, "serial baseline")} that the speedups need.`}
          {time_limit_s !== null && ` Your time limit is ${formatLimit(time_limit_s)} for each experiment.`}
        </Text>
      </div>
      {refusal && (
        <Alert color="red" p="xs">
          {capitalised(refusal)}.
        </Alert>
      )}
      {preview.warnings.map((warning) => (
        <Alert key={warning} color="yellow" p="xs">
          {warning}
        </Alert>
      ))}
      <LeftOutList leftOut={preview.left_out} open={preview.left_out.length <= 2} />
    </>
  );
}
