import { memo } from "react";
import { HeatMapFigure } from "@/shared/charts/HeatMapFigure";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { Empty } from "@/shared/ui/Empty";
import { headingOf } from "./heading";
import { toHeatMap } from "./toHeatMap";
import { type Context, toPlot } from "./toPlot";
import type { View } from "./view";

interface Props {
  view: View;
  context: Context;
  height?: number;
}

export const ViewFigure = memo(function ViewFigure({ view, context, height }: Props) {
  if (view.chart === "lines") {
    const plot = toPlot(view, context);
    if (plot.panels.length > 0) return <PlotFigure {...headingOf(view)} plot={plot} height={height} />;
  } else {
    const map = toHeatMap(view, context);
    if (map.panels.length > 0) return <HeatMapFigure {...headingOf(view)} map={map} />;
  }
  return (
    <Empty title={`${view.measure.title}: nothing to draw`}>
      No measured case that passes the filters has this value. A speedup needs its baseline to be measured too.
    </Empty>
  );
});
