// The user's config, turned to the worktree. Routes, flows and the extension still come from the user's checkout, so
// that no edit in the worktree can change how it is judged.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isLocal, withPortFlag } from '../../config/dev-command.ts';
import type { Config } from '../../config/resolve.ts';
import { devServerSchema } from '../../config/schema.ts';
import { SetupError } from '../../system/errors.ts';
import { withheldVariables } from './environment.ts';

export interface Place {
  /** The root of the user's checkout. */
  root: string;
  worktree: string;
  port: number;
  /** For copies that a sweep may write to. */
  scratch: string;
}

export type WorktreeConfig = Config & { devServer: NonNullable<Config['devServer']> };

export function devCommandOf({ fix, devServer }: Config): string {
  const command = fix.devCommand ?? (devServer && withPortFlag(devServer.command, devServer.cwd));
  if (command) return command;
  throw new SetupError(
    "fix has to start a copy of the app, and knows no command for that. Set fix.devCommand, such as 'npm run dev -- --port {port}'.",
  );
}

/** The config with which the worktree is swept: by the direct driver, and with no claude for the team's flows. */
export function configOfSweeps(config: Config): Config {
  const { flows, ownTargets, driver } = config;
  const ofDirect = driver === 'direct' ? {} : { ...ownTargets, delayBetweenRoutes: 0, workers: 3 };
  return { ...config, ...ofDirect, driver: 'direct', flows: { ...flows, useClaude: false } };
}

export function worktreeConfig(config: Config, place: Place): WorktreeConfig {
  const { appUrl, devServer, projectDir } = config;
  const { port } = place;
  const url = new URL(appUrl);
  if (!isLocal(appUrl)) Object.assign(url, { protocol: 'http:', hostname: 'localhost' });
  url.port = `${port}`;
  // A command or a variable that names the user's port would start the copy in the place of the user's app.
  const usersPort = new URL(appUrl).port;
  const moved = (text: string): string =>
    text.replace(/\{port\}|(?<![\w.-])\d+(?![\w.])/g, (word) =>
      word === '{port}' || word === usersPort ? `${port}` : word,
    );
  const variables = Object.entries(devServer?.env ?? {}).map(([name, value]) => [name, value && moved(value)]);
  const command = config.fix.devCommand?.replaceAll('{port}', `${port}`) ?? moved(devCommandOf(config));

  return {
    ...configOfSweeps(config),
    appUrl: appUrl.replace(new URL(appUrl).origin, url.origin),
    movedFrom: appUrl,
    snapshotDir: join(place.scratch, 'snapshots'),
    devServer: {
      ...devServerSchema.parse({ command, readyTimeout: devServer?.readyTimeout }),
      cwd: inWorktree(config.fix.devCommand ? projectDir : (devServer?.cwd ?? projectDir), place),
      env: {
        ...withheldVariables(config),
        ...Object.fromEntries(variables),
        PORT: `${port}`,
        CLAUDE_RUNNER_PROJECT: projectDir,
      },
    },
  };
}

/** The worktree's counterpart of a folder of the user's checkout. */
export function inWorktree(folder: string, { root, worktree }: Pick<Place, 'root' | 'worktree'>): string {
  const path = relative(root, realpathSync(folder));
  if (!path.startsWith('..')) return join(worktree, path);
  throw new SetupError(`${folder} is outside the repository, so fix has no copy of it. Set fix.devCommand.`);
}
