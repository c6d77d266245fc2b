import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { api, body } from "@/shared/api/client";
import { measuredKey } from "@/shared/api/experiments";
import { PlotFigure } from "@/shared/charts/PlotFigure";
import { experimentLink } from "@/shared/results/links";
import { Loaded } from "@/shared/ui/Loaded";
import { historyPlot } from "./toPlots";

interface Props {
  experimentId: string;
  number: number;
  phase: string;
  label: string;
}

export function CaseHistory({ experimentId, number, phase, label }: Props) {
  const navigate = useNavigate();
  const params = { path: { experiment_id: experimentId, number }, query: { phase } };
  const history = useQuery({
    queryKey: [...measuredKey(experimentId), "history", number, phase],
    queryFn: () => body(api.GET("/api/v1/experiments/{experiment_id}/cases/{number}/history", { params })),
  });
  return (
    <Loaded query={history}>
      {(segments) =>
        segments.flatMap((segment) => segment.points).length < 2 ? (
          <Text size="sm" c="dimmed">
            No other experiment has this case. Run it again and its history appears here.
          </Text>
        ) : (
          <PlotFigure
            title={`History: ${phase}`}
            caption={`${label}. Medians with 95% intervals, one for each experiment. The line breaks where the machine, the build, a program’s manifest or input, the plug-in or the method of interleaving changed.`}
            height={200}
            plot={historyPlot(
              segments,
              (point) => void navigate(experimentLink(point.experiment_id, point.case, phase)),
            )}
          />
        )
      }
    </Loaded>
  );
}
