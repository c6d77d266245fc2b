import { LibraryRankings } from "@/features/libraries/LibraryRankings";
import { usePresets } from "@/shared/api/installation";
import { Empty } from "@/shared/ui/Empty";
import { LatestRun } from "@/shared/ui/LatestRun";
import { PageTitle } from "@/shared/ui/PageTitle";
import { RunPreset } from "@/shared/ui/RunPreset";
import { Section } from "@/shared/ui/Section";
import { useUrlState } from "@/shared/useUrlState";

const PRESET = "libraries";

export default function LibrariesPage() {
  const [, change] = useUrlState();
  const preset = usePresets().data?.find(({ name }) => name === PRESET);
  const follow = ({ id }: { id: string }) => change({ experiment: id });
  const actions = preset && (
    <>
      <RunPreset preset={preset} label="Run the ranking" onSubmitted={follow} />
      {preset.full_spec && <RunPreset preset={preset} full label="Run in full" onSubmitted={follow} />}
    </>
  );
  return (
    <>
      <PageTitle title="Libraries" actions={actions}>
        Our kernels beside other libraries, through the same harness, inputs and checks. Where one does different work,
        that is written beside its number.
      </PageTitle>
      <LatestRun preset={PRESET}>
        {(experiment) =>
          experiment ? (
            <LibraryRankings experiment={experiment} />
          ) : (
            <Section>
              <Empty title="Not ranked on this machine yet">
                The order depends on the processor, so run the ranking to see yours.
              </Empty>
            </Section>
          )
        }
      </LatestRun>
    </>
  );
}
