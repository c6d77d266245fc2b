import { useParams } from "react-router";
import { AboutPaper } from "@/features/papers/AboutPaper";
import { RunButtons } from "@/features/papers/PaperCards";
import { Reproduction } from "@/features/papers/Reproduction";
import { usePresets } from "@/shared/api/installation";
import { LatestRun } from "@/shared/ui/LatestRun";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function PaperPage() {
  const { name = "" } = useParams();
  return (
    <Loaded query={usePresets()}>
      {(presets) => {
        const preset = presets.find((one) => one.name === name);
        const paper = preset?.paper;
        if (!paper) return <PageTitle title="No such paper">The Papers page lists those that can be rerun.</PageTitle>;
        return (
          <>
            <PageTitle title={preset.title} actions={<RunButtons preset={preset} />}>
              {preset.summary}
            </PageTitle>
            <LatestRun preset={name}>
              {(experiment) => <Reproduction name={name} paper={paper} experimentId={experiment?.id} />}
            </LatestRun>
            <AboutPaper paper={paper} />
          </>
        );
      }}
    </Loaded>
  );
}
