import { Alert, Anchor, Button, FileInput, Group, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { experimentLink } from "@/shared/results/links";
import { Loading, Problem } from "@/shared/ui/Loaded";
import { counted } from "@/shared/units";
import { type Choices, filledIn } from "./choices";
import { ColumnRoles } from "./ColumnRoles";
import { CommitFields } from "./CommitFields";
import "./import.css";
import { PreviewedCases } from "./PreviewedCases";
import { Questions } from "./Questions";
import { ReadingControls } from "./ReadingControls";
import { type Chosen, useImport, useImportPreview } from "./requests";

const MOST_SHOWN = 4;
// A larger file can only be an export, which has nothing to choose and is not worth sending twice.
const LARGEST_TABLE = 32 * 2 ** 20;

export default function ImportForm() {
  const [chosen, setChosen] = useState<Chosen | null>(null);
  return (
    <Stack>
      <FileInput
        label="File"
        description="An export from pkbench, a table as CSV or .xlsx, or the output of hyperfine, Google Benchmark, Go or openssl speed. Nothing is stored until you press Import."
        placeholder="Choose a file"
        value={chosen?.file ?? null}
        onChange={(file) => setChosen(file && { file, key: performance.now() })}
      />
      {chosen && <ChosenFile key={chosen.key} chosen={chosen} />}
    </Stack>
  );
}

function ChosenFile({ chosen }: { chosen: Chosen }) {
  const [choices, setChoices] = useState<Choices>({});
  const [labels, setLabels] = useState<Choices>({});
  const isLarge = chosen.file.size > LARGEST_TABLE;
  const { data: preview, error, isFetching } = useImportPreview(chosen, choices, !isLarge);
  const importing = useImport(chosen.file);

  if (importing.data) {
    return (
      <>
        <Outcome colour="teal" title="imported" experiments={importing.data.imported} />
        <Outcome colour="gray" title="already here" experiments={importing.data.already_present} />
      </>
    );
  }
  const mapping = preview?.mapping;
  const experiments = preview?.experiments ?? [];
  const ready = isLarge || (!isFetching && experiments.length > 0);
  return (
    <>
      <Problem error={error} />
      {!preview && isFetching && <Loading />}
      {preview && mapping && (
        <Stack className="import-preview" aria-busy={isFetching}>
          <Questions {...{ mapping, choices, setChoices }} questions={preview.questions} />
          <ColumnRoles {...{ preview, mapping, choices, setChoices }} />
          <ReadingControls {...{ preview, mapping, choices, setChoices }} />
          {experiments.length > 0 && <Text size="sm">{preview.notes.join(" ")}</Text>}
          {experiments.slice(0, MOST_SHOWN).map((experiment) => (
            <PreviewedCases key={experiment.id} experiment={experiment} />
          ))}
          {experiments.length > MOST_SHOWN && (
            <Text size="sm">And {counted(experiments.length - MOST_SHOWN, "further experiment")}.</Text>
          )}
          <CommitFields {...{ labels, setLabels }} />
        </Stack>
      )}
      <Problem error={importing.error} />
      <Group className="import-actions" align="end" justify="end">
        {mapping && (
          <TextInput
            label="Name"
            flex="1 1 8rem"
            placeholder={experiments[0]?.name}
            value={labels.name ?? ""}
            onChange={({ currentTarget }) => setLabels({ ...labels, name: currentTarget.value })}
          />
        )}
        {Object.keys(choices).length > 0 && (
          <Button variant="default" onClick={() => setChoices({})}>
            Start over
          </Button>
        )}
        <Button
          disabled={!ready}
          loading={importing.isPending}
          onClick={() => importing.mutate({ ...choices, ...filledIn(labels) })}
        >
          Import
        </Button>
      </Group>
    </>
  );
}

interface OutcomeProps {
  colour: string;
  title: string;
  experiments: { id: string; name: string }[];
}

function Outcome({ colour, title, experiments }: OutcomeProps) {
  if (experiments.length === 0) return null;
  return (
    <Alert color={colour} title={`${counted(experiments.length, "experiment")} ${title}`}>
      <ul className="plain-list">
        {experiments.map(({ id, name }) => (
          <li key={id}>
            <Anchor component={Link} to={experimentLink(id)} inherit c="inherit" underline="always">
              {name}
            </Anchor>
          </li>
        ))}
      </ul>
    </Alert>
  );
}
