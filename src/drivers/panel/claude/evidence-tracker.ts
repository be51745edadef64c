import type { ToolResult, ToolUse } from '../../../agent/stream.ts';
import type { RouteAttempt } from '../../driver.ts';
import { detailsSchema, findAnswerLine, type PanelAnswer, parseAnswer } from '../answer.ts';
import { scriptMatcher } from './same-script.ts';

type Call = { order: number; tab: unknown } & (
  | { kind: 'script' | 'foreign' | 'click' | 'harmless' }
  | { kind: 'navigation'; url: string }
);

const EMPTY_ANSWER = /^\s*(#+ Result\s+)?(\{\s*\}|undefined|null|\[object Promise\]|\(.* no output\)|Tab Context:|$)/;
const RUNS_CODE = /javascript|evaluate/;
const CODE_FIELDS = ['text', 'function', 'code', 'script', 'expression'];
/** The tools that are known to run no code. Any other tool of the browser server counts as running some. */
const RUNS_NO_CODE =
  /^(tabs_(context|create|close)_mcp|computer|find|form_input|get_page_text|read_\w+|resize_window|update_plan|(browser_|take_)?(click|snapshot|(take_)?screenshot|wait_for|console_messages|network_requests|handle_dialog|hover|close))$/;

/**
 * Watches claude's browser calls, and accepts a result only if the runner's own script returned it, on a page where
 * claude has run no other JavaScript. claude chooses its calls, but cannot forge their results.
 */
export class EvidenceTracker {
  /** The page script's latest trusted result. Once a result has the state `done`, later ones are ignored. */
  answer?: PanelAnswer;
  /** How far claude got with switching accounts: it opened the picker, or also clicked (the target is not known). */
  switch: 'none' | 'opened' | 'clicked' = 'none';
  hasRunOtherCode = false;
  /** True if the script's latest run returned nothing, as happens when the browser tool does not await its promise. */
  gotEmptyAnswer = false;

  readonly #calls = new Map<string, Call>();
  /** For each tab, the sequence number of the tool call that last loaded a page in it. */
  readonly #loadedBy = new Map<unknown, number>();
  readonly #isScript: (code: string) => boolean;
  #lastForeign = 0;

  constructor(
    private readonly attempt: Pick<RouteAttempt, 'token' | 'url'>,
    script: string,
    /** The sign-out page and the account pickers. Opening one begins a switch of account. */
    private readonly switchUrls: string[],
  ) {
    this.#isScript = scriptMatcher(script);
  }

  /** `tool` is the name without its server's prefix. */
  onCall(tool: string, { id, input }: ToolUse): Call['kind'] {
    const call = this.#classify(tool, input, { order: this.#calls.size + 1, tab: input.tabId });
    this.#calls.set(id, call);
    if (call.kind === 'foreign') this.#lastForeign = call.order;
    this.hasRunOtherCode ||= call.kind === 'foreign';
    return call.kind;
  }

  onResult({ tool_use_id: id, content, is_error: isError }: ToolResult): void {
    const call = this.#calls.get(id);
    if (!call || isError || this.answer?.state === 'done') return;
    if (call.kind === 'navigation' && this.switchUrls.includes(call.url) && this.switch === 'none')
      this.switch = 'opened';
    if (call.kind === 'click' && this.switch === 'opened') this.switch = 'clicked';
    if (call.kind === 'navigation' && this.#replacesDocument(call.url)) this.#loadedBy.set(call.tab, call.order);
    if (call.kind !== 'script') return;
    this.gotEmptyAnswer = EMPTY_ANSWER.test(content);

    // Some MCP browser servers navigate the current tab when the call has no `tabId`.
    const loadedBy = this.#loadedBy.get(call.tab) ?? (this.hasRunOtherCode ? 0 : (this.#loadedBy.get(undefined) ?? 0));
    const answer = loadedBy > this.#lastForeign && loadedBy < call.order ? this.#read(content) : undefined;
    // Reject results carried over from an earlier page if claude ran other code there, which could have forged them.
    if (answer && !(answer.carried && this.hasRunOtherCode)) this.answer = answer;
  }

  #classify(tool: string, input: ToolUse['input'], base: Pick<Call, 'order' | 'tab'>): Call {
    if (RUNS_CODE.test(tool)) {
      const codes = CODE_FIELDS.flatMap((field) => input[field] ?? []);
      // Some MCP servers echo their input, so an input that contains the AUDIT line could pass for a real result.
      const imitates = JSON.stringify(input).includes(`AUDIT ${this.attempt.token}`);
      const isScript =
        !imitates && codes.length > 0 && codes.every((code) => typeof code === 'string' && this.#isScript(code));
      return { ...base, kind: isScript ? 'script' : 'foreign' };
    }
    if (/^(browser_)?navigate(_page)?$/.test(tool)) {
      const url = String(input.url);
      const carriesCode = /^(javascript|data|blob):$/.test(URL.parse(url)?.protocol ?? '') || 'initScript' in input;
      return carriesCode ? { ...base, kind: 'foreign' } : { ...base, kind: 'navigation', url };
    }
    if (!RUNS_NO_CODE.test(tool)) return { ...base, kind: 'foreign' };
    return { ...base, kind: /click/.test(`${tool} ${input.action}`) ? 'click' : 'harmless' };
  }

  // Whether opening `url` surely discards any code that claude injected. Going back, a #hash or a download may not.
  #replacesDocument(url: string): boolean {
    return !this.hasRunOtherCode || url === 'about:blank' || (url === this.attempt.url && !url.includes('#'));
  }

  #read(content: string): PanelAnswer | undefined {
    const { token } = this.attempt;
    const evidence = findAnswerLine(content, token);
    if (!evidence) return undefined;
    return { ...detailsSchema.parse({}), ...parseAnswer(objectAround(content, `AUDIT ${token}`), token), ...evidence };
  }
}

/** Extracts the JSON object that contains `mark` from a tool's reply, which may have other text around it. */
function objectAround(text: string, mark: string): unknown {
  const start = text.lastIndexOf('{', text.indexOf(mark));
  for (const { index } of [...text.matchAll(/\}/g)].filter(({ index }) => index > start).slice(0, 500)) {
    try {
      return JSON.parse(text.slice(start, index + 1));
    } catch {}
  }
  return undefined;
}
