import type { Response } from 'playwright-core';
import type { Config } from '../config/resolve.ts';
import type { Outcome, SignIn } from '../results/outcome.ts';
import { signInOutage } from '../results/outcome.ts';
import { abortable } from '../system/waiting.ts';
import type { Role } from './auth/session-store.ts';
import { canSignIn, hasBeenTraded } from './auth/session-store.ts';
import { changesTo, removesCookie } from './auth/session-values.ts';
import { sessionEnded } from './auth/sign-in.ts';
import { IsolatedTab } from './isolated-tab.ts';
import type { ContextKey } from './own-browser.ts';
import { type OwnBrowser, withTimeout } from './own-browser.ts';
import type { Tab } from './page/tab.ts';

/** A clean tab, lent for one attempt. */
export interface Lease {
  tab: Tab;
  /** Whether the tab is new, and so has none of the borrower's init scripts yet. */
  isNew: boolean;
  /**
   * Stops the page, and takes over what it did to the session. Gives false if another attempt may have signed the role
   * out or used up its token meanwhile, in which case this one proves nothing.
   */
  end(signs: { signsOut: boolean; wasRedirected: boolean }): Promise<boolean>;
}

/** One worker's tab for one role. It keeps the role signed in, and hands out a clean tab for each attempt. */
export class RoleTab implements AsyncDisposable {
  readonly role: Role;
  #isolated?: IsolatedTab;

  constructor(
    private readonly browser: OwnBrowser,
    private readonly config: Config,
    private readonly key: ContextKey,
  ) {
    this.role = browser.sessions.roleOf(key.section);
  }

  signIn(url: string, { anew }: { anew: boolean }, signal: AbortSignal): Promise<SignIn> {
    const { role } = this;
    if (anew && role.account.role && !canSignIn(role.account))
      return Promise.resolve(sessionEnded({ config: this.config, section: this.key.section, role }));
    return this.browser.signIn(this.key, anew ? (role.guardedUrl ?? url) : url, signal, { anew });
  }

  /** A role's public pages are swept as that role too, so it signs in first. Gives what stands in the way, if anything. */
  async ensureSignedIn(url: string, signal: AbortSignal): Promise<Outcome | undefined> {
    const { role, browser } = this;
    if (!role.needs && !browser.sessions.isSigningIn(role)) return undefined;
    // Only a guarded page can show that a session still works. With none known, a new session is the sure way.
    const isCheck = role.needs === 'check';
    const result = await this.signIn(
      (isCheck && role.guardedUrl) || url,
      { anew: isCheck && !role.guardedUrl },
      signal,
    );
    if (!('detail' in result)) return undefined;
    if (result.kind !== 'failed') return { kind: 'locked-out', detail: result.detail };
    return signInOutage(result) ?? { kind: 'signed-out', landedOn: 'the sign-in page' };
  }

  async lease(signal: AbortSignal): Promise<Lease> {
    const { role } = this;
    const { sessions } = this.browser;
    const { signOuts, generation } = role;
    const isNew = !this.#isolated?.canServe(role);
    const isolated = await abortable(
      isNew || !this.#isolated ? this.#openTab() : Promise.resolve(this.#isolated),
      signal,
    );
    const given = await withTimeout(isolated.reset(role));

    // The other workers have to learn of a sign-out at once, before their attempts are recorded.
    let hasSignedOut = false;
    const noteSignOut = (): void => {
      if (!hasSignedOut) sessions.noteSignOut(role);
      hasSignedOut = true;
    };
    const watchCookies = async (response: Response): Promise<void> => {
      const headers = await response.headerValues('set-cookie').catch(() => []);
      if (given && headers.some((header) => removesCookie(header, given))) noteSignOut();
    };
    const { page } = isolated.tab;
    if (given?.cookies.length) page.on('response', watchCookies);

    const end: Lease['end'] = async ({ signsOut, wasRedirected }) => {
      page.off('response', watchCookies);
      const left = await isolated.endRoute();
      const changes = given && left && role.generation === generation ? changesTo(given, left) : undefined;
      const wasOvertaken = given && !role.sharing.isShared && hasBeenTraded(role, given);
      if (changes && given) sessions.updateSession(role, given, changes);
      // A session that is kept in its cookie signs out by a new value, and then a redirect.
      if (signsOut || changes?.hasLostItems || (changes?.changed.size && wasRedirected)) noteSignOut();
      return !wasOvertaken && (hasSignedOut || role.signOuts === signOuts);
    };
    return { tab: isolated.tab, isNew, end };
  }

  /** For a tab that may still be busy with its page. */
  async closeTab(): Promise<void> {
    const isolated = this.#isolated;
    this.#isolated = undefined;
    await isolated?.[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.closeTab();
  }

  async #openTab(): Promise<IsolatedTab> {
    await this.closeTab();
    this.#isolated = await withTimeout(IsolatedTab.open(this.browser, this.config, this.role, this.key.device));
    return this.#isolated;
  }
}
