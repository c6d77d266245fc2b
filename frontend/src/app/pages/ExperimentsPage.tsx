import { Button } from "@mantine/core";
import { Link } from "react-router";
import { ExperimentList } from "@/features/experiments/ExperimentList";
import { ImportButton } from "@/features/import/ImportButton";
import { API } from "@/shared/api/client";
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
      <Button variant="default" component="a" download href={`${API}/export`}>
        Export all
      </Button>
    </>
  );
  return (
    <>
      <PageTitle title="Experiments" actions={actions} />
      <ExperimentList />
    </>
  );
}
