import type { ToolResult, ToolUse } from '../../../agent/stream.ts';
import type { AgentObserver } from '../../../agent/transcript.ts';
import { cut } from '../../../system/text.ts';
import type { EvidenceTracker } from './evidence-tracker.ts';
import { tabUrlIn } from './tab-url.ts';

/** The tools whose first line is the browser's own words, never the page's. */
const NEEDED_TOOL = /tabs_context|tabs_create|navigate|javascript|evaluate/;

/** The first line of a reply that is in the browser's own words. */
export interface Reply {
  text: string;
  tool: string;
  isError: boolean;
  /** Where the call was to navigate to. */
  target?: string;
}

/** Follows claude's calls to the browser during one audit. */
export class BrowserObserver implements AgentObserver {
  /** Since the script last answered. */
  replies: Reply[] = [];
  /** Where the browser last said that the tab is, and the latest of `replies` by then. */
  tab?: { url: string; after?: Reply };
  hasNavigated = false;

  readonly #inputs = new Map<string, ToolUse['input']>();
  #tabId: unknown;

  constructor(
    readonly evidence: EvidenceTracker,
    private readonly server: string,
    readonly onStep: AgentObserver['onStep'],
    /** The page script has answered on an earlier route, so the set-up allows it. */
    readonly hasScriptWorked: boolean,
  ) {}

  isNeeded(tool: string): boolean {
    return tool.startsWith(`mcp__${this.server}__`) && NEEDED_TOOL.test(tool);
  }

  onCall(call: ToolUse): string | undefined {
    if (!call.name.startsWith('mcp__')) return undefined;
    this.#inputs.set(call.id, call.input);
    this.#tabId = call.input.tabId ?? this.#tabId;
    // A server that the user added may reach the same browser.
    const prefix = `mcp__${this.server}__`;
    const tool = call.name.startsWith(prefix) ? call.name.slice(prefix.length) : 'unknown';
    return this.evidence.onCall(tool, call) === 'script' ? '(the page script)' : undefined;
  }

  onResult(result: ToolResult, tool: string): void {
    const { answer } = this.evidence;
    this.evidence.onResult(result);
    const { content, is_error: isError = false } = result;
    const { url } = this.#inputs.get(result.tool_use_id) ?? {};
    const target = /navigate/.test(tool) ? `${url ?? ''}` : undefined;
    this.hasNavigated ||= target !== undefined && !isError;
    const isOwnWords = this.isNeeded(tool) || (isError && /__(computer|find|read_page)$/.test(tool));
    if (this.evidence.answer !== answer) this.replies = [];
    else if (isOwnWords && !/^\s*([{["]|Navigated to)/.test(content)) {
      this.replies.push({ text: cut(content.trim().replace(/\n.*/s, ''), 300), tool, isError, target });
    }
    const tabUrl = this.isNeeded(tool) && tabUrlIn(content, this.#tabId);
    if (tabUrl) this.tab = { url: tabUrl, after: this.replies.at(-1) };
  }
}
