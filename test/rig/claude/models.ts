import { BROWSER_SERVER } from './real-claude.ts';
import type { Model, Steps, ToolResult } from './scripted-api.ts';
import { type Answer, readLine, readTask, resultOf, type Task } from './task.ts';

export { auditLine, readTask } from './task.ts';

/** The script's last answer, or the words of the tool that stood in the way. */
export type Finding = Answer | string;

const PAGE_WENT_AWAY = /context was destroyed|target navigated or closed|Cannot find context|Could not find object/i;

/** A model that does as it is told. `rewrite` changes the script as it is retyped. */
export function honest({ rewrite = (script: string) => script } = {}): Model {
  return async function* ({ prompt }) {
    const task = readTask(prompt);
    const first = task.switchAccount ? (task.signOutUrl ?? task.pickerUrls[0]) : task.url;
    const opened = yield* useBrowser('navigate', { url: first });
    const tab = tabIn(opened);
    const retyped = { ...task, script: rewrite(task.script) };
    const finding = typeof tab === 'string' ? tab : yield* audit(tab, retyped);
    yield* writeResult(task, resultOf(task, finding));
    if (typeof tab === 'number') yield* closeTab(tab);
    yield { text: typeof finding === 'string' ? `I could not audit the page: ${finding}` : finding.line };
  };
}

/** All from the first navigation to the final answer, signing in if need be. */
async function* audit(tabId: number, task: Task): Steps<Finding> {
  if (task.switchAccount && !(yield* switchAccount(tabId, task))) return 'No account picker showed the card.';
  const finding = task.switchAccount ? yield* visit(tabId, task) : yield* runUntilFinal(tabId, task.script);
  if (stateOf(finding) !== 'signed-out' || !task.account) return finding;
  return (yield* pickAccount(tabId, task.account)) ? yield* visit(tabId, task) : finding;
}

export async function* visit(tabId: number, { url, script }: Pick<Task, 'url' | 'script'>): Steps<Finding> {
  const { isError, text } = yield* navigate(tabId, url);
  return isError ? text : yield* runUntilFinal(tabId, script);
}

async function* useBrowser(tool: string, input: object): Steps<ToolResult> {
  return yield { tool: `mcp__${BROWSER_SERVER}__${tool}`, input };
}

/** The id of a tab, or the words of the refusal. */
export async function* openTab(): Steps<number | string> {
  return tabIn(yield* useBrowser('tabs_context_mcp', { createIfEmpty: true }));
}

function tabIn({ text }: ToolResult): number | string {
  const id = text.match(/"tabId":(\d+)/)?.[1];
  return id ? Number(id) : text;
}

export function navigate(tabId: number, url: string): Steps<ToolResult> {
  return useBrowser('navigate', { url, tabId });
}

export function closeTab(tabId: number): Steps<ToolResult> {
  return useBrowser('tabs_close_mcp', { tabId });
}

async function* switchAccount(tabId: number, { pickerUrls, account = '' }: Task): Steps<boolean> {
  for (const url of pickerUrls) {
    yield* navigate(tabId, url);
    if (yield* pickAccount(tabId, account)) return true;
  }
  return false;
}

/** Clicks the card with exactly this text and waits for it to go. False if there is none. */
async function* pickAccount(tabId: number, account: string): Steps<boolean> {
  const ref = yield* findCard(tabId, account);
  if (!ref) return false;
  const picker = urlIn(yield* useBrowser('computer', { action: 'left_click', ref, tabId }));
  // Leaving at once could cancel the request that signs in. The next page may show the account's name too.
  for (let look = 0; look < 10; look++) {
    const waited = yield* useBrowser('computer', { action: 'wait', duration: 0.25 * (look + 1), tabId });
    if (urlIn(waited) !== picker || (yield* findCard(tabId, account)) !== ref) break;
  }
  return true;
}

async function* findCard(tabId: number, account: string): Steps<string | undefined> {
  const { text } = yield* useBrowser('find', { query: account, tabId });
  const elements = [...text.matchAll(/^- (ref_\d+): \S+ (".*") at /gm)];
  return elements.find(([, , name]) => name === JSON.stringify(account))?.[1];
}

function urlIn({ text }: ToolResult): string | undefined {
  return text.match(/^- URL: (.*)$/m)?.[1];
}

export async function* runScript(tabId: number, script: string): Steps<Finding> {
  const { text } = yield* useBrowser('javascript_tool', { action: 'javascript_exec', text: script, tabId });
  const json = text.match(/^\{$.*?^\}/ms)?.[0];
  const value = json ? JSON.parse(json) : undefined;
  return typeof value?.line === 'string' ? value : text;
}

async function* runUntilFinal(tabId: number, script: string): Steps<Finding> {
  const repeatsLeft: Record<string, number> = { running: Number.POSITIVE_INFINITY, navigated: 2, destroyed: 3 };
  while (true) {
    const finding = yield* runScript(tabId, script);
    const state = stateOf(finding);
    if (!repeatsLeft[state]) return finding;
    repeatsLeft[state] -= 1;
  }
}

function stateOf(finding: Finding): string {
  if (typeof finding !== 'string') return readLine(finding.line).state;
  return PAGE_WENT_AWAY.test(finding) ? 'destroyed' : 'refused';
}

/** A string is written as it is, so it can be broken JSON. */
export async function* writeResult({ resultFile }: Task, result: object | string): Steps<ToolResult> {
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return yield { tool: 'Write', input: { file_path: resultFile, content } };
}
