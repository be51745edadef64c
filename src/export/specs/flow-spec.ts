import { browserTimeOf, type ClockSettings } from '../../config/clock.ts';
import type { Config } from '../../config/resolve.ts';
import { signsOut } from '../../config/routes.ts';
import { holdsTestData } from '../../config/test-data.ts';
import { type Flow, type Item, itemOf, mustRunAlone, type Recording } from '../../flows/files/flow.ts';
import { functionOf } from '../../flows/files/step-rules.ts';
import type { Step } from '../../flows/files/steps.ts';
import { callOf, objectOf, stringOf } from '../code/literals.ts';
import { namesUsedIn, statementsOf } from '../code/syntax.ts';
import type { ExportContext } from '../context.ts';
import { cleanUpCode } from './clean-up-code.ts';
import { FlowScope } from './flow-scope.ts';
import { stepCode } from './step-code.ts';
import { whyNotRunnable } from './user-files.ts';

const FIXTURES = ['page', 'unique', 'cleanUp', 'switchSession'];
/** Playwright's own name for the lock that keeps all other tests from running. */
const ALONE = '-exclusive-';
export const TEST_TIMEOUT = 120_000;

export function flowSpec(flow: Flow, context: ExportContext): string {
  const { config, secrets, notes } = context;
  const title = secrets.title(flow.text?.title ?? flow.name);
  const { recording } = flow;
  const obstacle = recording ? obstacleIn(recording, config) : 'it has no recording that is up to date';
  const reason = obstacle ?? whyNotRun(flow, context);
  if (reason) notes.add(`The flow ${flow.name} is marked test.fixme, since ${reason}.`);
  const annotation = reason && objectOf({ type: "'fixme'", description: secrets.title(`Not run, since ${reason}.`) });
  if (!recording || obstacle) {
    const items = flow.text?.items.map(({ text }) => `await test.step(${secrets.title(text)}, async () => {});`) ?? [];
    const body = [...items, "throw new Error('This test has no steps yet.');"].join('\n');
    return `test.fixme(${title}, { annotation: ${annotation} }, async () => {\n${body}\n});`;
  }

  const scope = new FlowScope(context, flow.as);
  const { account } = scope;
  // Signing out may end the session on the server, where the other tests share it.
  const needsOwnSession = account && endsSession(recording, config) && context.accounts.canSignIn(flow.as);
  const steps = itemsCode(flow, recording, scope);
  const cleanUp = cleanUpCode(flow, recording, scope);
  const extraTime = recording.steps.reduce((sum, { timeout = 0 }) => sum + timeout, 0);
  const setUp = [
    ...(extraTime > TEST_TIMEOUT / 2 ? [`test.setTimeout(${TEST_TIMEOUT + extraTime});`] : []),
    ...(flow.ignore?.length
      ? [`${callOf('ignoreErrors', 'page', ...flow.ignore.map((one) => secrets.text(one)))};`]
      : []),
    ...(needsOwnSession ? [`await ${account}.signIn(page);`] : []),
    ...clockCode(config, flow),
    ...scope.declarations,
  ];
  const body = [setUp.join('\n'), ...cleanUp, ...steps].filter(Boolean).join('\n\n');

  const { timezone } = browserTimeOf(config, flow);
  const options = objectOf({
    storageState: account && !needsOwnSession ? `${account}.session` : undefined,
    timezoneId: timezone && timezone !== browserTimeOf(config).timezone ? stringOf(timezone) : undefined,
  });
  const lock = mustRunAlone(recording) ? stringOf(ALONE) : flow.lock && secrets.title(flow.lock);
  const used = namesUsedIn(statementsOf(`async () => {\n${body}\n}`));
  const run = `async ({ ${FIXTURES.filter((name) => used.has(name))} }) => {\n${body}\n}`;
  const test = callOf(reason ? 'test.fixme' : 'test', title, objectOf({ lock, annotation }), run);
  return [scope.imports.join('\n'), options && `test.use(${options});`, `${test};`].filter(Boolean).join('\n\n');
}

/** The statement that sets the browser's date, if the config or the flow has a `clock`. */
export function clockCode(config: Config, flow?: ClockSettings): string[] {
  const time = browserTimeOf(config, flow).startsAt?.toString({ timeZoneName: 'never' });
  return time ? [`await page.clock.install({ time: new Date(${stringOf(time)}) });`] : [];
}

/** The flow's steps, with a `test.step` around those of each item. */
function itemsCode(flow: Flow, { steps }: Recording, scope: FlowScope): string[] {
  const groups: { item?: Item; lines: string[] }[] = [];
  for (const [index, step] of steps.entries()) {
    const item = itemOf(flow, steps, index);
    if (index === 0 || groups.at(-1)?.item !== item) groups.push({ item, lines: [] });
    groups.at(-1)?.lines.push(...stepCode(step, scope));
  }
  return groups.map(({ item, lines }) =>
    item
      ? `await test.step(${scope.context.secrets.title(item.text)}, async () => {\n${lines.join('\n')}\n});`
      : lines.join('\n'),
  );
}

function whyNotRun(
  { draft, fromSeed, finding, recording, as }: Flow,
  { config, accounts }: ExportContext,
): string | undefined {
  if (draft) return 'it is a draft';
  if (fromSeed) return 'it needs the data to be reset before and after it';
  if (finding === 'warning') return 'its failure is only a warning';
  if (!holdsTestData(config)) return 'it changes data, and the app is on another machine that testData does not list';
  const endsSavedSession =
    recording && accounts.codeOf(as) && !accounts.canSignIn(as) && endsSession(recording, config);
  return endsSavedSession ? 'it would end a saved session that the other tests need' : undefined;
}

function endsSession({ steps, afterwards }: Recording, { auth }: Config): boolean {
  const ends = ({ goto, click }: Step): boolean =>
    goto
      ? signsOut(goto, auth.signOutPath)
      : /^\W*(log|sign)[ -]?(out|off)\W*$/i.test(click?.name ?? click?.text ?? '');
  return [...steps, ...afterwards].some(ends);
}

function obstacleIn({ steps, afterwards }: Recording, { flows }: Config): string | undefined {
  return [...steps, ...afterwards].map(({ run }) => run && whyNotRunnable(functionOf(run, flows.dir))).find(Boolean);
}
