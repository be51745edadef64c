import axe from 'axe-core';
import type { Frame } from 'playwright-core';
import type { Readable } from '../browser/view/read-page.ts';
import { isAppUrl } from '../config/app-address.ts';
import { isBug } from '../system/errors.ts';
import { plural } from '../system/text.ts';
import { within } from '../system/waiting.ts';
import type { CheckContext, PageCheck } from './page-check.ts';

const OPTIONS = { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], iframes: false, resultTypes: ['violations'] };
/** The axe rules that apply only to a whole page, and are therefore turned off for frames. */
const PAGE_RULES = ['document-title', 'html-has-lang', 'bypass', 'meta-viewport'];
const FRAME_OPTIONS = { ...OPTIONS, rules: Object.fromEntries(PAGE_RULES.map((id) => [id, { enabled: false }])) };
const MAX_FRAMES = 20;
const FRAME_TIMEOUT = 15_000;

export const check: PageCheck = {
  needsDocument: true,
  async run(context) {
    const { tab, log } = context;
    await tab.call(untilAnimationsEnd);
    const violations = [...(await runAxe(tab, OPTIONS)), ...(await violationsInFrames(context))];
    return [...Map.groupBy(violations, ({ id, help }) => `Accessibility: ${help} (${id})`)].map(([key, ofRule]) => {
      const evidence = ofRule.flatMap(({ targets }) => targets).join(', ');
      log.note('axe', `${ofRule[0]?.id} at ${evidence}`);
      return { kind: 'assertion', message: key, key, evidence };
    });
  },
};

interface AxeViolation {
  id: string;
  help: string;
  targets: string[];
}

/** Runs axe in the app's own frames. Third-party frames are skipped, since the app's team cannot fix them. */
async function violationsInFrames({ tab, config, extras }: CheckContext): Promise<AxeViolation[]> {
  const isOwn = (frame: Frame | null): boolean =>
    frame !== null &&
    (frame.url().startsWith('about:') || frame.url().startsWith('blob:')
      ? isOwn(frame.parentFrame())
      : isAppUrl(frame.url(), config));
  const frames = tab.page.frames().filter((frame) => frame.parentFrame() && isOwn(frame));
  const results = await Promise.all(
    frames.slice(0, MAX_FRAMES).map((frame) =>
      // A frame may be removed while it is checked.
      within(FRAME_TIMEOUT, checkFrame(frame)).catch((error) => (isBug(error) ? Promise.reject(error) : undefined)),
    ),
  );
  const unchecked = frames.length - results.filter(Boolean).length;
  if (unchecked > 0) extras.remarks.push(`Accessibility could not be checked in ${plural(unchecked, 'frame')}.`);
  return results.flatMap((violations) => violations ?? []);
}

/** Runs axe in one frame. Undefined if its `sandbox` attribute forbids scripts, since axe needs timers. */
async function checkFrame(frame: Frame): Promise<AxeViolation[] | undefined> {
  const element = await frame.frameElement();
  if (!(await element.isVisible())) return [];
  if ((await element.getAttribute('sandbox'))?.includes('allow-scripts') === false) return undefined;
  const address = frame.url().split('?')[0];
  const violations = await runAxe(frame, FRAME_OPTIONS);
  return violations.map((one) => ({
    ...one,
    targets: one.targets.map((target) => `${target} in the frame ${address}`),
  }));
}

function runAxe(document: Readable, options: object): Promise<AxeViolation[]> {
  // `define` and `module` are hidden, or axe would register itself with the page's module loader.
  return document.evaluate(`((define, module) => {
    ${axe.source};
    return axe.run(document, ${JSON.stringify(options)});
  })().then(({ violations }) =>
    violations.map(({ id, help, nodes }) => ({ id, help, targets: nodes.map(({ target }) => target.join(' ')) })))`);
}

// Runs inside the page. Waits for animations, even chained ones, since text in mid-fade would fail the contrast rule.
async function untilAnimationsEnd(): Promise<void> {
  const running = (): Animation[] =>
    document
      .getAnimations()
      .filter(
        ({ playState, effect, timeline }) =>
          playState === 'running' &&
          timeline === document.timeline &&
          Number.isFinite(effect?.getComputedTiming().endTime),
      );
  for (let poll = 0; poll < 100 && running().length > 0; poll++)
    await new Promise((resolve) => setTimeout(resolve, 50));
}
