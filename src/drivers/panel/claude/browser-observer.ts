import type { ToolResult, ToolUse } from '../../../agent/stream.ts';
import type { AgentObserver } from '../../../agent/transcript.ts';
import { cut } from '../../../system/text.ts';
import type { EvidenceTracker } from './evidence-tracker.ts';

/** Matches one tab in the tab list of a Claude in Chrome reply. The URL is read last: a page can fake its title. */
const LISTED_TAB = /^ *• tabId (\S+): ".*" \("?(\S+?)"?\)$/gm;
/** The browser tools that an audit needs. A page cannot influence the first line of their replies. */
const NEEDED_TOOL = /tabs_context|tabs_create|navigate|javascript|evaluate/;

/** The first line of a tool's reply, if the browser wrote it and not the page. */
export interface Reply {
  text: string;
  tool: string;
  isError: boolean;
  /** The URL that the tool call tried to open, if it was a navigation. */
  target?: string;
}

/** Follows claude's calls to the browser during one audit. */
export class BrowserObserver implements AgentObserver {
  /** The browser tools' replies since the page script last returned a result. */
  replies: Reply[] = [];
  /** The tab's last reported URL. `after` is the newest entry of `replies` at the time of that report. */
  tab?: { url: string; after?: Reply };
  hasNavigated = false;

  readonly #inputs = new Map<string, ToolUse['input']>();
  #tabId: unknown;

  constructor(
    readonly evidence: EvidenceTracker,
    private readonly server: string,
    readonly onStep: AgentObserver['onStep'],
    /** True if the page script ran on an earlier route, which shows that claude has permission to run it. */
    readonly hasScriptWorked: boolean,
  ) {}

  isNeeded(tool: string): boolean {
    return tool.startsWith(`mcp__${this.server}__`) && NEEDED_TOOL.test(tool);
  }

  onCall(call: ToolUse): string | undefined {
    if (!call.name.startsWith('mcp__')) return undefined;
    this.#inputs.set(call.id, call.input);
    this.#tabId = call.input.tabId ?? this.#tabId;
    // Tools of other MCP servers count as `unknown`, and so as untrusted: they may control the same browser.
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

/** Reads a tab's URL from a Claude in Chrome reply. Without `tabId`: the tab that the tool used, or else the last. */
function tabUrlIn(reply: string, tabId: unknown): string | undefined {
  const start = reply.lastIndexOf('Tab Context:');
  if (start < 0) return undefined;
  const context = reply.slice(start);
  const wanted = `${tabId ?? /Executed on tabId: (\S+)/.exec(context)?.[1] ?? ''}`;
  const tab = [...context.matchAll(LISTED_TAB)].findLast(([, id]) => wanted === '' || id === wanted);
  return tab?.[2] ?? /^- URL: (\S+)$/m.exec(context)?.[1];
}
