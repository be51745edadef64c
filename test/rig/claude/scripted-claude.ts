import { join } from 'node:path';
import { startPuppet } from './puppet.ts';
import { playModel } from './puppet-model.ts';
import { realClaude } from './real-claude.ts';
import { type Model, startScriptedApi } from './scripted-api.ts';

/** `puppet` calls the runner's tools from the test's own process. `real` is the binary, at many times the CPU. */
export type WhichClaude = 'puppet' | 'real';

/** A claude whose model is scripted. `config` is the `claude` section of the runner's config. */
export function startScriptedClaude(model: Model, home: string, which: WhichClaude = 'puppet') {
  const stack = new AsyncDisposableStack();
  const api = stack.use(startScriptedApi(model));
  const config =
    which === 'real'
      ? realClaude({ api, home }).config
      : { command: stack.use(startPuppet(join(home, 'puppet'), playModel(api))).command };
  return { api, config, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}
