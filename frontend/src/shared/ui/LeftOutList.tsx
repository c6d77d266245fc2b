import type { LeftOut } from "@/shared/api/types";
import { capitalised, counted } from "@/shared/units";

export function LeftOutList({ leftOut, open }: { leftOut: LeftOut[]; open?: boolean }) {
  const total = leftOut.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return null;
  return (
    <details open={open}>
      <summary>{counted(total, "combination")} left out</summary>
      <ul className="plain-list">
        {leftOut.map(({ reason, count, example }) => (
          <li key={reason}>
            {capitalised(reason)}
            <div className="aside">{count === 1 ? example : `${count}, such as ${example}`}</div>
          </li>
        ))}
      </ul>
    </details>
  );
}
