import type { BrowserContext } from 'playwright-core';
import type { Target } from '../results/job.ts';
import { type Outcome, type SignIn, signInOutage } from '../results/outcome.ts';
import { abortable } from '../system/waiting.ts';
import { SessionLoan } from './auth/session-loan.ts';
import { canSignIn, type Role, type SessionStore } from './auth/session-store.ts';
import { attemptSignIn, sessionEnded } from './auth/sign-in.ts';
import type { BrowserPools } from './browser-pools.ts';
import { Contexts } from './contexts.ts';
import { withTimeout } from './deadlines.ts';
import type { LaunchSettings } from './engines/open-browser.ts';
import { Visit, type VisitOptions } from './visit.ts';
import { Windows } from './windows.ts';

export interface BrowserSettings extends LaunchSettings {
  sessions: SessionStore;
  browserPools?: BrowserPools;
  /** Called with the context of each sign-in, before it opens a page. */
  prepareSignIn?(context: BrowserContext): Promise<void>;
}

/** The role that opens a page, and the browser and device that it uses. */
export interface Visitor {
  role: Role;
  target: Target;
}

/** The runner's own browsers. Every page that the runner opens comes from `visit`. */
export class Browsers implements AsyncDisposable {
  readonly #contexts: Contexts;
  readonly #windows: Windows;

  constructor(private readonly settings: BrowserSettings) {
    this.#contexts = new Contexts(settings, settings.browserPools);
    this.#windows = new Windows(this.#contexts, settings);
  }

  /** Returns a blank tab that holds only the role's current session. Call `ensureSignedIn` first. */
  async visit(options: VisitOptions): Promise<Visit> {
    const { settings } = this;
    const { role, signal, isSignedOut } = options;
    const loan = new SessionLoan(settings.sessions, role, isSignedOut ? undefined : role.session);
    const opening = this.#windows.take(options, loan);
    const window = await abortable(withTimeout(opening), signal).catch((error: unknown) => {
      opening.then((late) => late.close()).catch(() => {});
      throw error;
    });
    return new Visit(window, loan, options, { ...settings, visit: (next) => this.visit(next) });
  }

  /** Closes the tabs that are kept for later visits, and with them their caches and their connections to the app. */
  async closeIdleTabs(): Promise<void> {
    await this.#windows.closeIdle();
  }

  /** Signs the role in if needed, even for a public page. Returns the job's outcome if the sign-in fails. */
  async ensureSignedIn(visitor: Visitor, url: string, signal: AbortSignal): Promise<Outcome | undefined> {
    const { role } = visitor;
    if (!role.needs && !this.settings.sessions.isSigningIn(role)) return undefined;
    // Only a page that requires a sign-in can test a session. If no such page is known, sign in from scratch.
    const isCheck = role.needs === 'check';
    const page = (isCheck && role.guardedUrl) || url;
    const result = await this.signIn(visitor, page, signal, { discardSession: isCheck && !role.guardedUrl });
    if (!('detail' in result)) return undefined;
    if (result.kind !== 'failed') return { kind: 'locked-out', detail: result.detail };
    return signInOutage(result) ?? { kind: 'signed-out', landedOn: 'the sign-in page' };
  }

  /** Signs the role in so that `url` opens. The existing session is tried first, unless `discardSession` is set. */
  async signIn(
    { role, target }: Visitor,
    url: string,
    signal: AbortSignal,
    { discardSession = false } = {},
  ): Promise<SignIn> {
    const { settings } = this;
    signal.throwIfAborted();
    if (!role.account.role && !role.account.login) return { kind: 'anonymous' };
    if (discardSession && !canSignIn(role.account)) return sessionEnded({ config: settings.config, role });
    // Other workers may be waiting for the same sign-in, so `signal` ends only this caller's wait.
    const attempt = (): Promise<SignIn> =>
      attemptSignIn({ ...settings, role, url: (discardSession && role.guardedUrl) || url }, (deadline) =>
        this.visit({ role, target, policy: 'sign-in', signal: deadline, isSignedOut: discardSession }),
      );
    return abortable(settings.sessions.signIn(role, attempt), signal);
  }

  /** Restarts a browser, or reconnects to its endpoints. Login sessions are kept. Returns a sentence for the log. */
  restart(name: Target['browser'], signal: AbortSignal): Promise<string> {
    return this.#contexts.restart(name, signal);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#contexts[Symbol.asyncDispose]();
  }
}
