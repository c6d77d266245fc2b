import { Alert, Title } from "@mantine/core";
import { useSearchParams } from "react-router";
import { ExperimentForm } from "@/features/form/ExperimentForm";
import { useInitialSpec } from "@/features/form/useInitialSpec";
import { TlsOffer } from "@/features/libraries/TlsOffer";
import { PaperCards } from "@/features/papers/PaperCards";
import { useCatalogue, usePresets } from "@/shared/api/installation";
import { Empty } from "@/shared/ui/Empty";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

export default function MeasurePage() {
  const [params] = useSearchParams();
  const [catalogue, initial, presets] = [useCatalogue(), useInitialSpec(), usePresets().data];
  const origin = params.toString();
  const editing = params.has("from") || params.has("preset");
  return (
    <>
      {editing ? (
        <PageTitle title="Edit and run again">This makes a new experiment. Earlier results stay as they are.</PageTitle>
      ) : (
        <PageTitle title="Measure parallel public-key cryptography">
          Press Run for a first speedup chart, or choose your own sizes, threads and processes. Every combination is
          timed, checked and compared with its serial run.
        </PageTitle>
      )}
      {!editing && <TlsOffer />}
      {catalogue.data?.broken_manifests.map(({ file, line, message }, place) => (
        <Alert key={place} color="yellow" title={`A program is not registered: ${file}, line ${line}`}>
          {message}
        </Alert>
      ))}
      <Loaded query={catalogue}>
        {(offered) =>
          offered.algorithms.length === 0 ? (
            <Empty title="No algorithms yet">The form appears when the first worker has said what it can run.</Empty>
          ) : (
            <Loaded query={initial}>
              {(spec) => <ExperimentForm key={origin} catalogue={offered} initial={spec} origin={origin} />}
            </Loaded>
          )
        }
      </Loaded>
      {!editing && presets?.some(({ paper }) => paper) && (
        <>
          <Title order={2} mt="md">
            Or repeat a paper&apos;s experiment
          </Title>
          <PaperCards presets={presets} brief />
        </>
      )}
    </>
  );
}
