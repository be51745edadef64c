import type { Browsers, Visitor } from '../../browser/browsers.ts';
import { withTimeout } from '../../browser/deadlines.ts';
import { evidenceText, takeScreenshot, takeThumbnail } from '../../browser/page/evidence.ts';
import { outcomeOfError, watched } from '../../browser/page/supervise.ts';
import type { CheckMemory, Extras } from '../../checks/page-check.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import { routeUrl } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import type { Job } from '../../results/job.ts';
import type { Outcome, SignIn } from '../../results/outcome.ts';
import { isPass } from '../../results/outcome.ts';
import type { SnapshotStore } from '../../state/snapshots.ts';
import type { Attempt, AttemptReport, DriverContext, RouteAttempt } from '../driver.ts';
import { injectContentScripts } from '../panel/content-scripts.ts';
import type { KnownOptions } from '../panel/known-options.ts';
import type { BrowserSetup } from './browser-limits.ts';
import { type CheckedPage, checkRoute, type RouteContext } from './check-route.ts';
import { withLateFaults } from './late-faults.ts';

export interface DirectContext extends DriverContext, BrowserSetup {
  browsers: Browsers;
  /** The entries of the audit panel's page dropdown that this role has seen so far. */
  options: KnownOptions;
  snapshots: SnapshotStore;
  memory: CheckMemory;
  routeOfJob(job: Job): Route;
}

const SIGNED_OUT_MEANWHILE: Outcome = {
  kind: 'inconclusive',
  detail: 'Another route kept signing this role out while this route was being checked.',
};

/** Checks a route as its job's role, on its job's browser and device. */
export class DirectExecutor {
  readonly #visitor: Visitor;

  constructor(
    private readonly context: DirectContext,
    { section, browser, device }: Job,
  ) {
    this.#visitor = { role: context.sessions.roleOf(section), target: { browser, device } };
  }

  async run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport> {
    const { browsers, config, routeOfJob } = this.context;
    const route = routeOfJob(attempt.job);
    const url = routeUrl(config.appUrl, route.path);
    try {
      const obstacle = await browsers.ensureSignedIn(this.#visitor, url, signal);
      return obstacle ? { outcome: obstacle } : await this.#check({ ...attempt, route, url }, signal);
    } catch (error) {
      if (signal.aborted) throw error;
      return { outcome: outcomeOfError(error, attempt.job) };
    }
  }

  signIn(job: Job, { discardSession }: { discardSession: boolean }, signal: AbortSignal): Promise<SignIn> {
    const { browsers, config, routeOfJob } = this.context;
    const url = routeUrl(config.appUrl, routeOfJob(job).path);
    return browsers.signIn(this.#visitor, url, signal, { discardSession });
  }

  async #check(attempt: RouteAttempt, interrupt: AbortSignal): Promise<AttemptReport> {
    const { config, artifacts, sessions, browsers, redact, contentScripts, remarks } = this.context;
    const { job, token } = attempt;
    await using visit = await browsers.visit({ ...this.#visitor, policy: 'route', signal: interrupt });
    const { tab, role } = visit;
    if (visit.hasNewTab && contentScripts) await withTimeout(injectContentScripts(tab, contentScripts));
    const pressing = checksOfRoute(config.pageChecks, attempt.route).controls ? config.deadline : 0;
    const timeout = 3 * config.navigationTimeout + config.deadline + pressing + 60_000;
    const extras: Extras = { remarks: [...remarks], images: new Map(), onPass: [] };
    const snapshots = this.context.snapshots.of(job);
    const shown: CheckedPage = {};
    const { outcome, isResponsive } = await watched(tab, config, timeout, interrupt, (signal) =>
      this.#checkAndLookAhead({ ...this.context, visit, tab, attempt, role, extras, snapshots, shown, signal }),
    );

    const failed = visit.log.traffic.failed.map(({ signature }) => signature);
    this.context.memory.failedRequests.set(attempt.url, failed);
    if (!isResponsive) await visit[Symbol.asyncDispose]();
    const wasRedirected = outcome.kind !== 'signed-out' && (shown.url ?? tab.page.url()) !== attempt.url;
    const isIntact = await visit.returnSession({ isSignOut: job.hasSideEffects, looksSignedOut: () => wasRedirected });
    if (!isIntact && outcome.kind !== 'incident') return { outcome: SIGNED_OUT_MEANWHILE };
    if (isPass(outcome) && this.context.savesSnapshots) for (const act of extras.onPass) act();
    const hasFindings = findingsOf(outcome) > 0;
    const httpStatus = outcome.kind === 'checked' ? outcome.checks.httpStatus : undefined;
    if (hasFindings && (httpStatus === 403 || httpStatus === 404)) sessions.noteDenial(role, attempt.url);

    // Save the attachments last: by now `redact` also masks the session tokens that this page set.
    const attachments = [
      ...artifacts.attach(token, 'screenshot', 'jpg', shown.screenshot),
      ...artifacts.attach(token, 'evidence', 'txt', hasFindings ? evidenceText(visit.log, redact) : undefined),
      ...[...extras.images].flatMap(([name, image]) => artifacts.attach(token, name, 'png', image)),
      ...artifacts.attach(token, 'thumbnail', 'jpg', shown.thumbnail),
    ];
    return { outcome, attachments };
  }

  /** Checks the route, then fast-forwards its timers. Screenshots come first, since a timer may hide a toast. */
  async #checkAndLookAhead(context: RouteContext): Promise<Outcome> {
    const { artifacts, onPage, isUnreported } = this.context;
    const { tab, attempt, config, redact, shown, signal } = context;
    // An unreported sweep takes the few screenshots that it needs itself, in `onPage`.
    const screenshot = async (): Promise<Buffer | undefined> =>
      isUnreported || artifacts.isFull || tab.isNavigating ? undefined : takeScreenshot(tab);
    const checked = await checkRoute(context);
    shown.url = tab.page.url();
    if (checked.kind === 'checked') await onPage?.(attempt.job, { tab, config, redact, signal });
    if (findingsOf(checked) > 0) shown.screenshot = await screenshot();
    const hasPage = (checked.kind === 'checked' || checked.kind === 'skipped') && !tab.isNavigating;
    if (hasPage && !isUnreported && artifacts.hasRoomToSpare) shown.thumbnail = await takeThumbnail(tab);

    const outcome = await withLateFaults(checked, context);
    if (findingsOf(outcome) > findingsOf(checked)) shown.screenshot = await screenshot();
    return outcome;
  }
}

function findingsOf(outcome: Outcome): number {
  return outcome.kind === 'checked' ? outcome.checks.failures.length : 0;
}
