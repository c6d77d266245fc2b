import { CommitJobs } from "@/features/trends/CommitJobs";
import { TrendList } from "@/features/trends/TrendList";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function TrendsPage() {
  return (
    <>
      <PageTitle title="Trends">
        Your programs along a branch’s commits, and built-in algorithms over time and library versions.
      </PageTitle>
      <TrendList />
      <CommitJobs />
    </>
  );
}
