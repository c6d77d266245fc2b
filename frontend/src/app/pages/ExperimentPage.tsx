import { useParams } from "react-router";
import { CaseDrawer } from "@/features/case/CaseDrawer";
import { useOpenCase } from "@/features/case/useOpenCase";
import { ExperimentHeader } from "@/features/experiments/ExperimentHeader";
import { ExperimentRecord } from "@/features/experiments/ExperimentRecord";
import { ExperimentTabs } from "@/features/explore/ExperimentTabs";
import { ShownView } from "@/features/explore/ShownView";
import { PivotButton } from "@/features/handover/PivotButton";
import { ReportButton } from "@/features/handover/ReportButton";
import { ReportLinks } from "@/features/handover/ReportLinks";
import { GuideLink } from "@/features/libraries/GuideLink";
import { useLiveExperiment } from "@/shared/api/useLiveExperiment";
import { Loaded } from "@/shared/ui/Loaded";
import { RunProgress } from "@/shared/ui/RunProgress";

export default function ExperimentPage() {
  const { id = "" } = useParams();
  const { address, open, close } = useOpenCase(id);
  return (
    <Loaded query={useLiveExperiment(id)}>
      {(experiment) => (
        <>
          <ExperimentHeader
            experiment={experiment}
            report={
              <ReportButton>
                <ShownView experiment={experiment}>
                  {(view) => <ReportLinks experimentId={experiment.id} view={view} />}
                </ShownView>
              </ReportButton>
            }
          />
          <RunProgress experiment={experiment} />
          <ExperimentTabs
            key={experiment.id}
            experiment={experiment}
            open={open}
            tableActions={
              <ShownView experiment={experiment}>
                {(view) => <PivotButton experiment={experiment} view={view} />}
              </ShownView>
            }
            under={{
              answer: <GuideLink experiment={experiment} />,
              record: <ExperimentRecord experiment={experiment} />,
            }}
          />
          <CaseDrawer address={address} onClose={close} />
        </>
      )}
    </Loaded>
  );
}
