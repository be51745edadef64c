import type { ToolResult, ToolUse } from '../../agent/stream.ts';
import type { AgentObserver } from '../../agent/transcript.ts';
import { cut } from '../../system/text.ts';
import type { EvidenceTracker } from './evidence-tracker.ts';

/** The tools whose first line is the browser's own words, never the page's. */
const NEEDED_TOOL = /tabs_context|tabs_create|navigate|javascript|evaluate/;

/** Follows claude's calls to the browser during one audit. */
export class BrowserObserver implements AgentObserver {
  /** The first line of each reply that is in the browser's own words, since the script last answered. */
  replies: string[] = [];

  constructor(
    readonly evidence: EvidenceTracker,
    private readonly server: string,
    readonly onStep: AgentObserver['onStep'],
  ) {}

  isNeeded(tool: string): boolean {
    return tool.startsWith(`mcp__${this.server}__`) && NEEDED_TOOL.test(tool);
  }

  onCall(call: ToolUse): string | undefined {
    if (!call.name.startsWith('mcp__')) return undefined;
    // A server that the user added may reach the same browser.
    const prefix = `mcp__${this.server}__`;
    const tool = call.name.startsWith(prefix) ? call.name.slice(prefix.length) : 'unknown';
    return this.evidence.onCall(tool, call) === 'script' ? '(the page script)' : undefined;
  }

  onResult(result: ToolResult, tool: string): void {
    const { answer } = this.evidence;
    this.evidence.onResult(result);
    const isOwnWords = this.isNeeded(tool) || (result.is_error && /__(computer|find|read_page)$/.test(tool));
    if (this.evidence.answer !== answer) this.replies = [];
    else if (isOwnWords && !/^\s*([{["]|Navigated to)/.test(result.content)) {
      this.replies.push(cut(result.content.trim().replace(/\n.*/s, ''), 300));
    }
  }
}
