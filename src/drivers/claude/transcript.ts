import type { Attempt } from '../../results/driver.ts';
import type { AgentStep, Usage } from '../../results/events.ts';
import { cut, oneLine } from '../../results/wording.ts';
import type { ClaudeEvent, EventOfClaude, ToolResult, ToolUse } from './stream.ts';
import { UsageMeter } from './usage-meter.ts';
import type { Witness } from './witness.ts';

/** The tools whose first line is the browser's own words, never the page's. */
const NEEDED_TOOL = /tabs_context|tabs_create|navigate|javascript|evaluate/;
const MOST_STEPS = 300;

/** What one spawn of claude has said and done so far. */
export class Transcript {
  readonly steps: AgentStep[] = [];
  init?: EventOfClaude<'system'>;
  result?: EventOfClaude<'result'>;
  limit?: EventOfClaude<'rate_limit_event'>['rate_limit_info'];
  apiError?: { kind: string; text: string };
  /** The first line of each reply that is in the browser's own words, since the script last answered. */
  browserSaid: string[] = [];

  readonly #toolOfCall = new Map<string, string>();
  readonly #meter = new UsageMeter();

  constructor(
    readonly witness: Witness,
    private readonly server: string,
    private readonly onStep: Attempt['onStep'],
  ) {}

  get usage(): Usage | undefined {
    if (!this.result) return this.#meter.estimate;
    const { total_cost_usd: costUsd, num_turns: turns, usage } = this.result;
    const inputTokens = usage
      ? usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
      : 0;
    return { costUsd, turns, inputTokens, outputTokens: usage?.output_tokens ?? 0 };
  }

  /** Under an API key, or logged out, claude drops --chrome and carries on as if nothing were amiss. */
  get lacksBrowser(): boolean {
    const servers = this.init?.mcp_servers;
    return servers !== undefined && !servers.some(({ name, status }) => name === this.server && status !== 'failed');
  }

  get deniedTools(): string[] {
    return [...new Set(this.result?.permission_denials.map(({ tool_name: name }) => name))];
  }

  isNeeded(name: string): boolean {
    return name.startsWith(`mcp__${this.server}__`) && NEEDED_TOOL.test(name);
  }

  hear(event: ClaudeEvent): void {
    if (event.type === 'system') this.init = event;
    if (event.type === 'result') this.result = event;
    if (event.type === 'rate_limit_event') this.limit = event.rate_limit_info;
    if (event.type === 'assistant' && !event.error) this.#meter.add(event.message);
    if (event.type !== 'assistant' && event.type !== 'user') return;

    for (const block of event.message.content) {
      if (event.type === 'user') {
        if (block?.type === 'tool_result') this.#onResult(block);
      } else if (block?.type === 'tool_use') this.#onCall(block);
      else if (block?.type === 'text') {
        if (event.error) this.apiError = { kind: event.error, text: block.text };
        this.#step('says', block.text);
      }
    }
  }

  #onCall(call: ToolUse): void {
    const tool = call.name.replace(/^mcp__.+?__/, '');
    // A server that the user added may reach the same browser.
    const witnessed = call.name.startsWith(`mcp__${this.server}__`) ? tool : 'unknown';
    const kind = call.name.startsWith('mcp__') ? this.witness.onCall(witnessed, call) : undefined;
    this.#toolOfCall.set(call.id, call.name);
    this.#step('calls', `${tool} ${kind === 'script' ? '(the page script)' : JSON.stringify(call.input)}`);
  }

  #onResult(result: ToolResult): void {
    const { answer } = this.witness;
    this.witness.onResult(result);
    const tool = this.#toolOfCall.get(result.tool_use_id) ?? '';
    const isOwnWords = this.isNeeded(tool) || (result.is_error && /__(computer|find|read_page)$/.test(tool));
    if (this.witness.answer !== answer) this.browserSaid = [];
    else if (isOwnWords && !/^\s*([{["]|Navigated to)/.test(result.content)) {
      this.browserSaid.push(cut(result.content.trim().replace(/\n.*/s, ''), 300));
    }
    this.#step('gets', result.content);
  }

  #step(kind: AgentStep['kind'], text: string): void {
    const step = { kind, text: cut(oneLine(text.slice(0, 4000)), 800) };
    if (step.text === '' || this.steps.length >= MOST_STEPS) return;
    this.steps.push(step);
    this.onStep(step);
  }
}
