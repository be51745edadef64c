import type { AgentStep } from '../results/events.ts';
import type { Usage } from '../results/job.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, oneLine } from '../system/text.ts';
import type { ClaudeEvent, EventOfClaude, ToolResult, ToolUse } from './stream.ts';
import { isOnExtraUsage, type LimitInfo, planShareIn } from './usage-limit.ts';
import { UsageMeter } from './usage-meter.ts';

/** Callbacks that receive claude's messages, tool calls and tool results while it runs. */
export interface AgentObserver {
  onStep(step: AgentStep): void;
  /** Called for each tool call. May return a short description to log instead of the call's input. */
  onCall?(call: ToolUse): string | undefined;
  onResult?(result: ToolResult, tool: string): void;
}

const MAX_STEPS = 300;

/** The record of one run of claude: its messages, tool calls, usage and result so far. */
export class Transcript {
  /** The steps so far, with secrets masked and long texts truncated. */
  readonly steps: AgentStep[] = [];
  init?: EventOfClaude<'system'>;
  result?: EventOfClaude<'result'>;
  limit?: LimitInfo;
  apiError?: { kind: string; text: string };
  /** How much of the subscription's limit is used (0 to 1), if claude reported it. With several limits, the highest. */
  planUsed?: number;

  #hasUsedExtra = false;
  readonly #toolOfCall = new Map<string, string>();
  readonly #meter = new UsageMeter();

  constructor(
    private readonly neededServer: string,
    private readonly observer: AgentObserver,
    private readonly redact: Redact,
  ) {}

  get usage(): Usage | undefined {
    if (!this.result) return this.#meter.estimate;
    const { total_cost_usd: costUsd, num_turns: turns, usage } = this.result;
    const inputTokens = usage
      ? usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
      : 0;
    return { costUsd, turns, inputTokens, outputTokens: usage?.output_tokens ?? 0 };
  }

  /** Whether this run costs real money: by an API key, at a cloud provider, or on extra usage. */
  get isBilled(): boolean {
    const providers = Object.values(this.result?.modelUsage ?? {}).map(({ provider = 'firstParty' }) => provider);
    const hasKey = !['none', 'oauth'].includes(this.init?.apiKeySource ?? 'none');
    return hasKey || this.#hasUsedExtra || providers.some((provider) => provider !== 'firstParty');
  }

  /**
   * Whether claude started without the needed MCP server. With an API key, or when logged out, it silently ignores
   * --chrome.
   */
  get lacksServer(): boolean {
    const servers = this.init?.mcp_servers;
    return (
      servers !== undefined && !servers.some(({ name, status }) => name === this.neededServer && status !== 'failed')
    );
  }

  /**
   * The needed tools that claude hides from the model although their server is connected. A deny rule in its settings
   * does that.
   */
  hiddenTools(needed: string[] = []): string[] {
    const { tools, mcp_servers: servers = [] } = this.init ?? {};
    if (!tools || !servers.some(({ name, status }) => name === this.neededServer && status === 'connected')) return [];
    const server = `mcp__${this.neededServer}`;
    if (!tools.some((tool) => tool.startsWith('mcp__'))) return [server];
    const offered = tools.filter((tool) => tool.startsWith(`${server}__`));
    return offered.length > 0
      ? needed.map((tool) => `${server}__${tool}`).filter((tool) => !offered.includes(tool))
      : [];
  }

  get deniedTools(): string[] {
    return [...new Set(this.result?.permission_denials.map(({ tool_name: name }) => name))];
  }

  /** The steps as JSON Lines, for the `transcript` attachment. */
  get lines(): string {
    return this.steps.map((step) => `${JSON.stringify(step)}\n`).join('');
  }

  add(event: ClaudeEvent): void {
    if (event.type === 'system') this.init = event;
    if (event.type === 'result') this.result = event;
    if (event.type === 'rate_limit_event') this.#onLimit(event.rate_limit_info);
    if (event.type === 'assistant' && !event.error) this.#meter.add(event.message);
    if (event.type !== 'assistant' && event.type !== 'user') return;

    for (const block of event.message.content) {
      if (event.type === 'user') {
        if (block?.type === 'tool_result') this.#onResult(block);
      } else if (block?.type === 'tool_use') this.#onCall(block);
      else if (block?.type === 'text') {
        if (event.error) this.apiError = { kind: event.error, text: block.text };
        this.#addStep('says', block.text);
      }
    }
  }

  #onLimit(limit: LimitInfo): void {
    this.limit = limit;
    this.#hasUsedExtra ||= isOnExtraUsage(limit);
    this.planUsed = planShareIn(limit) ?? this.planUsed;
  }

  #onCall(call: ToolUse): void {
    this.#toolOfCall.set(call.id, call.name);
    const input = this.observer.onCall?.(call) ?? JSON.stringify(call.input);
    this.#addStep('calls', `${call.name.replace(/^mcp__.+?__/, '')} ${input}`);
  }

  #onResult(result: ToolResult): void {
    this.observer.onResult?.(result, this.#toolOfCall.get(result.tool_use_id) ?? '');
    this.#addStep('gets', result.content);
  }

  #addStep(kind: AgentStep['kind'], text: string): void {
    const step = { kind, text: cut(oneLine(this.redact(text.slice(0, 20_000))), 800) };
    if (step.text === '' || this.steps.length >= MAX_STEPS) return;
    this.steps.push(step);
    this.observer.onStep(step);
  }
}
