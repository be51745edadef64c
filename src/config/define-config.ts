import type { SweepConfig } from './schema.ts';

/** Gives a config its type, for completion and checks in an editor. */
export function defineConfig(config: SweepConfig): SweepConfig {
  return config;
}
