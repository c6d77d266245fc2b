import { formatInterval, NONE } from "@/shared/units";

interface Props {
  value: number | null | undefined;
  low?: number | null;
  high?: number | null;
  format: (value: number) => string;
}

/** A number with its 95% interval under it. */
export function Estimate({ value, low, high, format }: Props) {
  if (value == null) return NONE;
  return (
    <>
      <div className="estimate">{format(value)}</div>
      <div className="aside">{low !== high && formatInterval(low, high, format)}</div>
    </>
  );
}
