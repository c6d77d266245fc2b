/** What an experiment's page shows, for what is made of it elsewhere. */
export interface PageView {
  /** The view as query parameters for the server's reports and tables. */
  query: Record<string, string>;
  /** The view in words, such as "Phase: sign". */
  choices: string[];
  measures: { name: string; title: string }[];
}
