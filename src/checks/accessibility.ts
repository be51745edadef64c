import axe from 'axe-core';
import type { PageCheck } from './page-check.ts';

const OPTIONS = { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], iframes: false, resultTypes: ['violations'] };

export const check: PageCheck = {
  needsDocument: true,
  async run({ tab, log }) {
    await tab.call(untilAnimationsEnd);
    // `define` and `module` are hidden, or axe would hand itself to the page's loader.
    const violations = await tab.evaluate<axe.Result[]>(`((define, module) => {
      ${axe.source};
      return axe.run(document, ${JSON.stringify(OPTIONS)});
    })().then((results) => results.violations)`);
    return violations.map(({ id, help, nodes }) => {
      const evidence = nodes.map(({ target }) => target.join(' ')).join(', ');
      log.note('axe', `${id} at ${evidence}`);
      const key = `Accessibility: ${help} (${id})`;
      return { kind: 'assertion', message: key, key, evidence };
    });
  },
};

// Runs inside the page. Text that is half-way through a fade-in has too little contrast. One animation may start the next.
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
