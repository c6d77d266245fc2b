import type { ColumnRole } from "@/shared/api/types";

/** What a column of an imported table can be. */
export const ROLE_TITLES: Record<ColumnRole, string> = {
  time: "Time",
  threads: "Threads",
  processes: "Processes",
  round: "Repeat",
  setting: "Setting",
  measurement: "Measurement",
  ignored: "Ignored",
  unit: "Unit of the time",
  error: "Failure",
};
