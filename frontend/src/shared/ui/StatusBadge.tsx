import type { Status } from "@/shared/api/types";
import { Badge, type BadgeColour } from "./Badge";

const COLOURS: Record<Status, BadgeColour> = {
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
