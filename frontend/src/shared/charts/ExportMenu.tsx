import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { lazy, useState } from "react";
import { Dialog } from "@/shared/ui/Dialog";
import { Problem } from "@/shared/ui/Loaded";
import { tableOf, toCsv } from "./csv";
import { pngFile, save, svgFile } from "./exporting";
import type { Heading } from "./Figure";
import type { FigureData } from "./plot";
import { pdfOf, type PostedFigure, postedFigure } from "./posted";

const FigureSource = lazy(() => import("@/shared/handover/FigureSource"));
const FigureTable = lazy(() => import("@/shared/handover/FigureTable"));

interface Props extends Heading {
  data: FigureData;
  /** The drawing as it stands on the page, with the panels that nobody has scrolled to. */
  svg: () => Promise<SVGElement>;
}

/** The downloads of one figure. */
export function ExportMenu({ title, caption, data, svg }: Props) {
  const posted = () => postedFigure({ title, caption }, data);
  // A dialog keeps the figure that it was opened on, while a running experiment's goes on changing.
  const [opened, setOpened] = useState<{ form: "pgfplots" | "table"; figure: PostedFigure } | null>(null);
  const pdf = useMutation({ mutationFn: pdfOf, onSuccess: (file) => save(file, title, "pdf") });
  const actions = {
    SVG: async () => save(svgFile(await svg()), title, "svg"),
    PNG: async () => save(await pngFile(await svg()), title, "png"),
    CSV: () => save(new Blob([toCsv(tableOf(data))], { type: "text/csv" }), title, "csv"),
    PDF: () => pdf.mutate(posted()),
    pgfplots: () => setOpened({ form: "pgfplots", figure: posted() }),
    Table: () => setOpened({ form: "table", figure: posted() }),
  };

  return (
    <>
      <Button.Group className="figure-downloads">
        {Object.entries(actions).map(([name, action]) => (
          <Button
            key={name}
            size="compact-xs"
            variant="default"
            aria-label={`${name} of ${title}`}
            loading={name === "PDF" && pdf.isPending}
            onClick={() => void action()}
          >
            {name}
          </Button>
        ))}
      </Button.Group>
      {pdf.error && (
        <Dialog title="The PDF could not be made" onClose={pdf.reset}>
          <Problem error={pdf.error} />
        </Dialog>
      )}
      {opened && (
        <Dialog side title={title} onClose={() => setOpened(null)}>
          {opened.form === "table" ? <FigureTable figure={opened.figure} /> : <FigureSource figure={opened.figure} />}
        </Dialog>
      )}
    </>
  );
}
