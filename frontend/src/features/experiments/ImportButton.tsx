import { Alert, Anchor, Button, FileInput, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useState } from "react";
import { Link } from "react-router";
import { experimentLink } from "@/shared/results/links";
import { Dialog } from "@/shared/ui/Dialog";
import { Problem } from "@/shared/ui/Loaded";
import { counted } from "@/shared/units";
import { useImport } from "./requests";

const FROM_THE_FILE = { value: "", label: "As the file says" };

export function ImportButton() {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        Import
      </Button>
      {opened && (
        <Dialog onClose={close} title="Import experiments">
          <ImportForm />
        </Dialog>
      )}
    </>
  );
}

function ImportForm() {
  const [file, setFile] = useState<File | null>(null);
  const [hints, setHints] = useState<Record<string, string>>({});
  const importing = useImport();
  const hint = (name: string) => ({
    value: hints[name] ?? "",
    onChange: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setHints({ ...hints, [name]: value }),
  });
  const given = Object.fromEntries(Object.entries(hints).filter(([, value]) => value));

  return (
    <Stack>
      <Text size="sm">
        Choose a file exported by pkbench, or timings as CSV. Timings from CSV are marked unverified and unpaired. A
        file that fails stores nothing.
      </Text>
      <FileInput
        label="File"
        placeholder="Choose a file"
        value={file}
        onChange={(chosen) => {
          setFile(chosen);
          importing.reset();
        }}
      />
      {file && !file.name.endsWith(".json") && (
        <Group grow align="start">
          <TextInput label="Name" placeholder={FROM_THE_FILE.label} {...hint("name")} />
          <NativeSelect label="Unit of time" data={[FROM_THE_FILE, "ns", "us", "ms", "s"]} {...hint("unit")} />
          <NativeSelect label="Decimal mark" data={[FROM_THE_FILE, "point", "comma"]} {...hint("decimal")} />
        </Group>
      )}
      <Problem error={importing.error} />
      {importing.data && (
        <>
          <Outcome colour="teal" title="imported" experiments={importing.data.imported} />
          <Outcome colour="gray" title="already here" experiments={importing.data.already_present} />
          {importing.data.notes.map((note) => (
            <Text key={note} size="sm">
              {note}
            </Text>
          ))}
        </>
      )}
      <Button
        ml="auto"
        disabled={!file}
        loading={importing.isPending}
        onClick={() => file && importing.mutate({ file, hints: given })}
      >
        Import
      </Button>
    </Stack>
  );
}

function Outcome({
  colour,
  title,
  experiments,
}: {
  colour: string;
  title: string;
  experiments: { id: string; name: string }[];
}) {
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
