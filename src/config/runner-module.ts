import { defineConfig } from './define-config.ts';

/** Lets a config import `claude-runner`. With a global install, the config's folder has no such package. */
export function provideRunnerModule(): void {
  Bun.plugin({
    name: 'claude-runner',
    setup(build) {
      build.module('claude-runner', () => ({ loader: 'object', exports: { defineConfig } }));
      build.module('claude-runner/src/types', () => ({ loader: 'object', exports: {} }));
    },
  });
}
