import { type ReactNode, useRef } from "react";
import "./charts.css";
import { toSvg } from "./exporting";
import { ExportMenu } from "./ExportMenu";
import type { FigureData } from "./plot";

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

  return (
    <figure className="figure" aria-label={title}>
      <ExportMenu title={title} caption={caption} data={data} svg={async () => toSvg(content.current as HTMLElement)} />
      <div ref={content} className="figure-content">
        <div className="figure-title" data-words>
          {title}
        </div>
        {children}
        <div className="figure-caption" data-words="faint">
          {caption}
        </div>
      </div>
    </figure>
  );
}
