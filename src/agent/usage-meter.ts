import type { Usage } from '../results/job.ts';
import { addUsage } from '../results/job.ts';
import type { EventOfClaude } from './stream.ts';

type Message = EventOfClaude<'assistant'>['message'];

/** Dollars per million input tokens, by model. The prices err on the high side, since they count towards a budget. */
const INPUT_PRICES: [RegExp, number][] = [
  [/haiku/, 1],
  [/sonnet/, 3],
  [/opus/, 5],
];
const OTHER_INPUT_PRICE = 10;
const TIMES_INPUT_PRICE = { cacheWrite: 2, cacheRead: 0.1, output: 5 };
const CHARACTERS_PER_TOKEN = 3;

/**
 * Estimates usage from claude's messages as they arrive, in case claude hangs or is killed before it reports the total.
 */
export class UsageMeter {
  /** claude's messages by id. A message arrives as one event per content block, each with the same id and usage. */
  readonly #messages = new Map<unknown, Message>();

  add(message: Message): void {
    if (!message.usage) return;
    const key = message.id ?? message;
    const earlier = this.#messages.get(key)?.content ?? [];
    this.#messages.set(key, { ...message, content: [...earlier, ...message.content] });
  }

  get estimate(): Usage | undefined {
    return this.#messages.size > 0 ? [...this.#messages.values()].map(usageOf).reduce(addUsage) : undefined;
  }
}

function usageOf({ model = '', usage, content }: Message): Usage {
  const {
    input_tokens: input = 0,
    cache_creation_input_tokens: cacheWrite = 0,
    cache_read_input_tokens: cacheRead = 0,
    output_tokens: reported = 0,
  } = usage ?? {};
  // claude reports output tokens at the start of a message, before most are written, so also estimate them from the
  // length.
  const output = Math.max(reported, Math.ceil(JSON.stringify(content).length / CHARACTERS_PER_TOKEN));
  const price = INPUT_PRICES.find(([family]) => family.test(model))?.[1] ?? OTHER_INPUT_PRICE;
  const weighted =
    input +
    cacheWrite * TIMES_INPUT_PRICE.cacheWrite +
    cacheRead * TIMES_INPUT_PRICE.cacheRead +
    output * TIMES_INPUT_PRICE.output;
  return {
    costUsd: (weighted * price) / 1e6,
    turns: 1,
    inputTokens: input + cacheWrite + cacheRead,
    outputTokens: output,
  };
}
