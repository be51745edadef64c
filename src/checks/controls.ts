import pLimit, { type LimitFunction } from 'p-limit';
import { recordLoad } from '../browser/gate/page-load.ts';
import { hasDevTools } from '../browser/page/tab.ts';
import { type Control, readControls } from '../browser/view/controls.ts';
import { readPage } from '../browser/view/read-page.ts';
import { hazardOf } from '../config/hazards.ts';
import { shortList } from '../system/text.ts';
import { identityOf, labelOf, Presser } from './controls/press.ts';
import type { CheckContext, CheckMemory, PageCheck, Press } from './page-check.ts';

const MAX_CONTROLS = 40;
/** A further tab costs a page load, so it is opened only for this many controls. */
const CONTROLS_PER_TAB = 10;

/** Limits the tabs for button presses to `workers` per role, browser and device, so that their caches stay warm. */
const tabLimits = new WeakMap<CheckMemory, LimitFunction>();

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { tab, extras, redact } = context;
    if (!hasDevTools(tab.page))
      return void extras.remarks.push(
        'No control was pressed, as Firefox cannot block every request that changes data.',
      );
    const { controls } = await readPage(tab, { controls: readControls });
    const distinct = [...Map.groupBy(controls, identityOf).values()];
    const firstOfEach = (groups: Control[][]): Control[] => groups.flatMap(([first]) => first ?? []);
    const safe = firstOfEach(distinct.filter((alike) => !alike.some(isHazardous)));
    const unsafe = firstOfEach(distinct.filter((alike) => alike.some(isHazardous)));
    const results = await pressEach(safe.slice(0, MAX_CONTROLS), context);
    const presses = safe.flatMap((control) => (results.has(control) ? { control, ...results.get(control) } : []));

    const remark = (reason: string, labels: string[]): void => {
      if (labels.length > 0) extras.remarks.push(`${reason}: ${shortList([...new Set(labels.map(redact))], 10)}.`);
    };
    for (const [limit, group] of Map.groupBy(presses, ({ limit }) => limit)) {
      const labels = group.map(({ control, blocked }) => labelOf(control) + (blocked ? ` (${blocked})` : ''));
      if (limit) remark(`Not fully checked, as ${limit}`, labels);
    }
    remark('Not pressed, as the control may sign out or delete data', unsafe.map(labelOf));
    remark(
      'Not pressed, as the route reached its limit on time or on controls',
      safe.filter((control) => !results.has(control)).map(labelOf),
    );
    return presses.some(({ found }) => found) ? presses.flatMap(({ found = [] }) => found) : undefined;
  },
};

/** Presses the controls in parallel, until the route's deadline has passed. */
async function pressEach(controls: Control[], context: CheckContext): Promise<Map<Control, Press>> {
  const { tab, config, memory, signal } = context;
  const load = await recordLoad(tab.requests, config);
  const inFreeTab = tabLimits.getOrInsertComputed(memory, () => pLimit(config.workers));
  const endAt = Date.now() + config.deadline;
  const results = new Map<Control, Press>();
  // Press shared-layout controls last: their results may be cached, and the first press must really load the page.
  // Menus go first, since the page can usually be used again after one.
  const rank = ({ isInLayout, kind }: Control): number => (isInLayout ? 2 : Number(kind !== 'menu'));
  const waiting = controls.toSorted((a, b) => rank(a) - rank(b));
  const goesOn = (): boolean => waiting.length > 0 && Date.now() <= endAt && !signal.aborted;
  const pressOnOneLoad = async (mayPress = goesOn): Promise<void> => {
    await using presser = new Presser(load, context);
    const press = (control: Control): Promise<Press> => presser.press(control);
    while (mayPress() && (await presser.undo())) {
      const control = waiting.shift();
      if (!control) return;
      results.set(control, await (control.isInLayout ? pressOnce(control, press, context) : press(control)));
    }
  };
  const pressInTurn = async (): Promise<void> => {
    while (goesOn()) await inFreeTab(pressOnOneLoad);
  };

  // Some servers rotate the session cookie on each visit, and reject old ones. If so, use one tab at a time.
  const cookies = await sessionCookiesOf(context);
  const tabs = Math.min(config.workers, Math.ceil(waiting.length / CONTROLS_PER_TAB));
  if (tabs > 1) await inFreeTab(pressOnOneLoad, () => goesOn() && results.size === 0);
  const atOnce = cookies === (await sessionCookiesOf(context)) ? tabs : 1;
  await Promise.all(Array.from({ length: atOnce }, pressInTurn));
  return results;
}

async function sessionCookiesOf({ tab }: CheckContext): Promise<string> {
  const cookies = await tab.page.context().cookies();
  return `${cookies.flatMap(({ name, value, httpOnly }) => (httpOnly ? `${name}=${value}` : [])).sort()}`;
}

/** Presses a shared-layout control, such as a header button, on the first route only, and reuses that result. */
function pressOnce(
  control: Control,
  pressNow: (control: Control) => Promise<Press>,
  { memory: { presses }, log }: CheckContext,
): Promise<Press> {
  const identity = identityOf(control);
  const earlier = presses.get(identity);
  // The earlier press rejects if its route was aborted. In that case, press the control here.
  if (earlier) return earlier.catch(() => pressNow(control));
  const failedBefore = log.traffic.failed.length;
  const pressing = pressNow(control);
  presses.set(identity, pressing);
  const forget = (): boolean => presses.delete(identity);
  // A failed request could be an outage, so later routes press the control again.
  pressing.then(() => log.traffic.failed.length > failedBefore && forget(), forget);
  return pressing;
}

export function isHazardous({ name, hints }: Pick<Control, 'name' | 'hints'>): boolean {
  const hasHazardousHint = /delete|destroy|remove|trash|danger|(log|sign)[_-]?(out|off)/i.test(hints);
  return hasHazardousHint || hazardOf('', { text: name }) !== undefined;
}
