/** What an experiment's page shows, for what is made of it elsewhere. */
export interface PageView {
  /** As the server's reports and tables take it. */
  query: Record<string, string>;
  /** The same for a reader, such as "Phase: sign". */
  choices: string[];
  measures: { name: string; title: string }[];
}
