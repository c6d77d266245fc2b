import { Button, Group } from "@mantine/core";
import { memo } from "react";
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
}

/** Every case of the phase, whatever the filters. */
export function TablePanel({ experiment, params, open }: Props) {
  const view = useView([experiment], params);
  return <Loaded query={view}>{(view) => <Tables id={experiment.id} view={view} open={open} />}</Loaded>;
}

// Progress arrives more often than results, and must not redraw the tables.
const Tables = memo(function Tables({ id, view, open }: { id: string; view: View; open: Props["open"] }) {
  const { phaseRows: rows, dimensions, reference, metrics } = view;
  const catalogue = useCatalogue().data;
  const link = (label: string, file: string) => (
    <Button component="a" size="xs" variant="default" download href={`${API}/experiments/${id}/${file}`}>
      {label}
    </Button>
  );
  const downloads = (
    <Group gap="xs">
      {link("Results CSV", `results.csv?${new URLSearchParams({ reference })}`)}
      {link("Samples CSV", "samples.csv")}
    </Group>
  );
  return (
    <>
      <Cautions view={view} open={open} />
      <Section title="Results" actions={downloads}>
        <ResultsTable {...{ rows, dimensions, catalogue, metrics, open }} />
        <SizesTable {...{ rows, dimensions, metrics }} />
      </Section>
    </>
  );
});
