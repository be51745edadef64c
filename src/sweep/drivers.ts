import type { Config } from '../config/resolve.ts';
import { ClaudeDriver, checkClaude } from '../drivers/claude/claude-driver.ts';
import { checkDirect, directDriver } from '../drivers/direct/direct-driver.ts';
import type { Driver } from '../results/driver.ts';
import { ArtifactStore } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import type { Children } from '../system/children.ts';

/** Rejects with a `SetupError` for what would stop every route. */
export async function checkDriver(config: Config): Promise<void> {
  await (config.driver === 'direct' ? checkDirect(config) : checkClaude(config));
}

export function openDriver(config: Config, state: StateFolder, children: Children): Driver {
  const artifacts = new ArtifactStore(state);
  if (config.driver === 'direct') return directDriver(config, artifacts);
  return new ClaudeDriver({ config, state, children }, artifacts);
}
