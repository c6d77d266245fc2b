import type { CaseDetail, HistorySegment } from "@/shared/api/types";
import { lookAt, type Plot } from "@/shared/charts/plot";
import { counted, formatDate, formatTime } from "@/shared/units";

const TIME_AXIS = { title: "Time", unit: "ns", format: formatTime };

export function samplesPlot(samples: CaseDetail["samples"]): Plot {
  const points = samples.map((sample) => ({ x: sample.round, y: sample.wall_ns }));
  return {
    x: { title: "Round" },
    y: TIME_AXIS,
    panels: [{ title: "", series: [{ name: "Wall time", look: lookAt(0), points }] }],
  };
}

/** A line for each stretch on one machine with one build, plug-in and method, so that no line crosses a change. */
export function historyPlot(segments: HistorySegment[], open: (point: HistorySegment["points"][number]) => void): Plot {
  const methodsDiffer = new Set(segments.map((segment) => segment.interleave)).size > 1;
  const inputsDiffer = new Set(segments.map((segment) => segment.inputs_digest).filter(Boolean)).size > 1;
  const series = segments.map((segment, index) => ({
    name:
      `${index + 1}. ${segment.machine ?? "Unknown machine"}, build ${segment.build?.slice(0, 8) ?? "unknown"}` +
      (inputsDiffer && segment.inputs_digest ? `, inputs ${segment.inputs_digest.slice(0, 8)}` : "") +
      (segment.plugin_digest ? `, plug-in ${segment.plugin_digest.slice(0, 8)}` : "") +
      (methodsDiffer ? `, interleave ${segment.interleave}` : ""),
    look: lookAt(index),
    points: segment.points.map((point) => ({
      x: Date.parse(point.created_at),
      y: point.median_ns,
      low: point.median_low_ns,
      high: point.median_high_ns,
      notes: [point.experiment, counted(point.rounds, "round"), ...(point.verified ? [] : ["unverified"])],
      open: () => open(point),
    })),
  }));
  return { x: { title: "Date", format: formatDate }, y: TIME_AXIS, panels: [{ title: "", series }] };
}
