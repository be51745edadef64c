// A puppet that does what the real claude does with the runner's tools. rig.test.ts compares the two.
import { readFileSync } from 'node:fs';
import { events, type Handler } from './puppet.ts';
import { connectToRunner, serverIn } from './runner-tools.ts';
import type { ApiRequest, Block, ScriptedApi } from './scripted-api.ts';
import type { Spawn } from './spawn.ts';

type Runner = Awaited<ReturnType<typeof connectToRunner>>;

const MODEL = 'claude-sonnet-5-6';
const PREFIX = 'mcp__runner__';
/** What claude charges for the 1,000 input and 50 output tokens of a scripted turn. */
const COST_OF_TURN = 0.0025;

/** How claude reports each of the scripted API's errors. */
const REPORTED = {
  401: { status: 401, error: 'authentication_failed', text: 'Invalid API key · Fix external API key' },
  429: { status: 429, error: 'rate_limit', text: 'API Error: Request rejected (429) · Too many requests' },
  500: { status: 500, error: 'server_error', text: 'API Error: 500 Internal server error.' },
  529: { status: 529, error: 'server_error', text: 'API Error: 529 Overloaded.' },
  billing: { status: 400, error: 'billing_error', text: 'Credit balance is too low' },
};

/** Asks the API's model what to do, and makes its tool calls. Unlike claude, it never retries after an API error. */
export function playModel(api: ScriptedApi): Handler {
  return async (spawn) => {
    try {
      await using runner = await connectToRunner(serverIn(spawn.args));
      await Promise.race([converse(spawn, api, runner), spawn.hang()]);
    } catch (error) {
      if (error instanceof ModelError) throw error.cause;
      // The runner was stopped, and its tools went with it.
      await spawn.printError(`${error}\n`);
      await spawn.exit(1);
    }
  };
}

/** The scripted model threw, which has to fail its test. */
class ModelError extends Error {}

async function converse(spawn: Spawn, api: ScriptedApi, runner: Runner): Promise<void> {
  const flag = (name: string) => spawn.args.findLast((_, index) => spawn.args[index - 1] === name);
  const [maxTurns, maxCost] = ['--max-turns', '--max-budget-usd'].map((name) => Number(flag(name) ?? Infinity));
  const tools = (await runner.list()).map((tool) => ({ ...tool, name: PREFIX + tool.name }));
  const names = tools.map(({ name }) => name);
  const system = readFileSync(flag('--append-system-prompt-file'), 'utf8');
  const metadata = { user_id: crypto.randomUUID() };
  const messages: ApiRequest['messages'] = [{ role: 'user', content: spawn.prompt }];
  let paidTurns = 0;

  async function end(fields: object): Promise<void> {
    const usage = { input_tokens: 1000 * paidTurns, output_tokens: 50 * paidTurns };
    const result = events.result({ total_cost_usd: COST_OF_TURN * paidTurns, usage, ...fields });
    await spawn.print(result);
    await spawn.exit(result.is_error ? 1 : 0);
  }
  const stop = (subtype: string, error: string, turns: number) =>
    end({ subtype, is_error: true, result: undefined, errors: [error], num_turns: turns });

  const servers = [{ name: 'runner', status: 'connected' }];
  await spawn.print(events.init({ tools: names, mcp_servers: servers, apiKeySource: 'ANTHROPIC_API_KEY' }));
  for (let turns = 1; turns <= maxTurns; turns++) {
    const request = { model: MODEL, system, messages: [...messages], tools, metadata };
    const turn = await api.ask(request).catch((cause) => Promise.reject(new ModelError('', { cause })));
    if ('stall' in turn) return spawn.hang();
    if ('error' in turn) {
      const { status, error, text } = REPORTED[turn.error];
      await spawn.print(events.text(text, { error }));
      return end({ is_error: true, api_error_status: status, result: text, num_turns: turns });
    }

    paidTurns += 1;
    await spawn.print(...assistantEvents(turn.blocks));
    const last = turn.blocks.at(-1);
    // claude starts a call as soon as it arrives, so the call that goes over the budget is still made.
    const result = last.type === 'tool_use' && (await callTool(runner, names, last));
    if (COST_OF_TURN * paidTurns >= maxCost) {
      return stop('error_max_budget_usd', `Reached maximum budget ($${maxCost})`, turns);
    }
    if (!result) return end({ result: last.text, num_turns: turns });

    const answer = { role: 'user', content: [result] };
    await spawn.print({ type: 'user', message: answer });
    messages.push({ role: 'assistant', content: turn.blocks }, answer);
  }
  return stop('error_max_turns', `Reached maximum number of turns (${maxTurns})`, maxTurns + 1);
}

/** Each block of a message is an event of its own. */
function assistantEvents(blocks: Block[]): object[] {
  const message = { id: `msg_${crypto.randomUUID()}`, model: MODEL, usage: { input_tokens: 1000, output_tokens: 1 } };
  return blocks.map((block) => ({ type: 'assistant', message: { ...message, role: 'assistant', content: [block] } }));
}

async function callTool(runner: Runner, names: string[], { id, name, input }: Block): Promise<Block> {
  const { text, isError, image } = names.includes(name)
    ? await runner.call(name.slice(PREFIX.length), input)
    : { text: `<tool_use_error>Error: No such tool available: ${name}</tool_use_error>`, isError: true };
  const result = { type: 'tool_result', tool_use_id: id };
  if (isError) return { ...result, content: text, is_error: true };
  const pictures = image ? [{ type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: image } }] : [];
  return { ...result, content: [{ type: 'text', text }, ...pictures] };
}
