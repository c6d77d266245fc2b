import { Empty } from "@/shared/ui/Empty";

export function NoTimings({ ended }: { ended: boolean }) {
  return (
    <Empty title={ended ? "Nothing was measured" : "No timings yet"}>
      {!ended && "Each one appears here as soon as its output has been checked."}
    </Empty>
  );
}
