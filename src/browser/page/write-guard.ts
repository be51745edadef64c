import type { BrowserContext, Request, Route } from 'playwright-core';
import { hazardOf } from '../../config/hazards.ts';
import { isOptional, isOwnUrl } from './requests.ts';

/**
 * Keeps a browser context from changing anything while it is armed. A write is held and never answered: an error in its
 * place would make the page fail in ways that it never does by itself.
 */
export class WriteGuard {
  /** The writes that the page waits for in vain. */
  readonly held = new Set<Request>();
  /** Since it was armed. */
  hasBlocked = false;
  #isArmed = false;

  private constructor(private readonly appUrl: string) {}

  /** The context must run no service workers, and have no pages yet. */
  static async over(context: BrowserContext, appUrl: string): Promise<WriteGuard> {
    const guard = new WriteGuard(appUrl);
    await context.addInitScript(withoutSharedWorkers);
    await context.route('**/*', (route) => guard.#onRequest(route).catch(() => {}));
    await context.routeWebSocket(/./, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((message) => {
        if (guard.#isArmed) guard.hasBlocked = true;
        else server.send(message);
      });
    });
    return guard;
  }

  arm(): void {
    this.#isArmed = true;
  }

  async #onRequest(route: Route): Promise<void> {
    const request = route.request();
    if (!this.#isArmed || !this.#mayWrite(request)) return route.fallback();
    this.hasBlocked ||= !isOptional(request) && (request.isNavigationRequest() || isOwnUrl(request.url(), this.appUrl));
    // With no content, the page stays as it is.
    if (request.isNavigationRequest()) return route.fulfill({ status: 204 });
    this.held.add(request);
  }

  #mayWrite(request: Request): boolean {
    if (!/^(GET|HEAD|OPTIONS)$/.test(request.method())) return true;
    if (!/^(document|fetch|xhr)$/.test(request.resourceType())) return false;
    if (request.isNavigationRequest() && !isOwnUrl(request.url(), this.appUrl)) return true;
    const { pathname, search } = new URL(request.url());
    // Some apps sign out or delete by a GET.
    return /signs out|destroy/.test(hazardOf(pathname + search) ?? '');
  }
}

// Runs inside the page. A shared worker's requests cannot be seen, and so could not be held.
function withoutSharedWorkers(): void {
  class Idle extends EventTarget {
    port = new MessageChannel().port1;
  }
  Object.assign(window, { SharedWorker: Idle });
}
