import { Button } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import "./charts.css";
import { type Cell, toCsv } from "./csv";
import { pngFile, save, svgFile, toSvg } from "./exporting";

export interface Heading {
  title: string;
  /** What a reader needs who sees only this figure: the baseline, the statistic, the machine. */
  caption: string;
}

interface Props extends Heading {
  table: () => Cell[][];
  /** Every `svg` in here is exported, and the text of every element marked `data-words`. */
  children: ReactNode;
}

/** The frame of every chart: its heading, and its downloads. */
export function Figure({ title, caption, table, children }: Props) {
  const content = useRef<HTMLDivElement>(null);

  async function download(format: string) {
    if (!content.current) return;
    if (format === "csv") return save(new Blob([toCsv(table())], { type: "text/csv" }), title, format);
    const svg = toSvg(content.current);
    save(format === "svg" ? svgFile(svg) : await pngFile(svg), title, format);
  }

  return (
    <figure className="figure" aria-label={title}>
      <Button.Group className="figure-downloads">
        {["SVG", "PNG", "CSV"].map((format) => (
          <Button
            key={format}
            size="compact-xs"
            variant="default"
            aria-label={`${format} of ${title}`}
            onClick={() => void download(format.toLowerCase())}
          >
            {format}
          </Button>
        ))}
      </Button.Group>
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
