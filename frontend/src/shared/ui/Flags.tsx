import type { ReactNode } from "react";
import { useFlags } from "@/shared/api/installation";
import type { Flag } from "@/shared/api/types";
import { Badge } from "./Badge";

export function FlagBadges({ flags, children }: { flags: Flag[]; children?: ReactNode }) {
  return (
    <div className="badges">
      {children}
      {flags.map((flag) => (
        <Badge key={flag} color="yellow">
          {flag}
        </Badge>
      ))}
    </div>
  );
}

/** What each of these flags means, and what to try. */
export function FlagAdvice({ flags }: { flags: Flag[] }) {
  const raised = useFlags().data?.filter(({ name }) => flags.includes(name)) ?? [];
  if (raised.length === 0) return null;
  return (
    <dl className="facts" aria-label="Flags">
      {raised.map(({ name, advice }) => (
        <div key={name}>
          <dt>
            <FlagBadges flags={[name]} />
          </dt>
          <dd>{advice}</dd>
        </div>
      ))}
    </dl>
  );
}
