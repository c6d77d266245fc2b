import { Badge } from "@mantine/core";
import type { Status } from "@/shared/api/types";

const COLOURS: Record<Status, string> = {
  queued: "gray",
  running: "blue",
  finished: "teal",
  failed: "red",
  cancelled: "yellow",
};

export function StatusBadge({ status }: { status: Status }) {
  return (
    <Badge color={COLOURS[status]} data-status={status}>
      {status}
    </Badge>
  );
}
