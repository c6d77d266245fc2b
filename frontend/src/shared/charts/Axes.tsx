import { withoutTrailingZeros } from "@/shared/units";
import { FAINT_INK, GRID, INK, RULE } from "./colours";
import type { Frame } from "./frame";
import type { Plot } from "./plot";

export function Axes({ plot, frame, yTicks }: { plot: Plot; frame: Frame; yTicks: number[] }) {
  const { area, toY, xTicks, slanted } = frame;
  const across = (y: number) => `M${area.left},${y}H${area.right}`;
  return (
    <g fill={FAINT_INK} fontSize={13} textAnchor="middle">
      <path d={yTicks.map((tick) => across(toY(tick))).join("")} stroke={GRID} />
      {plot.y.parity !== undefined && <path d={across(toY(plot.y.parity))} stroke={RULE} />}
      <path d={across(area.bottom) + xTicks.map(({ at }) => `M${at},${area.bottom}v5`).join("")} stroke={FAINT_INK} />
      {yTicks.map((tick) => (
        <text key={tick} x={area.left - 8} y={toY(tick) + 4} textAnchor="end">
          {tick === 0 ? "0" : withoutTrailingZeros(plot.y.format(tick))}
        </text>
      ))}
      {xTicks.map(({ at, middle, label }) => (
        <text
          key={at}
          transform={`translate(${middle} ${area.bottom + 19}) rotate(${slanted ? -35 : 0})`}
          textAnchor={slanted ? "end" : undefined}
        >
          {label}
        </text>
      ))}
      <g fill={INK} fontSize={14}>
        <text x={(area.left + area.right) / 2} y={frame.height - 6}>
          {plot.x.title}
        </text>
        <text transform={`translate(13 ${(area.top + area.bottom) / 2}) rotate(-90)`}>{plot.y.title}</text>
      </g>
    </g>
  );
}
