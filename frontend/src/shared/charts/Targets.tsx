import { type KeyboardEvent, useState } from "react";
import { DefaultZIndexes, Tooltip, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";

type Pixel = [x: number, y: number];

interface Props {
  /** The `words` are the lines of its tooltip, and its name for a screen reader. */
  targets: { x: number; y: number; words: string[]; open?: () => void }[];
  /** How far from its centre a target takes the pointer, across and down. */
  reach?: Pixel;
}

/**
 * An unseen button over each point, for the pointer and the keyboard. Recharts' own markers will not do: the one on top
 * takes its neighbours' clicks, and all are replaced at each redraw, which loses the focus.
 */
export function Targets({ targets, reach = [12, 12] }: Props) {
  const [pointed, setPointed] = useState<number>();
  const [toX, toY] = [useXAxisScale(), useYAxisScale()];
  const centres = targets.map(({ x, y }): Pixel => [toX?.(x) ?? 0, toY?.(y) ?? 0]);
  const lines = pointed !== undefined && targets[pointed]?.words.join("\n");
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      {toX &&
        targets.map(({ words, open }, index) => (
          <rect
            key={index}
            className="chart-point"
            {...boxAbout(centres[index] as Pixel, centres, reach)}
            fill="none"
            pointerEvents="all"
            aria-label={words.join(", ")}
            {...(open ? asButton(open) : { role: "img" })}
            onMouseEnter={() => setPointed(index)}
            onFocus={() => setPointed(index)}
            onMouseLeave={() => setPointed(undefined)}
            onBlur={() => setPointed(undefined)}
          />
        ))}
      {lines && (
        <Tooltip
          active
          defaultIndex={pointed}
          cursor={false}
          isAnimationActive={false}
          wrapperStyle={{ zIndex: 2 }}
          content={() => <div className="chart-tooltip">{lines}</div>}
        />
      )}
    </ZIndexLayer>
  );
}

/** A rectangle about a point, which ends halfway to each neighbour. */
function boxAbout([x, y]: Pixel, all: Pixel[], [across, down]: Pixel) {
  for (const [u, v] of all) {
    const [dx, dy] = [Math.abs(u - x) / 2, Math.abs(v - y) / 2];
    if (dx >= across || dy >= down || dx + dy === 0) continue;
    if (dx > dy) across = dx;
    else down = dy;
  }
  return { x: x - across, y: y - down, width: 2 * across, height: 2 * down };
}

function asButton(open: () => void) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open();
  }
  return { role: "button", tabIndex: 0, onClick: open, onKeyDown };
}
