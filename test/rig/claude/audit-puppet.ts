import { writeFileSync } from 'node:fs';
import { events, type Handler } from './puppet.ts';
import { BROWSER_SERVER } from './real-claude.ts';
import type { Model, ToolResult } from './scripted-api.ts';

const PREFIX = `mcp__${BROWSER_SERVER}__`;

/** A puppet that plays a model's audit with the browser tools. It has none of claude's permission rules. */
export function playAudit(model: Model, tools): Handler {
  async function call({ tool, input }): Promise<ToolResult> {
    if (tool !== 'Write') return tools.call(tool.slice(PREFIX.length), input);
    writeFileSync(input.file_path, input.content);
    return { text: `File created successfully at: ${input.file_path}`, isError: false };
  }

  return async (spawn, index) => {
    const servers = [{ name: BROWSER_SERVER, status: 'connected' }];
    const names = ['Write', `${PREFIX}navigate`, `${PREFIX}javascript_tool`];
    await spawn.print(events.init({ tools: names, mcp_servers: servers }));
    const steps = model({ prompt: spawn.prompt, index });
    let step = await steps.next();
    while (step.value?.tool) {
      const id = `toolu_${crypto.randomUUID()}`;
      await spawn.print(events.toolUse(id, step.value.tool, step.value.input));
      const result = await call(step.value);
      await spawn.print(events.toolResult(id, [result.text], { is_error: result.isError }));
      step = await steps.next(result);
    }
    const { text = 'Done.' } = step.value ?? {};
    await spawn.print(events.text(text), events.result({ result: text }));
  };
}
