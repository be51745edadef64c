// Turns a config's routes and flows into the files of a Playwright project. It writes nothing.
import { namedRoutes } from '../config/named-routes.ts';
import type { Config } from '../config/resolve.ts';
import { loadFlows } from '../flows/files/load.ts';
import { Names } from './code/names.ts';
import { Secrets } from './code/secrets.ts';
import { formatted } from './code/syntax.ts';
import type { ExportContext } from './context.ts';
import { configFile } from './project/config-file.ts';
import { settingsLeftOut } from './project/left-out.ts';
import { packageFiles } from './project/package-files.ts';
import { withSupport } from './project/support-files.ts';
import { accountFiles } from './specs/account-files.ts';
import { Accounts } from './specs/accounts.ts';
import { flowSpec } from './specs/flow-spec.ts';
import { routeSpec } from './specs/route-spec.ts';

export interface ExportedProject {
  /** By path from the export's folder, with forward slashes. */
  files: Map<string, string | Buffer>;
  routes: number;
  flows: number;
  /** The environment variables that the tests need, with what each stands for. */
  variables: Map<string, string>;
  /** What is not carried over. */
  notes: string[];
}

export async function exportProject(config: Config, folder: string): Promise<ExportedProject> {
  const flows = loadFlows(config);
  const sections = [...namedRoutes(config)].filter(([, routes]) => routes.size > 0);
  const [secrets, accounts] = [new Secrets(config), new Accounts(config)];
  const notes = new Set(settingsLeftOut(config, flows.length > 0));
  const context: ExportContext = { config, folder, secrets, accounts, notes, copies: new Map() };

  const code = new Map<string, string>();
  const [sectionNames, flowNames] = [new Names(), new Names()];
  for (const [section, routes] of sections)
    code.set(`tests/routes/${sectionNames.file(section)}.spec.ts`, routeSpec(section, routes, context));
  for (const flow of flows) code.set(`tests/flows/${flowNames.file(flow.name)}.spec.ts`, flowSpec(flow, context));
  for (const [path, source] of accountFiles(context)) code.set(path, source);
  const inbox = flows.length > 0 ? config.inbox : undefined;
  if (inbox) code.set('global-setup.ts', `export default () => startInbox(${inbox.port});`);
  code.set('playwright.config.ts', await configFile(context, inbox !== undefined));

  const { files: sources, packages } = withSupport(code);
  const files = new Map<string, string | Buffer>(context.copies);
  for (const [path, source] of [...sources, ...packageFiles(context, packages)])
    files.set(path, path.startsWith('.') ? source : await formatted(path, source));
  return {
    files,
    routes: sections.reduce((sum, [, routes]) => sum + routes.size, 0),
    flows: flows.length,
    variables: new Map([...secrets.variables].map(([name, meaning]) => [name, secrets.redact(meaning)])),
    notes: [...notes].map((note) => secrets.redact(note)),
  };
}
