import { Anchor } from "@mantine/core";
import { Link, useSearchParams } from "react-router";
import { CaseDrawer } from "@/features/case/CaseDrawer";
import { useOpenCase } from "@/features/case/useOpenCase";
import { Differences } from "@/features/compare/Differences";
import { Ratios } from "@/features/compare/Ratios";
import { useComparison } from "@/features/compare/useComparison";
import { Overlay } from "@/features/explore/Overlay";
import { MOST_COMPARED } from "@/shared/results/links";
import { Empty } from "@/shared/ui/Empty";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function ComparePage() {
  const [params] = useSearchParams();
  const ids = params.getAll("experiment");
  return (
    <>
      <PageTitle title="Compare experiments">
        Each experiment keeps its own baselines, and their samples are never pooled.
      </PageTitle>
      {ids.length >= 2 && ids.length <= MOST_COMPARED ? (
        <Compared ids={ids} />
      ) : (
        <Empty title={`Choose 2 to ${MOST_COMPARED} experiments`}>
          Select them in{" "}
          <Anchor component={Link} inherit to="/experiments">
            the list
          </Anchor>
          , and press Compare.
        </Empty>
      )}
    </>
  );
}

function Compared({ ids }: { ids: string[] }) {
  const { address, open, close } = useOpenCase();
  return (
    <>
      <Loaded query={useComparison(ids)}>
        {({ comparison, experiments }) => (
          <>
            <Overlay experiments={experiments} open={open} />
            <Ratios comparison={comparison} />
            <Differences comparison={comparison} />
          </>
        )}
      </Loaded>
      <CaseDrawer address={address} onClose={close} />
    </>
  );
}
