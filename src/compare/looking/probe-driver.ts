import type { Role } from '../../browser/auth/session-store.ts';
import { Browsers, type Visitor } from '../../browser/browsers.ts';
import { type PageLoad, recordLoad } from '../../browser/gate/page-load.ts';
import { outcomeOfError, watched } from '../../browser/page/supervise.ts';
import { hasDevTools, type Tab } from '../../browser/page/tab.ts';
import { routeFinder } from '../../config/named-routes.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import type { Attempt, AttemptReport, Driver } from '../../drivers/driver.ts';
import type { Job } from '../../results/job.ts';
import { NO_TRAFFIC, type Outcome, type SignIn, signInOutage, type Traffic } from '../../results/outcome.ts';
import { within } from '../../system/waiting.ts';
import type { Capture } from '../capture.ts';
import type { ElementAction, Probe } from '../probe.ts';
import type { Version } from '../version.ts';
import { act } from './act.ts';
import { readUsables } from './find-element.ts';
import type { Look, Seen } from './look.ts';
import { ProbedPage } from './open-page.ts';
import { Shortcut } from './shortcut.ts';
import { signOut } from './sign-out.ts';

const POINTER_TIMEOUT = 2000;

/** Carries out probes on one version, with every write held. Each job of its sweeps stands for one `Look`. */
export class ProbeDriver implements Driver {
  /** The current sweep's looks by job id, and what they saw. */
  readonly looks = new Map<string, Look & { seen?: Seen; hasSignedInAgain?: boolean }>();
  readonly #browsers: Browsers;
  readonly #shortcut: Shortcut;
  readonly #routeOfJob: (job: Job) => Route;
  /** The requests of the first load of each job's pages, by route. Later loads get their answers again. */
  readonly #loads = new WeakMap<Job, Map<string, PageLoad>>();
  /** If set, a role gets a new session unless it is listed. */
  #renewed?: Set<Role>;
  /** A link may have stored a filter in these roles' sessions, which would hide rows from later looks. */
  readonly #spoiled = new Set<Role>();

  constructor(private readonly version: Version) {
    const { config } = version.context;
    this.#browsers = new Browsers(version.context);
    this.#shortcut = new Shortcut(version.side, config);
    this.#routeOfJob = routeFinder(config, config.routes);
  }

  /** Whether the next sweep starts with new sessions. An app may keep a filter or a trail of pages in the session. */
  set renewsSessions(renews: boolean) {
    this.#renewed = renews ? new Set() : undefined;
  }

  closeIdleTabs(): Promise<void> {
    return this.#browsers.closeIdleTabs();
  }

