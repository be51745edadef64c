// A link may carry what the session holds, such as the latest search, and the versions' sessions have seen different
// requests. So before a link counts as leading elsewhere, its page is opened once more on both, in new sessions.

import { safeRouteOf } from './choosing/links.ts';
import type { BaseContent } from './judge/base-content.ts';
import { changedLinks } from './judge/changed-links.ts';
import type { Probe } from './probe.ts';
import { Trial } from './trial.ts';

export class LinkChecks {
  /** The further look at each page. */
  readonly #checks = new Map<Probe, Trial>();

  get trials(): Trial[] {
    return [...this.#checks.values()];
  }

  /** Whether the trial has to wait for that look. It loses its suspects if the link no longer differs there. */
  holdsBack(trial: Trial, known: BaseContent): boolean {
    const { changedLink, path } = trial.probe;
    if (!changedLink || changedLink.isNew || !trial.suspectsError) return false;
    const check = this.#checks.getOrInsertComputed(changedLink.on, (on) => new Trial(on, { mayFetch: false }));
    if (check.seen.head.length === 0) return true;
    const [base, head] = check.pairAt(0) ?? [];
    if (!base || !head) return false;
    const differs = changedLinks(base, head, known).some(({ after }) => safeRouteOf(after, head.appUrl) === path.head);
    if (!differs) trial.suspects = [];
    return false;
  }
}
