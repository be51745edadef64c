// The rig and the prompts, held against the tools that the real binary lists.
import { expect, test } from 'bun:test';
import { z } from 'zod';
import { resolveConfig } from '../../src/config/resolve.ts';
import { systemPrompt, taskPrompt } from '../../src/drivers/panel/claude/prompts.ts';
import { realTools } from '../rig/claude/real-tools.ts';
import { TOOLS } from '../rig/claude/tool-definitions.ts';

const real = new Map((await realTools()).map((tool) => [tool.name, tool.inputSchema]));

test.each(Object.keys(TOOLS))("the rig's %s takes only what the real tool takes, and requires the same", (name) => {
  const { properties, required = [] } = z.toJSONSchema(TOOLS[name].schema);
  expect([...real.keys()]).toContain(name);
  expect(required.toSorted()).toEqual((real.get(name).required ?? []).toSorted());
  for (const [argument, { type, enum: values = [] }] of Object.entries(properties)) {
    const counterpart = real.get(name).properties[argument];
    expect([argument, counterpart?.type.replace('integer', 'number')]).toEqual([argument, type]);
    expect(counterpart.enum ?? []).toEqual(expect.arrayContaining(values));
  }
});

test('the real javascript_tool is still a console, where the script has to do its own awaiting', () => {
  expect(real.get('javascript_tool').properties.text.description).toMatch(/REPL semantics: top-level `await` works/);
});

/** The words in a prompt that are shaped like a tool or an argument, and are neither real nor the runner's own. */
function unknownNames(prompt) {
  const own = ['passCount', 'failCount', 'failedSteps', 'auth_expired'];
  const known = [...real].flatMap(([name, { properties }]) => [
    name,
    ...Object.entries(properties).flatMap(([argument, { enum: values = [] }]) => [argument, ...values]),
  ]);
  const identifiers = prompt.match(/\b[a-z]+(_[a-z]+|[A-Z][a-z]+)+\b/g);
  const tools = prompt.match(/(?<=\b(use|with) )[a-z]+(?= (with|or) |, then)/g) ?? [];
  const settings = [...prompt.matchAll(/\b(?:with|and) ([a-z]+): (?:([a-z_]+)|\d)/g)].flatMap((found) =>
    found.slice(1),
  );
  return [...identifiers, ...tools, ...settings].filter((name) => name && ![...known, ...own].includes(name));
}

test('the prompts name only tools and arguments that are there', () => {
  const auth = { authPaths: ['/login'], signOutPath: '/out', accountMap: { main: 'ADMIN' } };
  const config = resolveConfig({ appUrl: 'http://localhost:3000', routes: { main: ['/'] }, auth });
  const attempt = { url: config.appUrl, token: 'k1' };
  const task = { attempt, script: '1', resultFile: '/r.json', card: 'ADMIN', mustSwitch: true, guidance: 'Be quick.' };
  const prompts = systemPrompt(config) + taskPrompt(config, task);

  expect(unknownNames(prompts)).toEqual([]);
  expect(unknownNames(`${prompts} Then use mouse with action: tap and seconds: 1, or run_script with pageId.`)).toEqual(
    ['run_script', 'pageId', 'mouse', 'tap', 'seconds'],
  );
});
