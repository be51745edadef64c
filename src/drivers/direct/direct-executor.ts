import { type OwnBrowser, withTimeout } from '../../browser/own-browser.ts';
import { evidenceText, takeScreenshot, takeThumbnail } from '../../browser/page/evidence.ts';
import { outcomeOfError, watched } from '../../browser/page/supervise.ts';
import { RoleTab } from '../../browser/role-tab.ts';
import type { CheckMemory, Extras } from '../../checks/page-check.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import { routeUrl } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import type { Job } from '../../results/job.ts';
import type { Outcome, SignIn } from '../../results/outcome.ts';
import { isPass } from '../../results/outcome.ts';
import type { SnapshotStore } from '../../state/snapshots.ts';
import type { Attempt, AttemptReport, DriverContext, Executor, RouteAttempt, SessionKey } from '../driver.ts';
import { injectContentScripts } from '../panel/content-scripts.ts';
import type { KnownOptions } from '../panel/known-options.ts';
import { auditRoute } from './audit-route.ts';
import type { BrowserSetup } from './browser-limits.ts';

export interface DirectContext extends DriverContext, BrowserSetup {
  browser: OwnBrowser;
  /** The panel's options, as this role has seen them. */
  options: KnownOptions;
  snapshots: SnapshotStore;
  memory: CheckMemory;
  routeOfJob(job: Job): Route;
}

const SIGNED_OUT_MEANWHILE: Outcome = { kind: 'inconclusive', detail: 'Another route kept signing this role out.' };

/** Audits one route after another in one worker's tab. */
export class DirectExecutor implements Executor {
  readonly #roleTab: RoleTab;

  constructor(
    private readonly context: DirectContext,
    key: SessionKey,
  ) {
    this.#roleTab = new RoleTab(context.browser, context.config, key);
  }

  async run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport> {
    const route = this.context.routeOfJob(attempt.job);
    const url = routeUrl(this.context.config.appUrl, route.path);
    try {
      const obstacle = await this.#roleTab.ensureSignedIn(url, signal);
      return obstacle ? { outcome: obstacle } : await this.#audit({ ...attempt, route, url }, signal);
    } catch (error) {
      await this.#roleTab.closeTab();
      if (signal.aborted) throw error;
      return { outcome: outcomeOfError(error, attempt.job) };
    }
  }

  signIn(job: Job, options: { anew: boolean }, signal: AbortSignal): Promise<SignIn> {
    const { config, routeOfJob } = this.context;
    return this.#roleTab.signIn(routeUrl(config.appUrl, routeOfJob(job).path), options, signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#roleTab[Symbol.asyncDispose]();
  }

  async #audit(attempt: RouteAttempt, interrupt: AbortSignal): Promise<AttemptReport> {
    const { config, artifacts, sessions, browser, redact, contentScripts, remarks } = this.context;
    const { role } = this.#roleTab;
    const { job, token } = attempt;
    const { tab, isNew, end } = await this.#roleTab.lease(interrupt);
    if (isNew && contentScripts) await withTimeout(injectContentScripts(tab, contentScripts));
    const pressing = checksOfRoute(config.pageChecks, attempt.route).controls ? config.deadline : 0;
    const timeout = 3 * config.navigationTimeout + config.deadline + pressing + 60_000;
    const visit = tab.begin(attempt.route);
    const extras: Extras = { remarks: [...remarks], images: new Map(), onPass: [] };
    const audit = {
      ...this.context,
      tab,
      visit,
      attempt,
      role,
      extras,
      snapshots: this.context.snapshots.of(job),
      newContext: () => browser.newContext(job.device, role.session, { serviceWorkers: 'block' }),
    };
    const { outcome, isResponsive } = await watched(tab, config, timeout, interrupt, async (signal) => {
      const checked = await auditRoute({ ...audit, signal });
      if (checked.kind === 'checked') await this.context.onPage?.(job, { tab, config, redact, signal });
      return checked;
    });

    const hasFindings = outcome.kind === 'checked' && outcome.checks.failures.length > 0;
    const canBeShown = isResponsive && (outcome.kind === 'checked' || outcome.kind === 'skipped');
    const screenshot = canBeShown && hasFindings && !artifacts.isFull ? await takeScreenshot(tab) : undefined;
    const thumbnail = canBeShown && artifacts.hasRoomToSpare ? await takeThumbnail(tab) : undefined;
    const wasRedirected = outcome.kind !== 'signed-out' && tab.page.url() !== attempt.url;
    const signs = { signsOut: job.hasSideEffects === true, wasRedirected };
    if (!isResponsive) await this.#roleTab.closeTab();
    if (!(await end(signs)) && outcome.kind !== 'incident') return { outcome: SIGNED_OUT_MEANWHILE };
    if (isPass(outcome) && this.context.savesSnapshots) for (const act of extras.onPass) act();
    if (hasFindings && [403, 404].includes(outcome.checks.httpStatus ?? 0)) sessions.noteDenial(role, attempt.url);

    // By now the redactor also knows the values that this page gave the session.
    const attachments = [
      ...artifacts.attach(token, 'screenshot', 'jpg', screenshot),
      ...artifacts.attach(token, 'evidence', 'txt', hasFindings ? evidenceText(visit.log, redact) : undefined),
      ...[...extras.images].flatMap(([name, image]) => artifacts.attach(token, name, 'png', image)),
      ...artifacts.attach(token, 'thumbnail', 'jpg', thumbnail),
    ];
    return { outcome, attachments };
  }
}
