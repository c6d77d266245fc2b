import { Badge } from "@mantine/core";
import type { ExperimentSummary } from "@/shared/api/types";

export function Tags({ experiment: { tags, imported_at } }: { experiment: ExperimentSummary }) {
  return (
    <>
      {imported_at && <Badge color="gray">imported</Badge>}
      {tags.map((tag) => (
        <Badge key={tag} variant="default">
          {tag}
        </Badge>
      ))}
    </>
  );
}
