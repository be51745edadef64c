import { withPanelShown } from '../../browser/hide-panel.ts';
import type { Tab } from '../../browser/page/tab.ts';
import type { Config } from '../../config/resolve.ts';
import type { RouteAttempt } from '../driver.ts';
import { type PanelAnswer, parseAnswer } from './answer.ts';
import type { KnownOptions } from './known-options.ts';
import { PANEL_WAIT, pageScript } from './page-script.ts';

interface PanelRun {
  tab: Tab;
  attempt: RouteAttempt;
  config: Config;
  options: KnownOptions;
  signal: AbortSignal;
}

const NO_RESULTS = { passCount: 0, failCount: 0, httpStatus: 0, carried: false, errors: [] };

/** Runs the audit extension's checks in a tab of the runner's own browser, and waits for their end. */
export function runPanel({ tab, attempt, config, options, signal }: PanelRun): Promise<PanelAnswer> {
  const script = pageScript(config, attempt, { settle: 0, panelWait: PANEL_WAIT, list: options.wanted });
  return withPanelShown(tab, config, async () => {
    while (true) {
      signal.throwIfAborted();
      const answer = parseAnswer(await tab.evaluate(script), attempt.token);
      if (!answer) return { ...NO_RESULTS, state: 'unreadable', at: tab.page.url() };
      options.add(answer.options);
      if (answer.state !== 'running') return answer;
    }
  });
}
