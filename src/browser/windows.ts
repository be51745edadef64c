import { browserTimeOf, type ClockSettings } from '../config/clock.ts';
import type { Target } from '../results/job.ts';
import type { SessionLoan } from './auth/session-loan.ts';
import type { Role } from './auth/session-store.ts';
import type { Contexts } from './contexts.ts';
import { closeQuickly } from './deadlines.ts';
import { isLocalChrome } from './engines/browser-names.ts';
import { WriteGuard } from './gate/write-guard.ts';
import { startClock } from './page/clock.ts';
import type { PageSettings } from './page/page-log.ts';
import { Tab } from './page/tab.ts';
import { traitsOfPolicy, type VisitPolicy } from './policies.ts';
import { TabCleaner } from './tab-cleaner.ts';

/** The tab of a visit, together with the state of its browser context. */
export interface VisitWindow {
  tab: Tab;
  /** Aborts when the browser has died. */
  browserEnded: AbortSignal;
  guard?: WriteGuard;
  /** Set only if the tab can be reused. `keep` returns it to the pool of idle tabs. */
  reuse?: { cleaner: TabCleaner; keep(): void };
  close(): Promise<void>;
}

export interface WindowOptions {
  role: Role;
  target: Target;
  policy: VisitPolicy;
  /** A flow's own `clock` and `timezone`, which win over the config's. */
  time?: ClockSettings;
  /** Opens a new browser context, and closes it afterwards, even if the policy reuses its tab. */
  needsOwnContext?: boolean;
}

/** Opens the windows for visits, and keeps those that can be used again. */
export class Windows {
  readonly #idle: { key: string; window: VisitWindow }[] = [];

  constructor(
    private readonly contexts: Contexts,
    private readonly settings: PageSettings,
  ) {}

  /** Returns an idle or new window whose cookies and storage are only those of the loan's session. */
  async take(options: WindowOptions, loan: SessionLoan): Promise<VisitWindow> {
    if (!reusesTab(options)) return this.#open(options, loan);
    const index = this.#idle.findIndex(({ key }) => key === keyOf(options));
    // If no idle window matches, close the oldest, so that there are never more windows than concurrent visits.
    const [idle] = this.#idle.splice(Math.max(index, 0), 1);
    const cleaner = index >= 0 ? idle?.window.reuse?.cleaner : undefined;
    const { sharesTabAmongRoles } = traitsOfPolicy(options.policy);
    if (idle && (sharesTabAmongRoles ? cleaner?.canSwitchTo(loan.given) : cleaner?.canServe(options.role))) {
      await cleaner?.reset(loan.given);
      const { startsAt } = browserTimeOf(this.settings.config, options.time);
      if (startsAt) await startClock(idle.window.tab.page.context(), startsAt);
      return idle.window;
    }
    await idle?.window.close();
    return this.#open(options, loan);
  }

  async closeIdle(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map(({ window }) => window.close()));
  }

  async #open(options: WindowOptions, loan: SessionLoan): Promise<VisitWindow> {
    const { settings } = this;
    const { target, policy } = options;
    const traits = traitsOfPolicy(policy);
    const { timezone, startsAt } = browserTimeOf(settings.config, options.time);
    const { context, browserEnded } = await this.contexts.open(target, loan.given, {
      acceptDownloads: traits.acceptsDownloads ?? false,
      serviceWorkers: traits.blocksServiceWorkers ? 'block' : 'allow',
      timezoneId: timezone,
    });
    try {
      if (startsAt) await startClock(context, startsAt);
      const guard = traits.blocksWrites ? await WriteGuard.over(context, settings) : undefined;
      const tab = new Tab(await context.newPage(), settings, traits);
      const close = async (): Promise<void> => {
        await guard?.[Symbol.asyncDispose]();
        await closeQuickly(context);
      };
      const window: VisitWindow = { tab, browserEnded, guard, close };
      if (!reusesTab(options)) return window;

      if (settings.config.chrome.headless && isLocalChrome(target.browser)) await hideToolbar(tab);
      const cleaner = new TabCleaner(tab, loan.given, loan.generation, settings.config.appUrl);
      window.reuse = { cleaner, keep: () => this.#idle.push({ key: keyOf(options), window }) };
      return window;
    } catch (error) {
      await closeQuickly(context);
      throw error;
    }
  }
}

function reusesTab({ policy, needsOwnContext }: WindowOptions): boolean {
  return traitsOfPolicy(policy).reusesTab === true && !needsOwnContext;
}

function keyOf({ role, target, policy, time }: WindowOptions): string {
  const user = traitsOfPolicy(policy).sharesTabAmongRoles ? '' : role.account.role;
  return JSON.stringify([user, target.browser, target.device, policy, time?.clock, time?.timezone]);
}

/** Goes fullscreen to hide the toolbar, which Chrome draws even when headless. Minimizing would slow screenshots. */
async function hideToolbar(tab: Tab): Promise<void> {
  const cdp = await tab.cdp();
  const { windowId } = await cdp.send('Browser.getWindowForTarget');
  await cdp.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'fullscreen' } });
}
