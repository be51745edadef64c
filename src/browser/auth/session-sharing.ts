// Some apps rotate ("trade") a token on each page load, and end the session if an old token is reused. Two tabs cannot
// share such a session. Other apps also rotate their tokens, but keep accepting the old ones.
import { sessionSecrets } from '../../config/secrets.ts';
import { itemsOf, type SessionChanges } from './session-values.ts';
import type { StoredSession } from './stored-session.ts';

/** The kind of token that was rotated: a refresh token, a short id, or a long value that may hold the session. */
export type Trade = 'refresh' | 'short' | 'long';

type State =
  /** The role has not used a session yet. */
  | { is: 'unknown' }
  /** Jobs run one at a time, until `jobsToWatch` more jobs have finished without rotating a token. */
  | { is: 'watched'; jobsToWatch: number; hasTraded: boolean }
  /** The session keeps an already rotated token, so that the next sign-in check can test whether it still works. */
  | { is: 'on-trial' }
  /** The app does not rotate the session's tokens. */
  | { is: 'steady' }
  | { is: 'reusable' | 'one-use' };

const JOBS_TO_WATCH = 3;
const LONGEST_ID = 100;
const REFRESH = /refresh|renew|(^|[\W_])rt($|[\W_])/i;
const NO_CREDENTIAL =
  /[cx]srf|antiforgery|nonce|^(_ga|_gid|_gat|_uet|_hj|_cl[cs]k|_pk_|_dd_|__cf|AWSALB|AMP_|ph_|mp_)/i;
const TIME = /^(\d{10}(\d{3}|\.\d+)?|"?\d{4}-\d\d-\d\d.*)$/;

/** Works out whether several jobs may use a role's session at once. It never risks a session that cannot be renewed. */
export class SessionSharing {
  #state: State;

  constructor(
    { canSignIn, hasSession }: { canSignIn: boolean; hasSession: boolean },
    private readonly onChange: () => void,
  ) {
    const withoutSession: State = { is: canSignIn ? 'unknown' : 'steady' };
    this.#state = hasSession ? { is: 'watched', jobsToWatch: JOBS_TO_WATCH, hasTraded: false } : withoutSession;
  }

  get state(): State['is'] {
    return this.#state.is;
  }

  get isShared(): boolean {
    return this.state === 'steady' || this.state === 'reusable';
  }

  /** Records a sign-in. `trade` is the kind of token that the first page load then rotated, if any. */
  noteSignIn(trade: Trade | undefined): void {
    if (trade && (this.state === 'unknown' || this.state === 'steady'))
      this.#become({ is: 'watched', jobsToWatch: JOBS_TO_WATCH, hasTraded: true });
    else if (this.state === 'unknown') this.#become({ is: 'steady' });
    // The sign-in has replaced the token that was about to be tested.
    else if (this.state === 'on-trial') this.#become({ is: 'watched', jobsToWatch: JOBS_TO_WATCH, hasTraded: true });
  }

  /** Records a finished job. One rotation may renew an expired token. Two mean the app rotates on every load. */
  noteJob(trade: Trade | undefined, { canTest }: { canTest: boolean }): void {
    const state = this.#state;
    if (state.is !== 'steady' && state.is !== 'watched') return;
    // If reuse cannot be tested, assume that a long value is a cookie-stored session, which changes with each response.
    if (!trade || (trade === 'long' && !canTest)) {
      if (state.is === 'watched')
        this.#become(state.jobsToWatch > 1 ? { ...state, jobsToWatch: state.jobsToWatch - 1 } : { is: 'steady' });
    } else if (state.is === 'steady' || !state.hasTraded) {
      this.#become({ is: 'watched', jobsToWatch: JOBS_TO_WATCH, hasTraded: true });
    } else {
      // A used refresh token often works for a few more seconds, so testing its reuse would prove nothing.
      this.#become({ is: canTest && trade !== 'refresh' ? 'on-trial' : 'one-use' });
    }
  }

  endTrial({ hasWorked }: { hasWorked: boolean }): void {
    this.#become({ is: hasWorked ? 'reusable' : 'one-use' });
  }

  #become(state: State): void {
    this.#state = state;
    this.onChange();
  }
}

/** The kind of token in `given` that the changes rotate, if any. Priority: `refresh`, then `short`, then `long`. */
export function tradeIn(given: StoredSession, { changed }: SessionChanges): Trade | undefined {
  const before = itemsOf(given);
  const trades = [...changed].flatMap(([key, item]): Trade[] => {
    const [old = '', now = ''] = [before.get(key), item].map((one) => one?.value ?? JSON.stringify(one));
    if (old === now || TIME.test(old) || NO_CREDENTIAL.test(item.name)) return [];
    const isNamedRefresh = REFRESH.test(item.name) || ('path' in item && REFRESH.test(`${item.path}`));
    const isWholeToken = ('httpOnly' in item && item.httpOnly) || (isNamedRefresh && !/^[{[]/.test(old));
    const tokens = sessionSecrets(item.name, old);
    if (!isWholeToken && tokens.every((token) => now.includes(token))) return [];
    if (isNamedRefresh || /refresh_?token/i.test(old)) return ['refresh'];
    return [old.length > LONGEST_ID ? 'long' : 'short'];
  });
  return (['refresh', 'short', 'long'] as const).find((trade) => trades.includes(trade));
}
