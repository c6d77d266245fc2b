import { Anchor } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { Link } from "react-router";
import type { PublishedFigure } from "@/shared/api/types";
import { unique } from "@/shared/collections";
import { experimentLink } from "@/shared/results/links";
import { type Column, DataTable } from "@/shared/ui/DataTable";
import { Estimate } from "@/shared/ui/Estimate";
import { FlagBadges } from "@/shared/ui/Flags";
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
  const narrow = useMediaQuery("(max-width: 48em)", false, { getInitialValueInEffect: false });
  const hasPhases = unique(figures.map((figure) => figure.phase)).length > 1;
  const oursTitle = bySlowestThread ? "Ours, by the slowest thread" : "Ours";
  const verdictTitle = bySlowestThread ? "Verdict, by wall time" : "Verdict";
  const published: Column<PublishedFigure> = {
    title: "Published",
    numeric: true,
    cell: (figure) => <Published figure={figure} />,
  };

  const columns: (Column<PublishedFigure> | false)[] = narrow
    ? [
        {
          title: xTitle,
          cell: ({ x, series, phase, note }) => (
            <>
              {x}
              <div className="aside">{[series, hasPhases && phase, note].filter(Boolean).join(" · ")}</div>
            </>
          ),
        },
        published,
        {
          title: `${oursTitle}; ${verdictTitle.toLowerCase()}`,
          cell: (figure) => (
            <>
              {figure.ours && ours(figure)}
              <Judged figure={figure} />
            </>
          ),
        },
      ]
    : [
        figures.some((figure) => figure.series) && { title: "Series", cell: (figure) => figure.series },
        { title: xTitle, cell: (figure) => figure.x },
        hasPhases && { title: "Phase", cell: (figure) => figure.phase },
        published,
        { title: oursTitle, numeric: true, cell: ours },
        { title: verdictTitle, cell: (figure) => <Judged figure={figure} /> },
        figures.some((figure) => figure.note) && {
          title: "Note",
          cell: ({ note }) => (
            <div className="aside" style={{ minWidth: "12rem", maxWidth: "26rem" }}>
              {note}
            </div>
          ),
        },
      ];
  return (
    <DataTable
      label="Published and measured"
      // What we measured comes first: a short form covers only part of a long table.
      rows={figures.toSorted((a, b) => Number(!a.ours) - Number(!b.ours))}
      columns={columns}
    />
  );
}

function Judged({ figure: { verdict, misprinted, flags } }: { figure: PublishedFigure }) {
  return (
    <FlagBadges flags={flags}>
      {verdict || misprinted ? (
        <VerdictBadge verdict={verdict ?? "misprinted"} />
      ) : (
        <span className="aside">not judged</span>
      )}
    </FlagBadges>
  );
}

function Published({ figure: { printed, published, metric } }: { figure: PublishedFigure }) {
  // A time stands beside ours, so it is written in the same way.
  const shown = (metric !== "time" && printed) || METRICS[metric].format(published);
  return (
    <>
      <div className="estimate">{shown}</div>
      {printed && printed !== shown && <div className="aside">printed as {printed}</div>}
      {printed === null && <div className="aside">from its times</div>}
    </>
  );
}
