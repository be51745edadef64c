// What each kind of trouble in claude's stream means. The wordings are those of the real binary and extension.
import { expect, test } from 'bun:test';
import { agentObstacle } from '../../src/agent/obstacles.ts';
import { parseClaudeEvent } from '../../src/agent/stream.ts';
import { Transcript } from '../../src/agent/transcript.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { BrowserObserver } from '../../src/drivers/panel/claude/browser-observer.ts';
import { EvidenceTracker } from '../../src/drivers/panel/claude/evidence-tracker.ts';
import { browserObstacle } from '../../src/drivers/panel/claude/obstacles.ts';
import { events } from '../rig/claude/puppet.ts';

const SERVER = 'claude-in-chrome';
const url = 'http://app.test/a';
const config = resolveConfig({ appUrl: 'http://app.test', routes: { main: ['/a'] } });

function play(stream: object[], hasScriptWorked = false) {
  const evidence = new EvidenceTracker({ token: 'k1', url }, 'script', []);
  const browser = new BrowserObserver(evidence, SERVER, () => {}, hasScriptWorked);
  const transcript = new Transcript(SERVER, browser, String);
  for (const event of stream) transcript.add(parseClaudeEvent(JSON.stringify(event)));
  return { browser, transcript };
}
const nameOf = (outcome) => outcome?.reason ?? outcome?.cause ?? outcome?.kind;

const context = (at: string) =>
  `\n\nTab Context:\n- Executed on tabId: 7\n- Available tabs:\n  • tabId 7: "A" (${url})" ("${at}")\n  • tabId 8: "B" (http://other.test/)`;
const opens = (at = url) => events.browserCall('navigate', { url }, [`Navigated to ${url}`, context(at)]);
const looks = (at: string) => events.browserCall('tabs_context_mcp', {}, ['{"availableTabs":[]}', context(at)]);
const fails = (tool: string, input: object, text: string) => events.browserCall(tool, input, text, { is_error: true });
const denies = (tool: string, input: object, text = `Permission to use ${tool} has been denied.`) => [
  ...fails(tool, input, text),
  events.result({ permission_denials: [{ tool_name: `mcp__${SERVER}__${tool}` }] }),
];
const script = (text?: string) => denies('javascript_tool', { tabId: 7 }, text);

test.each([
  ['a download', 'not-a-page', [...opens('chrome://newtab/'), ...script()]],
  ['an error page', 'not-a-page', [...opens(), ...script('Frame with ID 0 is showing error page')]],
  ['the way to an error page', 'not-a-page', fails('navigate', { url }, 'Frame with ID 0 is showing error page')],
  [
    'a look for a lost tab',
    'inconclusive',
    fails('tabs_context_mcp', {}, "Couldn't determine which page this targets."),
  ],
  ['another host', 'signed-out', [...opens('https://sso.test/login?next=1'), ...script()]],
  ['another port', 'signed-out', [...opens('http://app.test:81/'), ...script('Claude in Chrome requires permission.')]],
  ['a later move to another host', 'signed-out', [...opens(), ...script(), ...looks('https://sso.test/')]],
  ['a blocked host', 'signed-out', [...opens('https://bank.test/'), ...script('This site is blocked.')]],
  ['a lost tab', 'inconclusive', [...opens(), ...script("Couldn't determine which page this action targets.")]],
  ["the model's own detour", undefined, [...opens(), ...denies('navigate', { url: 'https://docs.test/' })]],
  ['the way to the app', 'fatal', denies('navigate', { url })],
  ['the app itself', 'fatal', [...opens(), ...script()]],
])('a denied call on %s is %p', (_, expected, stream) => {
  const { browser, transcript } = play([events.init(), ...stream]);
  expect(nameOf(browserObstacle(browser, transcript, config))).toBe(expected);
});

test('once the script has worked, a denial halts only if the tab is seen to be on the app', () => {
  const judged = [[], looks(url)].map((more) => {
    const { browser, transcript } = play([...opens(), ...script(), ...more], true);
    return nameOf(browserObstacle(browser, transcript, config));
  });
  expect(judged).toEqual(['redirected', 'fatal']);
});

test.each([
  'Authentication error occurred. Please ensure you are logged into the Claude browser extension.',
  'Authentication failed. The extension may need to be re-authenticated.',
  "This site is blocked by your organization's policy.",
  'Browser extension is not connected: the OAuth token Claude Code is using belongs to a different claude.ai account than the one Claude Code is logged in as.',
])('%p halts, and is quoted', (text) => {
  for (const isError of [true, false]) {
    const { browser, transcript } = play(events.browserCall('navigate', { url }, text, { is_error: isError }), true);
    expect(browserObstacle(browser, transcript, config)).toEqual({
      kind: 'fatal',
      detail: expect.stringContaining(text),
    });
  }
});

const refused = (text: string) => [
  events.text(text, { error: 'rate_limit' }),
  events.result({ is_error: true, result: text, api_error_status: 429 }),
];

test.each([
  [
    'You cannot use --strict-mcp-config when an enterprise MCP config is present',
    { code: 1, description: 'exit code 1' },
    'fatal',
  ],
  ['Error: claude native binary not installed.', { code: 126, description: 'exit code 126' }, 'fatal'],
  ['panic: Segmentation fault', { signal: 'SIGSEGV', description: 'signal SIGSEGV' }, undefined],
  ['A warning', undefined, undefined],
])('%p before init, with the exit %j, is %p', (stderr, exit, expected) => {
  const obstacle = agentObstacle(
    { transcript: play([]).transcript, stderr, exit, problem: 'failed' },
    { neededServer: SERVER },
    config,
  );
  expect(obstacle).toEqual(expected && { kind: expected, detail: expect.stringContaining(stderr) });
});

test.each([
  ['fatal', [events.rateLimit({ errorCode: 'credits_required' }), ...refused("You're out of usage credits")]],
  ['fatal', refused('Fable 5 requires usage credits. Switch to another model to continue.')],
  ['fatal', refused('API Error: Request rejected (429) · Usage credits are required for this model.')],
  ['fatal', [events.init({ tools: ['Write'] })]],
  ['usage-limit', [events.rateLimit(), ...refused("You're out of extra usage · resets 2pm")]],
  [
    undefined,
    [events.rateLimit({ isUsingOverage: true }), events.result({ is_error: true, subtype: 'error_max_turns' })],
  ],
])('a refusal by the service is %p (%#)', (expected, stream) => {
  const { transcript } = play([events.init(), ...stream]);
  expect(nameOf(agentObstacle({ transcript, stderr: '' }, { neededServer: SERVER }, config))).toBe(expected);
});

test.each([
  [[{ status: 'allowed', unifiedWindows: { five_hour: { utilization: 0.2 }, seven_day: { utilization: 0.6 } } }], 0.6],
  [[{ status: 'allowed_warning', utilization: 0.9 }, { status: 'allowed' }], 0.9],
  [[{ status: 'rejected', overageStatus: 'allowed' }], 1],
  [[{ status: 'rejected', overageStatus: 'rejected', utilization: 1 }], undefined],
  [[{ status: 'allowed', unifiedWindows: { five_hour: null } }], undefined],
])('after %j, the share of the plan that is spent is %p', (limits, share) => {
  expect(play(limits.map(events.rateLimit)).transcript.planUsed).toBe(share);
});
