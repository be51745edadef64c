import type { AgentTask } from '../../../agent/run-agent.ts';
import type { Config } from '../../../config/resolve.ts';
import { usesUsersChrome } from '../../../config/resolve.ts';
import type { StateFolder } from '../../../state/folder.ts';

/** Browser tools that claude may not use: they run code or touch files unobserved, or switch to another browser. */
const DENIED = [
  'browser_batch',
  'file_upload',
  'upload_image',
  'gif_creator',
  'shortcuts_execute',
  'list_connected_browsers',
  'select_browser',
  'switch_browser',
  'browser_run_code',
  'browser_run_code_unsafe',
  'browser_file_upload',
];

const ORDINARY_TURNS = 25;
const SCRIPT_RETURNS_EVERY = 25_000;
const ORDINARY_TIME = 5 * 60_000;

/** How claude is run for an audit: in the state folder, with only the permissions that it needs. */
export function auditInvocation(config: Config, state: StateFolder): Omit<AgentTask, 'prompt'> {
  const { browserServer, maxTurns, timeout, args } = config.claude;
  const withChrome = usesUsersChrome(config);
  const domain = withChrome ? [`ClaudeInChromeDomain(${new URL(config.appUrl).host})`] : [];
  return {
    cwd: state.dir,
    systemPromptFile: state.systemPrompt,
    withChrome,
    neededServer: browserServer,
    tools: {
      builtIn: ['Write'],
      // claude checks its Write tool against the rules for Edit.
      allowed: [`mcp__${browserServer}`, ...domain, 'Edit(./last-result.json)'],
      denied: DENIED.map((tool) => `mcp__${browserServer}__${tool}`),
    },
    limits: {
      turns: maxTurns ?? ORDINARY_TURNS + Math.ceil(config.deadline / SCRIPT_RETURNS_EVERY),
      timeout: timeout ?? config.deadline + ORDINARY_TIME,
    },
    args,
  };
}
