import { Alert, Button, Group } from "@mantine/core";
import type { Question, Way } from "@/shared/api/types";
import { ROLE_TITLES } from "@/shared/results/roles";
import { capitalised } from "@/shared/units";
import { answered, type Choosing, roleOf } from "./choices";

const ANSWERS: Record<string, string> = {
  "scaling weak": "Weak scaling: the work grows",
  "scaling strong": "Strong scaling: the work is the same",
  "blanks above": "As the cell above",
  "blanks none": "No value",
  "decimal point": "Decimal point",
  "decimal comma": "Decimal comma",
  "across round": "Repeats",
  "across variant": "Something else",
  "unit us": "µs",
  "library_version 1.8": "Before 1.9",
  "library_version 1.9": "1.9 or later",
};

function wordsOf(way: Way): string {
  const [role, value] = [roleOf(way), way.values.join(", ")];
  if (role === "time") return way.values.length > 1 ? `All ${way.values.length} of them` : value;
  if (way.parameter === "gomaxprocs") return value === "1" ? "Part of the name" : "GOMAXPROCS";
  return role ? ROLE_TITLES[role] : (ANSWERS[`${way.parameter} ${value}`] ?? value);
}

/** What the file leaves open, each with a button for every answer. */
export function Questions({ questions, mapping, choices, setChoices }: Choosing & { questions: Question[] }) {
  return questions.map(({ problem, ways }) => (
    <Alert key={problem} color={ways.length > 0 ? "yellow" : "red"}>
      {capitalised(problem)}.
      {ways.length > 0 && (
        <Group gap="xs" mt="xs">
          {ways.map((way, place) => (
            <Button key={place} size="xs" variant="default" onClick={() => setChoices(answered(choices, mapping, way))}>
              {wordsOf(way)}
            </Button>
          ))}
        </Group>
      )}
    </Alert>
  ));
}
