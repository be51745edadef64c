import axe from 'axe-core';
import type { PageCheck } from './page-check.ts';

const OPTIONS = { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], iframes: false, resultTypes: ['violations'] };

export const check: PageCheck = {
  needsDocument: true,
  async run({ tab, log, config }) {
    const scope = { exclude: [`[id=${JSON.stringify(config.auditPanel.panelId)}]`] };
    // `define` and `module` are hidden, or axe would hand itself to the page's loader.
    const violations = await tab.evaluate<axe.Result[]>(`((define, module) => {
      ${axe.source};
      return axe.run(${JSON.stringify(scope)}, ${JSON.stringify(OPTIONS)});
    })().then((results) => results.violations)`);
    return violations.map(({ id, help, nodes }) => {
      const evidence = nodes.map(({ target }) => target.join(' ')).join(', ');
      log.note('axe', `${id} at ${evidence}`);
      const key = `Accessibility: ${help} (${id})`;
      return { kind: 'assertion', message: key, key, evidence };
    });
  },
};
