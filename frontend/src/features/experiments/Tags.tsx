import type { ExperimentSummary } from "@/shared/api/types";
import { Badge } from "@/shared/ui/Badge";

export function Tags({ experiment: { tags, imported_at } }: { experiment: ExperimentSummary }) {
  return (
    <>
      {imported_at && <Badge color="gray">imported</Badge>}
      {tags.map((tag) => (
        <Badge key={tag} color="blue">
          {tag}
        </Badge>
      ))}
    </>
  );
}
