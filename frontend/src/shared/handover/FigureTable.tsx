import { api, body } from "@/shared/api/client";
import { PivotEditor } from "./PivotEditor";
import type { PostedFigure } from "@/shared/charts/posted";

/** The values of a chart, to be pivoted. */
export default function FigureTable({ figure }: { figure: PostedFigure }) {
  return (
    <PivotEditor
      name={figure.title}
      source={figure}
      load={(query) => body(api.POST("/api/v1/figures/table", { params: { query }, body: figure }))}
    />
  );
}
