import { SessionStore } from '../../src/browser/auth/session-store.ts';
import { Browsers } from '../../src/browser/browsers.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { QUICKEST_CHROME } from './browsers.ts';

/** The runner's browsers in the test's own process, for the section `main`. */
export function browsersFor(settings, sandbox = {}) {
  const config = resolveConfig({ driver: 'direct', routes: { main: ['/'] }, browsers: [QUICKEST_CHROME], ...settings });
  const sessions = new SessionStore(config);
  const browsers = new Browsers({ config, sessions, sandbox });
  const signal = AbortSignal.timeout(300_000);
  const visitor = (browser = config.browsers[0]) => ({ role: sessions.roleOf('main'), target: { browser } });
  return {
    signIn: (path) => browsers.signIn(visitor(), config.appUrl + path, signal),
    /** A visit to a page that has settled. Disposing of it keeps its tab for the next visit, as after a route. */
    async open(path, { browser, policy = 'route' } = {}) {
      const visit = await browsers.visit({ ...visitor(browser), policy, signal });
      await visit.goto(config.appUrl + path);
      await visit.settle();
      const dispose = visit[Symbol.asyncDispose].bind(visit);
      visit[Symbol.asyncDispose] = () => visit.returnSession({ looksSignedOut: () => false }).then(dispose);
      return visit;
    },
    [Symbol.asyncDispose]: () => browsers[Symbol.asyncDispose](),
  };
}
