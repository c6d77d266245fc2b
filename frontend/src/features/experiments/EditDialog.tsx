import { useQuery } from "@tanstack/react-query";
import { lazy } from "react";
import { experimentQuery } from "@/shared/api/experiments";
import { Dialog } from "@/shared/ui/Dialog";
import { Loaded } from "@/shared/ui/Loaded";

// Its input for tags would add a tenth to the first load of an experiment's page.
const EditForm = lazy(() => import("./EditForm"));

export function EditDialog({ id, onClose }: { id: string; onClose: () => void }) {
  // The form starts from what is stored now, and never from an earlier answer.
  const query = useQuery({ ...experimentQuery(id), queryKey: ["editing", id], gcTime: 0, staleTime: 0 });
  return (
    <Dialog title="Name, tags and notes" onClose={onClose}>
      <Loaded query={query}>{(experiment) => <EditForm experiment={experiment} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}
