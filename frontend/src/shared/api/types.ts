import type { components } from "./schema";

type Schemas = components["schemas"];

export type Algorithm = Schemas["Algorithm"];
export type Answer = Schemas["Answer"];
export type Axis = Schemas["Axis"];
export type CaseDetail = Schemas["CaseDetail"];
export type Catalogue = Schemas["CatalogueOut"];
export type ColumnRole = Schemas["ColumnRole"];
export type CommitJob = Schemas["CommitJobOut"];
export type Comparison = Schemas["Comparison"];
export type Contender = Schemas["Contender"];
export type Entry = Schemas["Entry"];
export type Contest = Schemas["Contest"];
export type Experiment = Schemas["ExperimentOut"];
export type ExperimentAnswer = Schemas["ExperimentAnswer"];
export type ExperimentChanges = Schemas["ExperimentChanges"];
export type ExperimentSummary = Schemas["ExperimentSummary"];
export type Finding = Schemas["Finding"];
export type Flag = Schemas["Flag"];
export type Handshake = Schemas["Handshake"];
export type HandshakeWork = Schemas["HandshakeWork"];
export type HistorySegment = Schemas["HistorySegment"];
export type ImportPreview = Schemas["ImportPreview"];
export type LeftOut = Schemas["LeftOut"];
export type LibraryGuide = Schemas["LibraryGuide"];
export type Machine = Schemas["MachineOut"];
export type Metric = Schemas["ResultMetric"];
export type Paper = Schemas["Paper"];
export type Phase = Schemas["ExperimentPhase"];
export type Preset = Schemas["Preset"];
export type Preview = Schemas["Preview"];
export type PublishedFigure = Schemas["FigureOut"];
export type Question = Schemas["Question"];
export type Ranking = Schemas["Ranking"];
export type Ratio = Schemas["Ratio"];
export type ReferenceChoice = Schemas["ReferenceChoice"];
export type Reproduction = Schemas["Reproduction"];
export type ResultRow = Schemas["ResultRow"];
export type Topology = Schemas["Topology"];
export type Spec = Schemas["Spec"];
export type Standings = Schemas["Standings"];
export type Statement = Pick<Contest, "subject" | "sentence">;
export type Status = Schemas["Status"];
export type TableMapping = Schemas["TableMapping"];
export type Trend = Schemas["Trend"];
export type TrendChange = Schemas["Change"];
export type TrendChart = Schemas["TrendChart"];
export type TrendLine = Schemas["TrendLine"];
export type Value = Schemas["Value"];
export type Verdict = Schemas["Verdict"];
export type Way = Schemas["Way"];

/** One case in one phase, with its options gathered and its experiment's id, so that experiments can share a chart. */
export type Row = KnownFields<Schemas["ResultRow"]> & { experiment_id: string; options: Record<string, Value | null> };

type KnownFields<T> = { [K in keyof T as string extends K ? never : K]: T[K] };

export const hasEnded = (status: Status) => status !== "queued" && status !== "running";
