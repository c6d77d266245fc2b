import { Tabs } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Experiment, Row } from "@/shared/api/types";
import type { NonEmpty } from "@/shared/collections";
import { type UrlChanges, useUrlState } from "@/shared/useUrlState";
import { OWN, questionOf, tabOf, TABS } from "./address";
import { AnswerPanel } from "./AnswerPanel";
import "./explore.css";
import { Explorer } from "./Explorer";
import { answerQuery } from "./requests";
import { SharedControls } from "./SharedControls";
import { TablePanel } from "./TablePanel";

interface Props {
  experiment: Experiment;
  open: (row: Row) => void;
  /** What other features add to each tab. */
  under: { answer?: ReactNode; record: ReactNode };
  /** What other features add to the table's downloads. */
  tableActions: ReactNode;
}

/** An experiment's answer, with its charts, tables and record one click away. The view is in the address. */
export function ExperimentTabs({ experiment, open, under, tableActions }: Props) {
  const [params, changeAddress] = useUrlState();
  const tab = tabOf(params);
  const change = (changes: UrlChanges) => changeAddress({ tab, ...changes });
  const experiments: NonEmpty<Experiment> = [experiment];
  const question = questionOf(params, experiment.phase_records);
  const answer = useQuery({ ...answerQuery(experiment.id, question), enabled: tab === "answer" });
  const answered = tab === "answer" && !answer.isPlaceholderData ? answer.data : undefined;

  function show(next: string | null) {
    // The table has the numbers of the bars.
    const reference = next === "table" && answered?.contests[0] && answered.reference;
    change({ tab: next, ...(reference && { reference }) });
  }

  return (
    <Tabs value={tab} onChange={show} keepMounted={false} className="experiment-tabs">
      <div className="toolbar">
        <Tabs.List>
          {Object.entries(TABS).map(([value, label]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tab !== "record" && (
          <SharedControls
            {...{ experiments, params, change }}
            reference={answered?.reference ?? question.reference ?? OWN}
          />
        )}
      </div>
      <Tabs.Panel value="answer">
        <AnswerPanel {...{ experiment, answer, params, change, open }}>{under.answer}</AnswerPanel>
      </Tabs.Panel>
      <Tabs.Panel value="charts">
        <Explorer {...{ experiments, params, change, open }} />
      </Tabs.Panel>
      <Tabs.Panel value="table">
        <TablePanel {...{ experiment, params, open }} actions={tableActions} />
      </Tabs.Panel>
      <Tabs.Panel value="record">{under.record}</Tabs.Panel>
    </Tabs>
  );
}
