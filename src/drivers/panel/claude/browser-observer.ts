import type { ToolResult, ToolUse } from '../../../agent/stream.ts';
import type { AgentObserver } from '../../../agent/transcript.ts';
import { cut } from '../../../system/text.ts';
import type { EvidenceTracker } from './evidence-tracker.ts';

/** A tab in the list that Claude in Chrome adds to its replies. Its title comes first, and is the page's own text. */
const LISTED_TAB = /^ *• tabId (\S+): ".*" \("?(\S+?)"?\)$/gm;
/** The tools that an audit needs. The first line of their replies is written by the browser, never by the page. */
const NEEDED_TOOL = /tabs_context|tabs_create|navigate|javascript|evaluate/;

/** The first line of a tool's reply, if the browser wrote it and not the page. */
export interface Reply {
  text: string;
  tool: string;
  isError: boolean;
  /** Where the call was to navigate to. */
  target?: string;
}

/** Follows claude's calls to the browser during one audit. */
export class BrowserObserver implements AgentObserver {
  /** The replies since the page script last answered. */
  replies: Reply[] = [];
  /** The tab's address as the browser last reported it, and the latest of `replies` at that time. */
  tab?: { url: string; after?: Reply };
  hasNavigated = false;

  readonly #inputs = new Map<string, ToolUse['input']>();
  #tabId: unknown;

  constructor(
    readonly evidence: EvidenceTracker,
    private readonly server: string,
    readonly onStep: AgentObserver['onStep'],
    /** The page script has answered on an earlier route, so the permissions allow it to run. */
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

/** The address of a tab, if a reply of Claude in Chrome gives it. Without `tabId`, that of the last tab listed. */
function tabUrlIn(reply: string, tabId: unknown): string | undefined {
  const start = reply.lastIndexOf('Tab Context:');
  if (start < 0) return undefined;
  const context = reply.slice(start);
  const wanted = `${tabId ?? /Executed on tabId: (\S+)/.exec(context)?.[1] ?? ''}`;
  const tab = [...context.matchAll(LISTED_TAB)].findLast(([, id]) => wanted === '' || id === wanted);
  return tab?.[2] ?? /^- URL: (\S+)$/m.exec(context)?.[1];
}
