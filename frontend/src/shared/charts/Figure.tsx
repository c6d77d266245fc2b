import { useWindowEvent } from "@mantine/hooks";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import "./charts.css";
import { toSvg } from "./exporting";
import { ExportMenu } from "./ExportMenu";
import { DrawAll } from "./Lazy";
import type { FigureData } from "./plot";

const STILL_FRAMES = 3;

export interface Heading {
  title: string;
  /** What a reader needs who sees only this figure: the baseline, the statistic, the machine. */
  caption: string;
}

interface Props extends Heading {
  data: FigureData;
  /** Every `svg` in here is exported, and the text of every element marked `data-words`. */
  children: ReactNode;
}

/** The frame of every chart: its heading, and its downloads. */
export function Figure({ title, caption, data, children }: Props) {
  const content = useRef<HTMLDivElement>(null);
  const [drawAll, setDrawAll] = useState(false);
  useWindowEvent("beforeprint", () => flushSync(() => setDrawAll(true)));

  async function svg() {
    const figure = content.current as HTMLElement;
    setDrawAll(true);
    await settled(figure);
    return toSvg(figure);
  }

  return (
    <figure className="figure" aria-label={title}>
      <ExportMenu title={title} caption={caption} data={data} svg={svg} />
      <div ref={content} className="figure-content">
        <div className="figure-title" data-words>
          {title}
        </div>
        <DrawAll value={drawAll}>{children}</DrawAll>
        <div className="figure-caption" data-words="faint">
          {caption}
        </div>
      </div>
    </figure>
  );
}

/** Waits until the figure stops changing. Recharts draws over several frames, and does not say when it has finished. */
async function settled(figure: HTMLElement) {
  for (let [still, before] = [0, ""]; still < STILL_FRAMES;) {
    await new Promise(requestAnimationFrame);
    const now = figure.innerHTML;
    still = now === before && !figure.querySelector(".chart:empty") ? still + 1 : 0;
    before = now;
  }
}
