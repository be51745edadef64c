import { type PageLoad, recordLoad } from '../browser/gate/page-load.ts';
import { hasDevTools } from '../browser/page/tab.ts';
import type { Control } from '../browser/view/controls.ts';
import { readControls } from '../browser/view/controls.ts';
import { readPage } from '../browser/view/dom.ts';
import { hazardOf } from '../config/hazards.ts';
import { some } from '../system/text.ts';
import { identityOf, labelOf, press } from './controls/press.ts';
import type { CheckContext, PageCheck, Press } from './page-check.ts';

const MAX_CONTROLS = 40;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { tab, config, extras, redact } = context;
    if (!hasDevTools(tab.page))
      return void extras.remarks.push('No control was pressed, as Firefox cannot block every write.');
    const { controls } = await readPage(tab, { controls: readControls });
    const distinct = [...Map.groupBy(controls, identityOf).values()];
    const firstOfEach = (groups: Control[][]): Control[] => groups.flatMap(([first]) => first ?? []);
    const safe = firstOfEach(distinct.filter((alike) => !alike.some(isHazardous)));
    const unsafe = firstOfEach(distinct.filter((alike) => alike.some(isHazardous)));
    const load = await recordLoad(tab.requests, config);
    const endAt = Date.now() + config.deadline;
    const presses: (Press & { control: Control })[] = [];
    for (const control of safe.slice(0, MAX_CONTROLS)) {
      if (Date.now() > endAt) break;
      presses.push({ control, ...(await (control.isInLayout ? pressOnce : press)(control, load, context)) });
    }

    const remark = (words: string, labels: string[]): void => {
      if (labels.length > 0) extras.remarks.push(`${words}: ${some([...new Set(labels.map(redact))], 10)}.`);
    };
    for (const [limit, group] of Map.groupBy(presses, ({ limit }) => limit)) {
      const labels = group.map(({ control, blocked }) => labelOf(control) + (blocked ? ` (${blocked})` : ''));
      if (limit) remark(`Not fully checked, as ${limit}`, labels);
    }
    remark('Not pressed, as it may sign out or destroy', unsafe.map(labelOf));
    remark('Not pressed, for lack of time', safe.slice(presses.length).map(labelOf));
    return presses.some(({ found }) => found) ? presses.flatMap(({ found = [] }) => found) : undefined;
  },
};

/** Every route that shows the control gets the same verdict, whichever came first. */
function pressOnce(control: Control, load: PageLoad, context: CheckContext): Promise<Press> {
  const { presses } = context.memory;
  const identity = identityOf(control);
  const earlier = presses.get(identity);
  // One that was cut off with its attempt says nothing.
  if (earlier) return earlier.catch(() => press(control, load, context));
  const failedBefore = context.log.traffic.failed.length;
  const pressing = press(control, load, context);
  presses.set(identity, pressing);
  const forget = (): boolean => presses.delete(identity);
  // A failed request could be an outage, and is not held against later routes.
  pressing.then(() => context.log.traffic.failed.length > failedBefore && forget(), forget);
  return pressing;
}

function isHazardous({ name, hints }: Control): boolean {
  const hazard =
    hazardOf('', { text: name }) ??
    (/delete|destroy|remove|trash|danger|(log|sign)[_-]?(out|off)/i.test(hints) || undefined);
  return hazard !== undefined;
}
