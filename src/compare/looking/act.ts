// Carries out a probe's action on an open page, with the write guard on.

import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import type { Visit } from '../../browser/visit.ts';
import { click, waitForReaction } from '../../checks/controls/click.ts';
import type { Config } from '../../config/resolve.ts';
import type { Acted } from '../action-differences.ts';
import type { ElementAction } from '../probe.ts';
import { findControl, findInput } from './find-element.ts';
import { readsOf } from './safe-reads.ts';
import { useInput } from './use-inputs.ts';

const OPENING = { quiet: 1000, atMost: 1000 };

/** Undefined if the page has no such element. `load` holds the requests of the page's first load. */
export async function act(
  action: ElementAction,
  visit: Visit,
  load: PageLoad,
  config: Config,
): Promise<Acted | undefined> {
  const { tab } = visit;
  const guard = visit.guard as WriteGuard;
  if (action.opener) {
    if (!(await act(action.opener, visit, load, config))) return undefined;
    await visit.until(() => tab.call(isAtRest), OPENING);
  }
  // A page that waits for a held request may lack the element only for that reason.
  const missing = (): Acted | undefined =>
    action.seemsLost && !guard.blocked.size ? { lacksElement: true } : undefined;
  if (action.kind === 'press') {
    const control = await findControl(action.control, visit);
    if (!control) return missing();
    await click(control.index, guard, load, { tab, config });
    await waitForReaction(visit);
    return {};
  }
  // This version's own element, since its form has this version's address.
  const input = await findInput(action.input, visit);
  if (!input) return missing();
  // A tab may have loaded the list that its filter asks for again.
  const answered = tab.requests.filter((request) => request.method() === 'GET' && request.existingResponse());
  const urls = [...load.urls, ...answered.map((request) => request.url())];
  await guard.beforePress(readsOf(input, { ...load, urls }, config.appUrl));
  return useInput(action, input, visit);
}

// Runs inside the page. Whether a popover has stopped moving. A spinner never does.
function isAtRest(): boolean {
  return document
    .getAnimations()
    .every(({ playState, effect }) => playState !== 'running' || effect?.getTiming().iterations === Infinity);
}
