import { useParams } from "react-router";
import { CommitJobs } from "@/features/trends/CommitJobs";
import { useTrend } from "@/features/trends/requests";
import { TrendView } from "@/features/trends/TrendView";
import { Loaded } from "@/shared/ui/Loaded";
import { useUrlState } from "@/shared/useUrlState";

export default function TrendPage() {
  const { algorithm = "" } = useParams();
  const [params, change] = useUrlState();
  return (
    <>
      <Loaded query={useTrend(algorithm, params)}>{(trend) => <TrendView {...{ trend, params, change }} />}</Loaded>
      <CommitJobs program={algorithm} />
    </>
  );
}
