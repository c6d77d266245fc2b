import { Button, Group } from "@mantine/core";
import { memo, type ReactNode } from "react";
import { API } from "@/shared/api/client";
import { useCatalogue } from "@/shared/api/installation";
import type { Experiment, Row } from "@/shared/api/types";
import { Loaded } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/Section";
import { Cautions } from "./Cautions";
import { ResultsTable } from "./ResultsTable";
import { SizesTable } from "./SizesTable";
import { useView } from "./useView";
import type { View } from "./view";

interface Props {
  experiment: Experiment;
  params: URLSearchParams;
  open: (row: Row) => void;
  /** Further downloads. */
  actions: ReactNode;
}

/** The Table tab: every case of the phase, whatever the filters. */
export function TablePanel({ experiment, params, open, actions }: Props) {
  const link = (label: string, file: string) => (
    <Button component="a" size="xs" variant="default" download href={`${API}/experiments/${experiment.id}/${file}`}>
      {label}
    </Button>
  );
  const downloads = ({ reference }: View) => (
    <Group gap="xs">
      {actions}
      {link("Results CSV", `results.csv?${new URLSearchParams({ reference })}`)}
      {link("Samples CSV", "samples.csv")}
    </Group>
  );
  return (
    <Loaded query={useView([experiment], params)}>
      {(view) => (
        <>
          <Cautions view={view} open={open} />
          <Section title="Results" actions={downloads(view)}>
            <Tables view={view} open={open} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

// Progress arrives more often than results, and must not redraw the tables.
const Tables = memo(function Tables({ view, open }: { view: View; open: Props["open"] }) {
  const { phaseRows: rows, dimensions, metrics } = view;
  const catalogue = useCatalogue().data;
  return (
    <>
      <ResultsTable {...{ rows, dimensions, catalogue, metrics, open }} />
      <SizesTable {...{ rows, dimensions, metrics }} />
    </>
  );
});
