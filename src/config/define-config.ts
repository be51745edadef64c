import type { FlowsConfig, SweepConfig } from './schema.ts';

/** Gives a config its type, for completion and checks in an editor. */
export function defineConfig(config: FlowsConfig & { routes?: undefined }): FlowsConfig;
export function defineConfig(config: SweepConfig): SweepConfig;
export function defineConfig(config: FlowsConfig): FlowsConfig {
  return config;
}
