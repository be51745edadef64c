import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namedRoutes } from '../config/named-routes.ts';
import type { Config } from '../config/resolve.ts';
import type { Shard } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import { hashOf } from '../system/hash.ts';

/** The jobs of one shard: every n-th route in sorted order, so the order in the config does not matter. */
export function takeShard(
  jobs: Job[],
  { index, count }: Pick<Shard, 'index' | 'count'>,
  config: Config,
): { jobs: Job[]; shard: Shard } {
  const routes = [...new Set(jobs.map(({ subject }) => subject.name))].sort();
  // A flow's `lock` cannot work across machines, so flows with the same lock go to the same shard.
  const groupOf = ({ subject, lock }: Job): string => (lock ? `lock ${lock}` : subject.name);
  const groups = [...new Set(jobs.map(groupOf))].sort();
  const mine = new Set(groups.filter((_, position) => position % count === index - 1));
  const shard = { index, count, plan: hashOfSetting(routes), settings: sharedSettings(jobs, config) };
  return { jobs: jobs.filter((job) => mine.has(groupOf(job))), shard };
}

/** Describes how the settings of two shards differ. A setting that one of them has not stored is not compared. */
export function shardDifference(one: Shard, other: Shard): string | undefined {
  const describe = ({ plan, count, settings }: Shard): Record<string, string | undefined> => ({
    'number of shards': `${count}`,
    routes: plan,
    ...settings,
  });
  const [ours, theirs] = [describe(one), describe(other)];
  const differing = Object.keys(ours).filter((name) => name in theirs && ours[name] !== theirs[name]);
  return differing.map((name) => `${name} (${ours[name]}, against ${theirs[name]})`).join('; ') || undefined;
}

function sharedSettings(jobs: Job[], config: Config): Record<string, string> {
  const { ignore, ...checks } = config.pageChecks;
  const sections = [...new Set(jobs.map(({ section }) => section))].sort();
  const checksOn = Object.entries(checks).flatMap(([name, setting]) => (setting ? name : []));
  const expectations = [...namedRoutes(config)].flatMap(([section, routes]) =>
    [...routes].map(([name, { path: _path, ...expected }]) => JSON.stringify([section, name, expected], asText)),
  );
  return {
    sections: `${sections.join(' ')} ${hashOfSetting(jobs.map(({ section, subject }) => `${section} ${subject.name}`).sort())}`,
    devices: config.devices.join(', ') || 'desktop',
    // Only a browser's file name is compared, since its full path differs from machine to machine.
    browsers: config.browsers.map((browser) => basename(browser)).join(', ') || 'the default',
    strategy: config.strategy === 'parallel' ? 'parallel' : 'matrix',
    pageChecks: `${checksOn.join(' ')} ${hashOfSetting([checks, ignore])}`,
    'expectations of routes': hashOfSetting([...new Set(expectations.filter((one) => !one.endsWith('{}]')))].sort()),
    "extension's checks": config.extensionDir ? hashOfSetting(scriptsIn(config.extensionDir)) : 'none',
  };
}

function scriptsIn(folder: string): string[] {
  const files = existsSync(folder) ? [...new Bun.Glob('**/*.{js,mjs}').scanSync(folder)] : [];
  const own = files.filter((file) => !file.includes('node_modules')).sort();
  return own.map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n'));
}

function hashOfSetting(value: unknown): string {
  return hashOf(value, asText);
}

function asText(_key: string, value: unknown): unknown {
  return value instanceof RegExp ? `${value}` : value;
}
