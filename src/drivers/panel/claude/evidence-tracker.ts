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
 * Follows claude's browser calls, and takes an answer as evidence only from the runner's own script, in a document
 * that no other JavaScript has touched. The model chooses its calls, but cannot forge their results.
 */
export class EvidenceTracker {
  /** The latest answer that counts as evidence. Once one is `done`, later ones are ignored. */
  answer?: PanelAnswer;
  /** How far claude had got with switching accounts before that answer. The runner cannot see which card it clicked. */
  switch: 'none' | 'opened' | 'clicked' = 'none';
  hasRunOtherCode = false;
  /** The tool gave nothing for the script's latest run, as it does for a promise that it has not awaited. */
  gotEmptyAnswer = false;

  readonly #calls = new Map<string, Call>();
  /** For each tab, the call that last gave it a new document. */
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

    // Some servers navigate the current tab when none is named.
    const loadedBy = this.#loadedBy.get(call.tab) ?? (this.hasRunOtherCode ? 0 : (this.#loadedBy.get(undefined) ?? 0));
    const answer = loadedBy > this.#lastForeign && loadedBy < call.order ? this.#read(content) : undefined;
    // Other code in an earlier document could have forged the record that this answer was read from.
    if (answer && !(answer.carried && this.hasRunOtherCode)) this.answer = answer;
  }

  #classify(tool: string, input: ToolUse['input'], base: Pick<Call, 'order' | 'tab'>): Call {
    if (RUNS_CODE.test(tool)) {
      const codes = CODE_FIELDS.flatMap((field) => input[field] ?? []);
      // Some servers echo their input.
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

  // Going back, to another #hash or to a download can all leave the same document in place.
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

/** The JSON object that holds `mark`, out of whatever text the server has put around it. */
function objectAround(text: string, mark: string): unknown {
  const start = text.lastIndexOf('{', text.indexOf(mark));
  for (const { index } of [...text.matchAll(/\}/g)].filter(({ index }) => index > start).slice(0, 500)) {
    try {
      return JSON.parse(text.slice(start, index + 1));
    } catch {}
  }
  return undefined;
}
