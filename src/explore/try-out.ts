import { readPage } from '../browser/view/read-page.ts';
import type { FlowContext } from '../flows/context.ts';
import { Interruption } from '../flows/context.ts';
import { escapeBraces, mapTexts, newUnique } from '../flows/files/placeholders.ts';
import type { Step } from '../flows/files/steps.ts';
import { playStep } from '../flows/replay/play-step.ts';
import { Player } from '../flows/replay/player.ts';
import { startUrlOf } from '../flows/replay/replay.ts';
import { QUIET } from '../flows/replay/waits.ts';
import { isGatewayError } from '../results/traffic.ts';
import { readScreen } from './reading/read-screen.ts';
import type { Screen } from './reading/screen.ts';

/** The page has been read before each step, so an element that is not there at once will hardly come. */
const STEP_TIMEOUT = 1500;
const READING = { quiet: 1000, atMost: 8000 };

/** One use of the app, with its own `{unique}`. It plays steps as a replay does, so what works here replays too. */
export class TryOut implements AsyncDisposable {
  /** How many writes the steps have sent. */
  get writes(): number {
    return [...this.player.writes.sent.values()].flat().length;
  }

  /** The open page's route, with `{unique}` in place of its value. */
  get address(): string {
    return escapeBraces(this.player.address);
  }

  /** The server errors and exceptions so far. */
  get faults(): string[] {
    const { requestErrors, uncaughtErrors } = this.player.log;
    const answers = requestErrors.flatMap(({ method, how, status = 0 }) => (status >= 500 ? `${method} ${how}` : []));
    return [...answers, ...uncaughtErrors.map(({ text }) => text)];
  }

  get isRefused(): boolean {
    return this.player.writes.pageStatus >= 400;
  }

  private constructor(private readonly player: Player) {}

  /** `way` are the steps that will be played first. With `onlyLooks`, no write reaches the app. */
  static async open(context: FlowContext, way: Step[], { onlyLooks = false } = {}): Promise<TryOut> {
    const intercept = onlyLooks ? { fakeFor: () => [] } : undefined;
    return new TryOut(await Player.open(context, newUnique(), startUrlOf(way, context), { intercept }));
  }

  /** Plays the steps up to the first that fails, and returns that one. */
  async firstFailing(steps: Step[]): Promise<Step | undefined> {
    for (const step of steps) {
      // The runner tells steps apart by identity, and one may be played several times.
      const { error } = await playStep({ ...step }, this.player, STEP_TIMEOUT);
      this.#stopOnOutage();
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
    const read = (): Promise<{ screen: Screen }> => readPage(tab, { screen: readScreen }, unique);
    const found = await waits.answered(tab.until(read, context.signal, READING));
    this.#stopOnOutage();
    return found && mapTexts(found.screen, (text) => escapeBraces(this.player.masked(text)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using player = this.player;
    if (!player.context.signal.aborted) await player.returnSession();
  }

  // Nothing may be learned from an app that is down.
  #stopOnOutage(): void {
    const { log, interceptor } = this.player;
    const outage = log.traffic.failed.find(
      ({ status }) => status === 429 || isGatewayError(status) || (status === 0 && !interceptor?.faked.size),
    );
    if (!outage) return;
    const detail = `${outage.endpoint} answered ${outage.status || 'nothing'}.`;
    throw new Interruption({
      kind: 'incident',
      cause: outage.status === 429 ? 'rate-limited' : 'backend-down',
      detail,
    });
  }
}
