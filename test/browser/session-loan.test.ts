import { expect, test } from 'bun:test';
import { SessionLoan } from '../../src/browser/auth/session-loan.ts';
import { SessionStore } from '../../src/browser/auth/session-store.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { account } from '../rig/app.ts';

const sessionWith = (value) => ({
  cookies: value ? [{ name: 'sid', value, domain: '127.0.0.1', path: '/', httpOnly: true }] : [],
  origins: [],
});
const STAYS = { looksSignedOut: () => false };

/** Two visits that have borrowed the same session. */
function twoLoans() {
  const auth = { logins: { main: account('ada') } };
  const sessions = new SessionStore(
    resolveConfig({ appUrl: 'http://127.0.0.1:3000', driver: 'direct', auth, routes: { main: ['/'] } }),
  );
  const role = sessions.roleOf('main');
  sessions.replaceSession(role, sessionWith('first'));
  role.needs = undefined;
  return { role, loans: [1, 2].map(() => new SessionLoan(sessions, role, role.session)) };
}

test.each([
  ['keeps the session', 'first', STAYS, true, undefined],
  ['removes the cookie', undefined, STAYS, false, 'check'],
  ['is known to sign out', 'first', { ...STAYS, isSignOut: true }, false, 'check'],
  ['replaces the cookie and looks signed out', 'second', { looksSignedOut: () => true }, false, 'check'],
  ['uses up the token', 'second', STAYS, false, undefined],
])('a visit that %s counts, and decides whether the one beside it does', async (_, left, signs, otherCounts, needs) => {
  const { role, loans } = twoLoans();
  expect(await loans[0].giveBack(sessionWith(left), signs)).toBe(true);
  expect([await loans[1].giveBack(sessionWith('first'), STAYS), role.needs]).toEqual([otherCounts, needs]);
});
