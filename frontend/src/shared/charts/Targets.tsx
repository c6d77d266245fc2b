import { useState } from "react";
import { DefaultZIndexes, Tooltip, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";

interface Target {
  x: number;
  y: number;
  /** The lines of its tooltip, which are also its name for a screen reader. */
  words: string[];
  open?: () => void;
}

type Pixel = [x: number, y: number];

const REACH = 14;
const DIRECTIONS = Array.from({ length: 16 }, (_, n): Pixel => [
  Math.cos((n * Math.PI) / 8),
  Math.sin((n * Math.PI) / 8),
]);

/**
 * An unseen button over each point, for the pointer and the keyboard. Recharts' own markers will not do: the one on top
 * takes its neighbours' clicks, and all are replaced at each redraw, which loses the focus.
 */
export function Targets({ targets }: { targets: Target[] }) {
  const [pointed, setPointed] = useState<number>();
  const [toX, toY] = [useXAxisScale(), useYAxisScale()];
  if (!toX || !toY) return null;
  const centreOf = ({ x, y }: Target): Pixel => [toX(x) ?? 0, toY(y) ?? 0];
  const centres = targets.map(centreOf);
  const words = pointed !== undefined && targets[pointed]?.words;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      {targets.map((target, index) => (
        <polygon
          key={index}
          points={outline(centreOf(target), centres).join(" ")}
          fill="none"
          pointerEvents="all"
          {...pointProps(target.words.join(", "), target.open)}
          onMouseEnter={() => setPointed(index)}
          onFocus={() => setPointed(index)}
          onMouseLeave={() => setPointed(undefined)}
          onBlur={() => setPointed(undefined)}
        />
      ))}
      {words && (
        <Tooltip
          active
          defaultIndex={pointed}
          cursor={false}
          isAnimationActive={false}
          wrapperStyle={{ zIndex: 2 }}
          content={() => <div className="chart-tooltip">{words.join("\n")}</div>}
        />
      )}
    </ZIndexLayer>
  );
}

/** A disc about a point, without what is nearer to another point. */
function outline([x, y]: Pixel, all: Pixel[]): Pixel[] {
  const near = all.filter(([u, v]) => Math.abs(u - x) < 2 * REACH && Math.abs(v - y) < 2 * REACH);
  return DIRECTIONS.map(([dx, dy]) => {
    const borders = near.map(([u, v]) => ((u - x) ** 2 + (v - y) ** 2) / (2 * ((u - x) * dx + (v - y) * dy)));
    const radius = Math.min(REACH, ...borders.filter((distance) => distance > 0));
    return [x + radius * dx, y + radius * dy];
  });
}

/** An SVG shape acts as a button only if it is told to. */
export function pointProps(description: string, open: (() => void) | undefined) {
  function onKeyDown(event: React.KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open?.();
  }
  const button = open && { role: "button", tabIndex: 0, onClick: open, onKeyDown };
  return { className: "chart-point", role: "img", "aria-label": description, ...button };
}
