import type { OwnChrome } from '../../browser/own-chrome.ts';
import { accountOf } from '../../config/accounts.ts';
import type { Config } from '../../config/resolve.ts';
import { MAX_ROUTES } from '../../config/routes.ts';
import { redactorFor } from '../../config/secrets.ts';
import { messageOf, SetupError } from '../../config/setup-error.ts';
import type { Attempt, Observation, Outcome, Seat, Session, SignIn } from '../../results/driver.ts';
import type { Artifacts } from '../../results/events.ts';
import { printable } from '../../results/wording.ts';
import type { ArtifactStore } from '../../state/artifacts.ts';
import { abortable, within } from '../../system/waiting.ts';
import { KnownOptions } from '../page-script/known-options.ts';
import { type Audit, auditRoute } from './audit-route.ts';
import { hidePanel } from './hide-panel.ts';
import { Tab, type Visit } from './tab.ts';

/** What the sessions of one driver know together. */
export interface Shared {
  config: Config;
  artifacts: ArtifactStore;
  signedIn: Set<string>;
  /** Addresses that a page has waited for in vain. */
  silent: Set<string>;
  /** By role. */
  options: Map<string, KnownOptions>;
  /** The attempts in flight, and whether each has had a neighbour. */
  inFlight: Set<{ hasOverlapped: boolean }>;
  /**
   * Tabs share a context, which is fastest, until a record turns out not to be safe from its neighbours. From then on
   * each session has a context of its own.
   */
  keepsApart: boolean;
}

/** Reused tabs grow. */
const VISITS_PER_TAB = 25;

export class DirectSession implements Session {
  #tab?: { tab: Tab; lane: number };

  constructor(
    private readonly shared: Shared,
    private readonly chrome: OwnChrome,
    private readonly seat: Seat,
    private readonly ownLane: number,
    private readonly onDispose: () => void,
  ) {}

  async audit(attempt: Attempt, signal: AbortSignal): Promise<Observation> {
    const { inFlight } = this.shared;
    const mine = { hasOverlapped: inFlight.size > 0 };
    for (const other of inFlight) other.hasOverlapped = true;
    inFlight.add(mine);
    try {
      const obstacle = await this.#signInFirst(attempt, signal);
      if (obstacle) return { outcome: obstacle };

      const { tab, lane } = await abortable(this.#readyTab(), signal);
      const visit = tab.begin(attempt.route);
      const { outcome, answer } = await this.#auditUnlessHung(tab, visit, attempt, signal);
      // After anything but a page that answered, the tab may still be busy with it.
      if (!answer) await this.#closeTab();
      const isUnsafe = answer && (answer.state === 'unreadable' || (answer.option && !answer.echo));
      if (isUnsafe && lane === 0 && mine.hasOverlapped) {
        this.shared.keepsApart = true;
        return { outcome: { kind: 'inconclusive', detail: "Another tab kept writing over this route's record." } };
      }
      const hasFailed = outcome.kind === 'audited' && outcome.checks.failCount > 0;
      return { outcome, artifacts: hasFailed ? await this.#keepEvidence(tab, visit, attempt) : undefined };
    } catch (error) {
      if (signal.aborted || error instanceof SetupError) throw error;
      await this.#closeTab();
      return {
        outcome: browserDown(`Chrome lost the tab of ${attempt.route.path}: ${messageOf(error).split('\n')[0]}`),
      };
    } finally {
      inFlight.delete(mine);
    }
  }

  async signIn(url: string, signal: AbortSignal): Promise<SignIn> {
    const result = await this.chrome.signIn({ ...this.seat, lane: this.#lane }, url, signal);
    if (result.kind === 'signed-in') this.shared.signedIn.add(this.seat.role);
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#closeTab();
    this.onDispose();
  }

  get #lane(): number {
    return this.shared.keepsApart ? this.ownLane : 0;
  }

  /** A role's public pages are swept as that role too, so it signs in before its first route. */
  async #signInFirst({ url }: Attempt, signal: AbortSignal): Promise<Outcome | undefined> {
    if (!this.seat.role || this.shared.signedIn.has(this.seat.role)) return undefined;
    const { login, card } = accountOf(this.shared.config, this.seat.section);
    const result = login || card ? await this.signIn(url, signal) : undefined;
    if (!result || !('detail' in result)) return undefined;
    return result.kind === 'failed'
      ? { kind: 'signed-out', landedOn: 'the sign-in page' }
      : { kind: 'locked-out', detail: result.detail };
  }

  async #readyTab(): Promise<{ tab: Tab; lane: number }> {
    const lane = this.#lane;
    const open = this.#tab;
    if (open?.lane === lane && !open.tab.isGone && open.tab.visits < VISITS_PER_TAB) return open;
    await this.#closeTab();
    const page = await within(90_000, this.chrome.newTab({ ...this.seat, lane }));
    if (!page) throw new Error('no new tab opens');
    this.#tab = { tab: new Tab(page, this.shared.config, this.shared.silent), lane };
    await hidePanel(page, this.shared.config);
    return this.#tab;
  }

  async #auditUnlessHung(tab: Tab, visit: Visit, attempt: Attempt, interrupt: AbortSignal): Promise<Audit> {
    const { config } = this.shared;
    const options = this.shared.options.getOrInsertComputed(
      this.seat.role,
      () => new KnownOptions(config.appUrl, MAX_ROUTES),
    );
    const over = new AbortController();
    const signal = AbortSignal.any([interrupt, over.signal]);
    const hung = tab
      .hangs(Math.min(15_000, Math.max(config.deadline, 3000)), signal)
      .then((): Audit => ({ outcome: browserDown(`The tab hung on ${attempt.route.path}.`) }));
    const overdue: Audit = {
      outcome: { kind: 'unaudited', reason: 'timeout', detail: 'The page never gave a last answer.' },
    };
    try {
      const work = Promise.race([auditRoute({ tab, visit, attempt, config, options, signal }), hung]);
      return (await within(3 * config.navigationTimeout + config.deadline + 60_000, work)) ?? overdue;
    } finally {
      over.abort();
    }
  }

  async #keepEvidence({ page }: Tab, { faults }: Visit, { token }: Attempt): Promise<Artifacts | undefined> {
    const { artifacts, config } = this.shared;
    if (artifacts.isFull) return undefined;
    const picture = await page
      .screenshot({ type: 'jpeg', quality: 60, scale: 'css', caret: 'initial', timeout: 5000 })
      .catch(() => undefined);
    const heard = printable(redactorFor(config)([...new Set(faults.evidence)].join('\n')));
    return {
      screenshot: picture && artifacts.append(token, 'screenshot', picture),
      evidence: heard ? artifacts.append(token, 'evidence', `${heard}\n`) : undefined,
    };
  }

  async #closeTab(): Promise<void> {
    const open = this.#tab;
    this.#tab = undefined;
    await open?.tab.close();
  }
}

function browserDown(detail: string): Outcome {
  return { kind: 'incident', cause: 'browser-down', detail };
}
