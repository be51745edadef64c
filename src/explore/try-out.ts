import { readPage } from '../browser/view/read-page.ts';
import { routeUrl } from '../config/routes.ts';
import type { FlowContext } from '../flows/context.ts';
import { Interruption } from '../flows/context.ts';
import { escapeBraces, filledIn, mapTexts, newUnique, UNIQUE } from '../flows/files/placeholders.ts';
import type { Step } from '../flows/files/steps.ts';
import { playStep } from '../flows/replay/play-step.ts';
import { Player } from '../flows/replay/player.ts';
import { startUrlOf } from '../flows/replay/replay.ts';
import type { StepError } from '../flows/replay/step-outcome.ts';
import { QUIET } from '../flows/replay/waits.ts';
import { isGatewayError } from '../results/traffic.ts';
import { readScreen } from './reading/read-screen.ts';
import { ERRORS, type Screen } from './reading/screen.ts';

/** The page has been read before each step, so an element that is not there at once will hardly come. */
const STEP_TIMEOUT = 1500;
const READING = { quiet: 1000, atMost: 8000 };

/** How to get to a page. */
export interface Start {
  /** Makes the record that the page needs. It is played once. */
  setUp?: Step[];
  /** Begins with a `goto`, and may be played again and again. */
  way: Step[];
}

/** One use of the app, with its own `{unique}`. It plays steps as a replay does, so what works here replays too. */
export class TryOut implements AsyncDisposable {
  #isClosed = false;

  /** How many writes the steps have sent. */
  get writes(): number {
    return [...this.player.writes.sent.values()].flat().length;
  }

  /** The open page's route, with `{unique}` in place of its value. */
  get address(): string {
    return escapeBraces(this.player.address);
  }

  /** The server errors so far. */
  get serverErrors(): string[] {
    return this.player.log.requestErrors.flatMap(({ method, how, status = 0 }) =>
      status >= 500 && !isGatewayError(status) ? `${method} ${how}` : [],
    );
  }

  get exceptions(): string[] {
    return this.player.log.uncaughtErrors.map(({ text }) => text);
  }

  /** The HTTP status of the open page. */
  get status(): number {
    return this.player.writes.pageStatus;
  }

  get isRefused(): boolean {
    return this.status >= 400;
  }

  /** The writes that were held back. */
  get held(): number {
    return this.player.interceptor?.faked.size ?? 0;
  }

  private constructor(private readonly player: Player) {}

  /** Plays the start's `setUp`, if it has one. With `onlyLooks`, no write reaches the app after that. */
  static async open(
    context: FlowContext,
    { setUp = [], way }: Start,
    { onlyLooks = false, unique = newUnique() } = {},
  ): Promise<TryOut> {
    let isSetUp = false;
    const intercept = onlyLooks ? { fakeFor: () => (isSetUp ? [] : undefined) } : undefined;
    await using stack = new AsyncDisposableStack();
    const player = await Player.open(context, unique, startUrlOf([...setUp, ...way], context), { intercept });
    const tryOut = stack.use(new TryOut(player));
    await tryOut.firstFailing(setUp);
    isSetUp = true;
    stack.move();
    return tryOut;
  }

  /** Resets the data, and opens a try-out that knows the same values. This one's session may not outlast the reset. */
  async afterReset(way: Step[]): Promise<TryOut> {
    const { context, unique, remembered } = this.player;
    await this[Symbol.asyncDispose]();
    await context.resetData?.();
    const next = await TryOut.open(context, { way }, { unique });
    for (const [name, readings] of remembered) next.player.remembered.set(name, readings);
    return next;
  }

  /** The first of the expectations that holds on the open page. */
  async firstHolding(expectations: Step[]): Promise<Step[]> {
    for (const step of expectations) {
      // `remember` reads twice.
      const { error } = await playStep({ ...step }, this.player, step.remember ? 200 : 0);
      if (!error) return [step];
    }
    return [];
  }

  /** Plays the steps up to the first that fails, and returns that one. */
  async firstFailing(steps: Step[]): Promise<Step | undefined> {
    for (const step of steps) {
      let error = await this.#play(step);
      // If another page fails too, the app is down. If not, the error may have been a passing one.
      if (step.goto && this.player.writes.pageStatus >= 500) {
        await this.#play({ goto: '/' });
        error = await this.#play(step);
      }
      if (error) return step;
    }
    return undefined;
  }

  /** Plays the steps, and reads the page that they lead to. Undefined if one fails. */
  async screenAfter(steps: Step[]): Promise<Screen | undefined> {
    return (await this.firstFailing(steps)) ? undefined : this.read();
  }

  async read(): Promise<Screen | undefined> {
    const { waits, unique, context } = this.player;
    await waits.forPage(QUIET.beforeLeaving);
    const { tab } = this.player;
    const read = (): Promise<{ screen: Screen }> => readPage(tab, { screen: readScreen }, unique, ERRORS);
    const found = await waits.answered(tab.until(read, context.signal, READING));
    this.#stopOnOutage();
    return found && mapTexts(found.screen, (text) => escapeBraces(this.player.masked(text)));
  }

  /** What the server sends for the route, with `{unique}` in place of its value. Empty if that cannot be read. */
  async htmlAt(route: string): Promise<string> {
    const { context, tab, waits, unique } = this.player;
    const fetching = tab.page.evaluate(htmlOf, routeUrl(context.config.appUrl, filledIn(route, this.player)));
    return (await waits.answered(fetching.catch(() => ''))).replaceAll(unique, UNIQUE);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await using player = this.player;
    if (!player.context.signal.aborted) await player.returnSession();
  }

  async #play(step: Step): Promise<StepError | undefined> {
    // The runner tells steps apart by identity, and one may be played several times.
    const { error } = await playStep({ ...step }, this.player, STEP_TIMEOUT);
    this.#stopOnOutage();
    return error;
  }

  // Nothing may be learned from an app that is down. One address that cannot be read is only a fault of its page.
  #stopOnOutage(): void {
    const { traffic, requestErrors } = this.player.log;
    const isDown = ({ status = 0 }): boolean => isGatewayError(status) || (status === 0 && this.held === 0);
    const down = traffic.failed.filter(isDown);
    const isWidespread = new Set(down.map(({ endpoint }) => endpoint)).size > 1;
    const hasLostWrite = requestErrors.some((request) => request.method !== 'GET' && isDown(request));
    const outage =
      traffic.failed.find(({ status }) => status === 429) ?? (isWidespread || hasLostWrite ? down.at(-1) : undefined);
    if (!outage) return;
    const detail = `${outage.endpoint} answered ${outage.status || 'nothing'}.`;
    throw new Interruption({
      kind: 'incident',
      cause: outage.status === 429 ? 'rate-limited' : 'backend-down',
      detail,
    });
  }
}

// Runs inside the page, so that the request has the browser's own session.
async function htmlOf(url: string): Promise<string> {
  const signal = AbortSignal.timeout(3000);
  return (await fetch(url, { redirect: 'manual', headers: { accept: 'text/html' }, signal })).text();
}
