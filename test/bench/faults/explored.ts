// Runs the real `explore` on a healthy app, and keeps its flows for the trials.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Reach } from '../../../src/results/reach.ts';
import { Project } from '../../rig/project.ts';
import { show, timed } from '../measure.ts';
import type { Case } from './app.ts';
import { CACHE, type InstalledApp } from './apps.ts';
import { configure, runCli } from './cli.ts';
import { type AppConfig, appUrlOf, routeAt, sharedStart } from './routes.ts';
import { startVersion, type Version } from './version.ts';

const VERBS = {
  submit: ['add', 'edit', 'change'],
  delete: ['delete', 'bulk', 'press'],
  'invalid input': ['refuse'],
  search: ['search'],
  control: ['press'],
};

export function exploredFolderOf(app: InstalledApp): string {
  return join(CACHE, `${app.name}-explored`);
}

/** A project whose only additions to what `init` and `discover` wrote are `resetData` and the explored flows. */
export function projectFor(app: InstalledApp, config: AppConfig, version: Version): Project {
  const project = new Project();
  configure(project, { appUrl: appUrlOf(app, version.origin), ...config, resetData: version.resetCommand });
  addExploredFlows(app, project);
  return project;
}

export function addExploredFlows(app: InstalledApp, project: Project): void {
  const flows = join(exploredFolderOf(app), 'flows');
  if (existsSync(flows)) cpSync(flows, project.path('flows'), { recursive: true });
}

export async function explore(app: InstalledApp, config: AppConfig, minutes: string): Promise<void> {
  const folder = exploredFolderOf(app);
  rmSync(folder, { recursive: true, force: true });
  await using version = await startVersion(app);
  await using project = projectFor(app, config, version);
  const { ms, value } = await timed(() => runCli(project, ['explore', '--minutes', minutes]));
  project.write('output.txt', value.output);
  cpSync(project.path('.'), folder, { recursive: true });
  if (value.code > 1) throw new Error(`explore ended with ${value.code} on ${app.name}:\n${value.output}`);

  const { forms, pending }: Reach = JSON.parse(project.read('.runner/reach.json'));
  const tried = forms.filter(({ name, outcome }) => outcome !== 'kept-off' && !name.startsWith('press-'));
  show(
    `Forms with a flow in ${app.name}`,
    `${tried.filter(({ flows }) => flows.length > 0).length} of ${tried.length} tried`,
  );
  show('  flows', `${forms.flatMap(({ flows }) => flows).length}`);
  show('  time', `${(ms / 60_000).toFixed(1)} min, with ${pending} tasks left`);
  console.log(`    The flows and the output are in ${folder}`);
}

/** The explored flows that are likeliest to meet the case, going by its page, its words and what it needs. */
export function flowsNear(app: InstalledApp, { shows, what, needs }: Case): string[] {
  const folder = join(exploredFolderOf(app), 'flows/explored');
  const route = routeAt(app, shows?.path ?? app.startPath);
  const flows = readdirSync(folder).flatMap((file) => {
    if (!file.endsWith('.flow.yaml')) return [];
    const name = file.replace('.flow.yaml', '');
    const [verb, ...nouns] = name.split('-');
    const gotos: string[] = parse(readFileSync(join(folder, file), 'utf8')).steps.flatMap(({ goto }) => goto ?? []);
    const ofPage = Math.max(...gotos.map((goto) => sharedStart(goto, route) / route.length));
    const isNamed = nouns.some((noun) => noun.length > 3 && what.toLowerCase().includes(noun.replace(/(ie)?s$/, '')));
    return { name, nearness: 2 * ofPage + Number(isNamed) + Number(VERBS[needs]?.includes(verb) ?? false) };
  });
  return flows
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, Number(process.env.NEAR))
    .map(({ name }) => name);
}
