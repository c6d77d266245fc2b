import { MachineCard } from "@/features/machines/MachineCard";
import { useMachines } from "@/shared/api/installation";
import { Empty } from "@/shared/ui/Empty";
import { Loaded } from "@/shared/ui/Loaded";
import { PageTitle } from "@/shared/ui/PageTitle";

const REFRESH_MS = 3000;

export default function MachinesPage() {
  return (
    <>
      <PageTitle title="Machines">
        Each runs one experiment at a time, and tokens take turns. Samples of different machines are never pooled.
      </PageTitle>
      <Loaded query={useMachines(REFRESH_MS)}>
        {(machines) =>
          machines.length === 0 ? (
            <Empty title="No machines yet">“pkbench worker” adds the one that it runs on.</Empty>
          ) : (
            <div className="columns">
              {machines.map((machine) => (
                <MachineCard key={machine.id} machine={machine} />
              ))}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
