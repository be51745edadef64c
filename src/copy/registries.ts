// Finds the package registries that sandboxed set-up commands may reach. They get the registries' URLs, but never their
// tokens.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Address, addressOfUrl } from '../sandbox/policy.ts';
import { readText } from '../system/files.ts';

const PUBLIC = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'npm.jsr.io', 'nodejs.org'],
  ...['pypi.org', 'files.pythonhosted.org', 'rubygems.org', 'index.rubygems.org', 'repo.packagist.org'],
  ...['proxy.golang.org', 'sum.golang.org', 'index.crates.io', 'static.crates.io'],
  ...['repo.maven.apache.org', 'repo.hex.pm', 'api.nuget.org'],
];
const NAMES_REGISTRY = /(_REGISTRY(_SERVER)?|_INDEX(_URL)?|^GOPROXY)$/i;
const NPMRC_REGISTRY = /^[ \t]*((?:@[\w.-]+:)?registry)[ \t]*=[ \t]*["']?(http[^\s"']+)/gm;

export interface Registries {
  addresses: Address[];
  /** The user's environment variables that point to a registry mirror, such as `PIP_INDEX_URL`. */
  env: Record<string, string>;
  /** The `registry=` lines of the user's `~/.npmrc`, with credentials removed. */
  npmrc: string;
}

/** Lists the public package registries, plus any mirrors in `variables`, `~/.npmrc` or an `.npmrc` in `folders`. */
export function findRegistries(variables: Record<string, string | undefined>, folders: string[]): Registries {
  const fromVariables = Object.entries(variables).flatMap(([name, value = '']) =>
    NAMES_REGISTRY.test(name) ? setting(name, value) : [],
  );
  const fromUserNpmrc = npmrcIn(homedir());
  const urls = [...fromVariables, ...fromUserNpmrc, ...folders.flatMap(npmrcIn)].map(([, url]) => url);
  return {
    addresses: [...PUBLIC.map((host) => ({ host, port: 443 })), ...urls.map(addressOfUrl)],
    env: Object.fromEntries(fromVariables),
    npmrc: fromUserNpmrc.map(([key, url]) => `${key}=${url}\n`).join(''),
  };
}

function npmrcIn(folder: string): [string, string][] {
  const file = join(folder, '.npmrc');
  const lines = existsSync(file) ? [...readText(file).matchAll(NPMRC_REGISTRY)] : [];
  return lines.flatMap(([, key = '', url = '']) => setting(key, url));
}

/** The setting with any credentials removed from its URL. Empty if the value is not a URL. */
function setting(name: string, value: string): [string, string][] {
  const address = value.replace(/\/\/[^/]*@/g, '//');
  return /^https?:\/\/[^,]+(\/|$)/.test(address) && URL.canParse(address) ? [[name, address]] : [];
}