  async run({ job }: Attempt, signal: AbortSignal): Promise<AttemptReport> {
    try {
      return { outcome: await this.#attempt(job, signal) };
    } catch (error) {
      if (signal.aborted) throw error;
      return { outcome: outcomeOfError(error, job) };
    }
  }

  async signIn(job: Job, options: { discardSession: boolean }, signal: AbortSignal): Promise<SignIn> {
    const look = this.#lookOf(job);
    const visitor = this.#visitorOf(job);
    const url =
      visitor.role.guardedUrl ?? routeUrl(this.version.context.config.appUrl, look.probe.path[this.version.side]);
    const result = await this.#browsers.signIn(visitor, url, signal, options);
    look.hasSignedInAgain = result.kind === 'signed-in';
    return result;
  }

  restoreBrowser({ browser }: { browser?: string }, signal: AbortSignal): Promise<string> {
    return this.#browsers.restart(browser, signal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#browsers[Symbol.asyncDispose]();
  }

  async #attempt(job: Job, signal: AbortSignal): Promise<Outcome> {
    const { side, context } = this.version;
    const { config } = context;
    const look = this.#lookOf(job);
    const { probe } = look;
    const visitor = this.#visitorOf(job);
    if (probe.action?.kind === 'sign-out') {
      const seen = await signOut(look, { side, context, guardedUrl: visitor.role.guardedUrl }, signal);
      // Some apps end all of a user's sessions at once.
      context.sessions.noteSignOut(visitor.role);
      if ('kind' in seen) return seen;
      look.seen = seen;
      return outcomeOf(NO_TRAFFIC, job);
    }
    const obstacle = await this.#ensureSession(visitor, signal);
    if (obstacle) return obstacle;
    const start = await this.#shortcut.start(look, visitor.role, signal);
    if ('seen' in start) {
      look.seen = start.seen;
      return outcomeOf(NO_TRAFFIC, job);
    }

    await using visit = await this.#browsers.visit({ ...visitor, policy: 'probe', signal });
    const page = new ProbedPage(visit, this.#routeOfJob(probe.job), context);
    const timeout = 3 * config.navigationTimeout + 60_000;
    const { outcome, isResponsive } = await watched(visit.tab, config, timeout, signal, () =>
      this.#look(job, page, start.afterRendering),
    );
    if (!isResponsive) return outcome;
    // The tab's next page would open under the pointer, and show what hovering shows.
    if (probe.action) await within(POINTER_TIMEOUT, visit.page.mouse.move(-1, -1)).catch(() => {});
    // What a page stores after an action is dropped, unless the session's token may have been used up.
    if (probe.action && visitor.role.sharing.isShared) await visit.stopPage();
    else await visit.returnSession({ looksSignedOut: () => outcome.kind === 'signed-out' });
    return outcome;
  }

  async #look(job: Job, page: ProbedPage, afterRendering: (tab: Tab) => Promise<Seen>): Promise<Outcome> {
    const { side, context } = this.version;
    const look = this.#lookOf(job);
    const { probe, marks, leadsOn } = look;
    const { visit } = page;
    const action = probe.action as ElementAction | undefined;
    const isOwnPage = this.#isOwnPage(probe);
    const loads = this.#loads.getOrInsert(probe.job, new Map());
    const earlier = action && loads.get(probe.path[side]);
    const obstacle = await page.open(probe.path[side], earlier);
    if (obstacle) return obstacle;
    const isActedOn = isOwnPage || leadsOn || action;
    const load = earlier ?? (isActedOn ? await recordLoad(visit.tab.requests, context.config) : undefined);
    if (load) loads.set(probe.path[side], load);

    const acted = action && load && page.isOpen ? await act(action, visit, load, context.config) : undefined;
    if (action && !acted) {
      look.seen = { obstacle: 'the element was not found' };
      return outcomeOf(visit.log.traffic, job);
    }
    const capture = { ...(await page.capture()), ...acted };
    // Firefox cannot hold back every write, so nothing is pressed there. Nor does anything follow a held request.
    const isUsable = leadsOn && page.isOpen && hasDevTools(visit.page) && !(action && capture.held.length > 0);
    // An action may still be taking the tab to another page.
    const usables = isUsable ? await readUsables(visit.tab).catch(action && (() => undefined)) : undefined;
    const screenshot = marks && (await page.screenshot(marks));
    if (isOwnPage && !action && page.isOpen && (await visit.lookAhead())) capture.faults = page.faults();
    look.seen = { capture, usables, screenshot, ...(await afterRendering(visit.tab)) };
    if (!action && !probe.after && hasLedHome(capture, context.config)) this.#spoiled.add(visit.role);
    const outcome = outcomeOf(visit.log.traffic, job);

    const mayBeSignedOut = capture.asksToSignIn && job.role !== '' && !look.hasSignedInAgain;
    const isSignedOut = mayBeSignedOut && !(await this.#hasSession(page));
    return isSignedOut ? { kind: 'signed-out', landedOn: new URL(capture.url).pathname } : outcome;
  }

  /** Whether a page that needs a sign-in still opens. If so, the probe's page is just closed to this role. */
  async #hasSession(page: ProbedPage): Promise<boolean> {
    const path = routeOf(this.version.context.config.appUrl, page.visit.role.guardedUrl ?? 'about:blank');
    return path !== undefined && !(await page.open(path)) && !(await page.capture()).asksToSignIn;
  }

  /** Signs in at a page of the role's own, since a probe's page may be closed to it. */
  async #ensureSession(visitor: Visitor, signal: AbortSignal): Promise<Outcome | undefined> {
    const { config } = this.version.context;
    const { role } = visitor;
    const url = routeUrl(config.appUrl, config.routes[role.section]?.[0]?.path ?? '/');
    // A one-time code can be used only every 30 seconds, which is too slow here.
    const canRenew = role.session && role.account.login && !role.account.login.totpSecret;
    const needsNew = this.#spoiled.delete(role) || this.#renewed?.has(role) === false;
    if (!canRenew || !needsNew) return this.#browsers.ensureSignedIn(visitor, url, signal);
    this.#renewed?.add(role);
    return signInOutage(await this.#browsers.signIn(visitor, url, signal, { discardSession: true }));
  }

  #isOwnPage({ job, section, path }: Probe): boolean {
    return section === job.section && path.base === this.#routeOfJob(job).path;
  }

  #lookOf({ id }: Job): NonNullable<ReturnType<ProbeDriver['looks']['get']>> {
    return this.looks.get(id) as Look;
  }

  #visitorOf({ section, browser, device }: Job): Visitor {
    return { role: this.version.context.sessions.roleOf(section), target: { browser, device } };
  }
}

/** Whether an address that is no route has led to a start page. A link that only stores a choice does so. */
function hasLedHome({ openedUrl, url, asksToSignIn }: Capture, { appUrl, routes }: Config): boolean {
  const [from, to] = [openedUrl, url].map((one) => routeOf(appUrl, one));
  const sections = Object.values(routes);
  const isHome = to === '/' || sections.some(([first]) => first?.path === to);
  return isHome && from !== to && !asksToSignIn && !sections.flat().some(({ path }) => path === from);
}

/** A look counts as failed if a request failed, so that the scheduler checks for an outage before it is believed. */
function outcomeOf({ working, failed: all }: Traffic, { role }: Job): Outcome {
  const failed = all.filter(({ status }) => role !== '' || status !== 401);
  const failures = failed.slice(0, 1).map(({ endpoint, status }) => {
    const message = `${endpoint} answers ${status}`;
    return { check: 'compare', kind: 'network' as const, message, key: message };
  });
  const checks = { passCount: 1, failCount: failures.length, failures };
  return { kind: 'checked', checks, traffic: { working, failed } };
}
