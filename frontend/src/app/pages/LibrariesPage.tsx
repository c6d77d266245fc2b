import { Code, Group, Text, Title } from "@mantine/core";
import { EachOperation } from "@/features/libraries/EachOperation";
import { Guide } from "@/features/libraries/Guide";
import { LibraryRankings } from "@/features/libraries/LibraryRankings";
import { TLS } from "@/features/libraries/TlsOffer";
import { usePreset } from "@/shared/api/installation";
import { Empty } from "@/shared/ui/Empty";
import { LatestRun } from "@/shared/ui/LatestRun";
import { PageTitle } from "@/shared/ui/PageTitle";
import { RunPreset } from "@/shared/ui/RunPreset";
import { Section } from "@/shared/ui/Section";
import { useUrlState } from "@/shared/useUrlState";

const KERNELS = "libraries";

export default function LibrariesPage() {
  const [params] = useUrlState();
  // An experiment in the address has the page to itself.
  const alone = Boolean(params.get("experiment"));
  return (
    <>
      <PageTitle
        title="Libraries"
        actions={<RunButtons name={TLS} short="Run the TLS preset" full="Run TLS in full" />}
      >
        Which signature, key exchange and library to deploy, measured here with the same inputs and checks. To add a
        library, run <Code style={{ whiteSpace: "nowrap" }}>./run plugins add aws-lc</Code> and then the preset again.
      </PageTitle>
      <LatestRun preset={TLS}>
        {(experiment) =>
          experiment ? (
            <>
              <Guide experiment={experiment} />
              {alone && <EachOperation experiment={experiment} />}
            </>
          ) : (
            <Section>
              <Empty title="Not measured on this machine yet">
                Run the TLS preset to learn which algorithm and library give the most operations a second, how that
                scales, how long one takes, and what post-quantum costs.
              </Empty>
            </Section>
          )
        }
      </LatestRun>
      {!alone && <Kernels />}
    </>
  );
}

function Kernels() {
  return (
    <>
      <Group justify="space-between" align="flex-start" mt="xl">
        <div style={{ flex: "1 1 24rem" }}>
          <Title order={2}>Our kernels beside the libraries</Title>
          <Text c="dimmed" mt={6} maw="52rem">
            Scalar multiplication, ElGamal and RSA encryption. Where an implementation does different work, that is
            written beside its number.
          </Text>
        </div>
        <Group gap="xs">
          <RunButtons name={KERNELS} short="Run the ranking" full="Run in full" />
        </Group>
      </Group>
      <LatestRun preset={KERNELS}>
        {(experiment) =>
          experiment ? (
            <LibraryRankings experiment={experiment} />
          ) : (
            <Text size="sm">Run the ranking to see them here.</Text>
          )
        }
      </LatestRun>
    </>
  );
}

function RunButtons({ name, short, full }: { name: string; short: string; full: string }) {
  const [, change] = useUrlState();
  const preset = usePreset(name);
  if (!preset) return null;
  const showLatest = () => change({ experiment: null });
  return (
    <>
      <RunPreset preset={preset} label={short} onSubmitted={showLatest} />
      {preset.full_spec && <RunPreset preset={preset} full label={full} onSubmitted={showLatest} />}
    </>
  );
}
