import type { Control } from '../browser/view/controls.ts';
import { readControls } from '../browser/view/controls.ts';
import { readPage } from '../browser/view/dom.ts';
import { hazardOf } from '../config/hazards.ts';
import { plural, some } from '../system/text.ts';
import { labelOf, press } from './controls/press.ts';
import type { CheckContext, Found, PageCheck, Press } from './page-check.ts';

const MAX_CONTROLS = 40;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { tab, config, extras, redact } = context;
    const { controls } = await readPage(tab, config.auditPanel.panelId, { controls: readControls });
    const distinct = [...Map.groupBy(controls, labelOf)];
    const safe = distinct.filter(([, alike]) => !alike.some(isHazardous));
    const endAt = Date.now() + config.deadline;
    const found: Found[] = [];
    const limits: [label: string, limit: string][] = [];
    let pressed = 0;
    for (const [label, [first]] of safe.slice(0, MAX_CONTROLS)) {
      if (Date.now() > endAt) break;
      const result = await (first?.isInLayout ? pressOnce(label, context) : press(label, context));
      found.push(...result.found);
      if (result.limit) limits.push([label, result.limit]);
      pressed++;
    }

    const named = (pairs: [string, unknown][]): string =>
      some(
        pairs.map(([label]) => redact(label)),
        10,
      );
    for (const [limit, pairs] of Map.groupBy(limits, ([, limit]) => limit)) {
      extras.remarks.push(`Not fully checked, as ${limit}: ${named(pairs)}.`);
    }
    const unsafe = distinct.filter((one) => !safe.includes(one));
    if (unsafe.length > 0) extras.remarks.push(`Not pressed, as it may sign out or destroy: ${named(unsafe)}.`);
    if (pressed < safe.length)
      extras.remarks.push(`Not pressed, for lack of time: ${plural(safe.length - pressed, 'control')}.`);
    return pressed > 0 ? found : undefined;
  },
};

/** Every route that shows the control gets the same verdict, whichever came first. */
function pressOnce(label: string, context: CheckContext): Promise<Press> {
  const { presses } = context.memory;
  const earlier = presses.get(label);
  // One that was cut off with its attempt says nothing.
  if (earlier) return earlier.catch(() => press(label, context));
  const failedBefore = context.log.traffic.failed.length;
  const pressing = press(label, context);
  presses.set(label, pressing);
  const forget = (): boolean => presses.delete(label);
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
