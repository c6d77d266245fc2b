import { Button } from "@mantine/core";
import { Link } from "react-router";
import { ExperimentList } from "@/features/experiments/ExperimentList";
import { ExportAll } from "@/features/experiments/ExportAll";
import { ImportButton } from "@/features/import/ImportButton";
import { useRights } from "@/shared/api/session";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function ExperimentsPage() {
  const { maySubmit, isAdmin } = useRights();
  const actions = (
    <>
      {maySubmit && (
        <Button component={Link} to="/">
          New experiment
        </Button>
      )}
      {isAdmin && <ImportButton />}
      <ExportAll />
    </>
  );
  return (
    <>
      <PageTitle title="Experiments" actions={actions} />
      <ExperimentList />
    </>
  );
}
