import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import type { PublishedFigure } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { experimentLink } from "@/shared/results/links";
import { DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { NONE } from "@/shared/units";
import { METRICS, oursOf } from "./toPlot";
import { VerdictBadge } from "./Verdicts";

interface Props {
  figures: PublishedFigure[];
  xTitle: string;
  bySlowestThread: boolean;
  experimentId: string | undefined;
}

export function FiguresTable({ figures, xTitle, bySlowestThread, experimentId }: Props) {
  function ours(figure: PublishedFigure) {
    const found = oursOf(figure, bySlowestThread);
    if (!found || !experimentId || !figure.case) return NONE;
    return (
      <Anchor component={Link} inherit to={experimentLink(experimentId, figure.case, figure.phase)}>
        <Estimate {...found} format={METRICS[figure.metric].format} />
      </Anchor>
    );
  }
  return (
    <DataTable
      label="Published and measured"
      // What we measured comes first: a short form covers only part of a long table.
      rows={figures.toSorted((a, b) => Number(!a.ours) - Number(!b.ours))}
      columns={[
        figures.some((figure) => figure.series) && { title: "Series", cell: (figure) => figure.series },
        { title: xTitle, cell: (figure) => figure.x },
        unique(figures.map((figure) => figure.phase)).length > 1 && { title: "Phase", cell: (figure) => figure.phase },
        { title: "Published", numeric: true, cell: (figure) => <Published figure={figure} /> },
        { title: bySlowestThread ? "Ours, by the slowest thread" : "Ours", numeric: true, cell: ours },
        {
          title: bySlowestThread ? "Verdict, by wall time" : "Verdict",
          cell: ({ verdict, misprinted }) =>
            verdict || misprinted ? (
              <VerdictBadge verdict={verdict ?? "misprinted"} />
            ) : (
              <span className="aside">not judged</span>
            ),
        },
        figures.some((figure) => figure.note) && {
          title: "Note",
          cell: ({ note }) => (
            <div className="aside" style={{ minWidth: "12rem", maxWidth: "26rem" }}>
              {note}
            </div>
          ),
        },
      ]}
    />
  );
}

function Published({ figure: { printed, published, metric } }: { figure: PublishedFigure }) {
  return (
    <>
      <div className="estimate">{printed ?? METRICS[metric].format(published)}</div>
      {printed === null && <div className="aside">from its times</div>}
    </>
  );
}
