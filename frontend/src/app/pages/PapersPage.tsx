import { PaperCards } from "@/features/papers/PaperCards";
import { usePresets } from "@/shared/api/installation";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function PapersPage() {
  return (
    <>
      <PageTitle title="Papers">
        Rerun a paper on this machine and see its published numbers beside yours. The short form shows its main claim;
        the full form covers its whole grid.
      </PageTitle>
      <Loaded query={usePresets()}>{(presets) => <PaperCards presets={presets} />}</Loaded>
    </>
  );
}
