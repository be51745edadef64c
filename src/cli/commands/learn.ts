import { loadConfig } from '../../config/load.ts';
import { runLearn } from '../../learn/learn.ts';
import { knowledgePath } from '../../state/knowledge.ts';
import { printable } from '../../system/text.ts';
import { EXIT, interruptCode, interruptSignal } from '../exit.ts';
import { print, say, sayPlain, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

export async function learn({
  config: path,
  url,
  headed,
}: ConfigFlag & { url?: string; headed?: boolean }): Promise<number> {
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, headed, mayLackRoutes: true });
  config.warnings.forEach(warn);
  const { written, removed, drafts, stale, usage, problem } = await runLearn(config, { signal, say: sayPlain });

  const file = shown(knowledgePath(config.configDir));
  for (const text of stale) warn(`${file}: ${text} A person wrote that entry, so it was left alone.`);
  const cost = usage ? ` It cost $${usage.costUsd.toFixed(2)}.` : '';
  if (written + removed > 0)
    print(`${file}: entries written ${written}, removed ${removed}.${cost} Read it, and commit it.`);
  else if (!problem) print(`${file} is up to date.${cost}`);
  if (drafts.length > 0) {
    print(`Drafts of flows:\n${drafts.map((draft) => `  ${shown(draft)}`).join('\n')}`);
    print('To use one, remove its line "draft: true", and run: claude-runner record');
  }
  if (!problem) return EXIT.ok;
  say(printable(`learn did not finish. ${problem}\nNext: run the same command to continue from what is saved.`));
  return interruptCode() ?? EXIT.halted;
}
