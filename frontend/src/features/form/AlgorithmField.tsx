import { Chip, Group, Input } from "@mantine/core";
import type { Algorithm } from "@/shared/api/types";
import { groupsOf } from "@/shared/collections";
import { capitalised } from "@/shared/units";

const FAMILIES: Record<string, string> = { signature: "Signatures", primitive: "Primitives" };

const familyOf = ({ family }: Algorithm) =>
  family ? (FAMILIES[family] ?? capitalised(family.replaceAll("-", " "))) : "Programs";

interface Props {
  algorithms: Algorithm[];
  chosen: Algorithm;
  onChange: (algorithm: Algorithm) => void;
}

/** Every algorithm one click away, by family. */
export function AlgorithmField({ algorithms, chosen, onChange }: Props) {
  return (
    <Input.Wrapper label="Algorithm" labelElement="div" description={chosen.help}>
      <div className="families" role="radiogroup" aria-label="Algorithm">
        {groupsOf(algorithms, familyOf).map(([family, members]) => (
          <div key={family} role="group" aria-label={family}>
            <div className="aside">{family}</div>
            <Group gap={4}>
              {members.map((one) => (
                <Chip
                  key={one.name}
                  type="radio"
                  name="algorithm"
                  radius="sm"
                  icon={null}
                  checked={one.name === chosen.name}
                  onChange={() => onChange(one)}
                >
                  {one.title}
                </Chip>
              ))}
            </Group>
          </div>
        ))}
      </div>
    </Input.Wrapper>
  );
}
