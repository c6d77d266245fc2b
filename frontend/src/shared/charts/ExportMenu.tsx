import { Button } from "@mantine/core";
import { tableOf, toCsv } from "./csv";
import { pngFile, save, svgFile } from "./exporting";
import type { Heading } from "./Figure";
import type { FigureData } from "./plot";

interface Props extends Heading {
  data: FigureData;
  /** The drawing as it stands on the page, with the panels that nobody has scrolled to. */
  svg: () => Promise<SVGElement>;
}

/** The downloads of one figure. */
export function ExportMenu({ title, data, svg }: Props) {
  async function download(format: string) {
    if (format === "csv") return save(new Blob([toCsv(tableOf(data))], { type: "text/csv" }), title, format);
    const drawing = await svg();
    save(format === "svg" ? svgFile(drawing) : await pngFile(drawing), title, format);
  }

  return (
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
  );
}
