import type { Config } from '../config/resolve.ts';
import type { Secrets } from './code/secrets.ts';
import type { Accounts } from './specs/accounts.ts';

/** What the parts of one export share. */
export interface ExportContext {
  config: Config;
  /** The export's folder. */
  folder: string;
  secrets: Secrets;
  accounts: Accounts;
  /** Copies of the user's files, by their path in the export. */
  copies: Map<string, Buffer>;
  /** One sentence or two for each thing that is not carried over, or that the user has to see to. */
  notes: Set<string>;
}
