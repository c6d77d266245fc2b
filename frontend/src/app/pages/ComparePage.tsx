import { useSearchParams } from "react-router";
import { CaseDrawer } from "@/features/case/CaseDrawer";
import { useOpenCase } from "@/features/case/useOpenCase";
import { Differences } from "@/features/compare/Differences";
import { Ratios } from "@/features/compare/Ratios";
import { useComparison } from "@/features/compare/useComparison";
import { Explorer } from "@/features/explore/Explorer";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function ComparePage() {
  const [params] = useSearchParams();
  const compared = useComparison(params.getAll("experiment"));
  const { address, open, close } = useOpenCase();
  return (
    <>
      <PageTitle title="Compare experiments">
        Each experiment keeps its own baselines, and their samples are never pooled.
      </PageTitle>
      <Loaded query={compared}>
        {({ comparison, experiments }) => (
          <>
            <Differences comparison={comparison} />
            <Explorer experiments={experiments} open={open} />
            <Ratios comparison={comparison} />
          </>
        )}
      </Loaded>
      <CaseDrawer address={address} onClose={close} />
    </>
  );
}
