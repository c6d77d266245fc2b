import type { Flag } from "@/shared/api/types";

type Flagged = { flags: Flag[] };

/** A result's flags without those that all have, which are named once for all. */
export const ownFlags = (one: Flagged, all: Flagged[]) =>
  one.flags.filter((flag) => !all.every(({ flags }) => flags.includes(flag)));
