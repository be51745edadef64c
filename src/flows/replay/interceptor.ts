import type { GateVerdict, HttpAnswer, Sent } from '../../browser/gate/rules.ts';
import type { Visit } from '../../browser/visit.ts';
import type { Step } from '../files/steps.ts';
import type { Writes } from './writes.ts';

/** The app's response to a write request, with the `{unique}` value of the replay that received it. */
export interface RecordedResponse extends HttpAnswer {
  /** The request's method and path, with each segment that may be an id replaced by `*`. */
  shape: string;
  unique: string;
}

export interface InterceptorOptions {
  /** Return undefined to send the step's writes. Return recorded responses to drop the writes and answer with those. */
  fakeFor?(step: Step, write: Sent): RecordedResponse[] | undefined;
}

/** Records the app's responses to a replay's writes, or fakes the writes with responses that were recorded earlier. */
export class Interceptor {
  readonly answers = new Map<Step, RecordedResponse[]>();
  /** The steps that had a write dropped. */
  readonly faked = new Set<Step>();
  readonly #given = new Set<RecordedResponse>();

  private constructor(
    private readonly replay: { writes: Writes; unique: string },
    private readonly options: InterceptorOptions,
  ) {}

  static async over(
    visit: Visit,
    replay: { writes: Writes; unique: string },
    options: InterceptorOptions,
  ): Promise<Interceptor> {
    const interceptor = new Interceptor(replay, options);
    await visit.intercept([(sent) => interceptor.#judge(sent)]);
    return interceptor;
  }

  #judge(sent: Sent): GateVerdict | undefined {
    const { writes, unique } = this.replay;
    const { step } = writes;
    if (step === undefined || !writes.isWrite(sent)) return undefined;

    const earlier = this.options.fakeFor?.(step, sent);
    if (!earlier) return { kind: 'pass', onAnswer: (answer) => this.#store(step, sent, answer) };
    this.faked.add(step);
    const alike = earlier.filter(({ shape }) => shape === shapeOf(sent, unique));
    const answer = alike.find((one) => !this.#given.has(one)) ?? alike.at(-1) ?? earlier.at(-1);
    if (!answer) return { kind: 'abort' };
    this.#given.add(answer);
    // The recorded response has the earlier replay's `{unique}`. A real one would have this replay's.
    const renewed = (text: string): string => text.replaceAll(answer.unique, unique);
    const headers = answer.headers.map(({ name, value }) => ({ name, value: renewed(value) }));
    const body = Buffer.from(renewed(answer.body.toString('latin1')), 'latin1');
    return { kind: 'fake', answer: { status: answer.status, headers, body } };
  }

  #store(step: Step, sent: Sent, answer: HttpAnswer): void {
    const { unique } = this.replay;
    // An app may store its data in a cookie, so a faked response must not set one.
    const headers = answer.headers.filter(({ name }) => name.toLowerCase() !== 'set-cookie');
    this.answers.getOrInsert(step, []).push({ ...answer, headers, shape: shapeOf(sent, unique), unique });
  }
}

function shapeOf({ method, url }: Pick<Sent, 'method' | 'url'>, unique: string): string {
  return `${method} ${new URL(url).pathname.replaceAll(unique, '0').replace(/[^/]*\d[^/]*/g, '*')}`;
}
