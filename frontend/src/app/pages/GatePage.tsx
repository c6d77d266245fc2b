import { useParams } from "react-router";
import { ExperimentRecord } from "@/features/experiments/ExperimentRecord";
import { GateOutcome, GateTitle } from "@/features/gate/GateOutcome";
import { useGate } from "@/features/gate/useGate";
import { useLiveExperiment } from "@/shared/api/useLiveExperiment";
import { Loaded } from "@/shared/ui/Loaded";
import { RunProgress } from "@/shared/ui/RunProgress";

export default function GatePage() {
  const { id = "" } = useParams();
  const live = useLiveExperiment(id).data;
  return (
    <Loaded query={useGate(id)}>
      {(gate) => (
        <>
          <GateTitle gate={gate} />
          <RunProgress experiment={live ?? gate.experiment} />
          <GateOutcome gate={gate} />
          <ExperimentRecord experiment={live ?? gate.experiment} />
        </>
      )}
    </Loaded>
  );
}
