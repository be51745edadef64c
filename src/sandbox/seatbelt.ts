// The sandbox on macOS. The command sees the real file system and network, and a `sandbox-exec` profile limits access.
import { existsSync, realpathSync } from 'node:fs';
import { outputOf } from '../system/run-program.ts';
import { type Confine, isOnLoopback, type Policy } from './policy.ts';

export const MACOS_FOLDERS = [
  ...['/System', '/Applications', '/usr', '/bin', '/sbin', '/dev', '/opt/homebrew', '/opt/local', '/nix/store'],
  ...['Apple', 'Developer', 'Fonts', 'Frameworks', 'Java', 'Preferences', 'Ruby'].map((name) => `/Library/${name}`),
  ...['/private/etc', '/private/var/db/timezone', '/private/var/select'],
];
/** Folders that stay hidden although they are inside system folders: the user's data, and Homebrew's databases. */
const DATA_FOLDERS = ['/System/Volumes/Data', '/opt/homebrew/var', '/usr/local/var'];
/**
 * The system services for user names, logging, file watching, DNS and certificates. The keychain, the clipboard and
 * other apps stay blocked.
 */
const SERVICES = [
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.system.notification_center',
  'com.apple.system.logger',
  'com.apple.logd',
  'com.apple.bsd.dirhelper',
  'com.apple.FSEvents',
  'com.apple.SystemConfiguration.DNSConfiguration',
  'com.apple.trustd.agent',
];

export const seatbelt: Confine = async (command, cwd, policy) => {
  const profile = seatbeltProfile(policy, listeningPorts(await outputOf(['/usr/sbin/netstat', '-an', '-p', 'tcp'])));
  return {
    file: '/usr/bin/sandbox-exec',
    args: ['-p', profile, '/bin/sh', '-c', 'cd "$0" && exec /bin/sh -c "$1"', cwd, command],
    [Symbol.asyncDispose]: async () => {},
  };
};

/**
 * Builds a `sandbox-exec` profile, in which the last matching rule wins. A profile cannot tell the command's own
 * servers from others on loopback, so it blocks the ports that are already `taken` when the command starts.
 */
export function seatbeltProfile({ read, write, readOnly, hide, connect, listen }: Policy, taken: number[]): string {
  const open = [...listen, ...connect.filter(isOnLoopback).map(({ port }) => port)];
  const within = (paths: string[]): string[] => paths.map((path) => `(subpath ${JSON.stringify(resolved(path))})`);
  const rule = (head: string, filters: string[]): string[] =>
    filters.length > 0 ? [`(${head} ${filters.join(' ')})`] : [];
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork sysctl-read ipc-posix-shm ipc-posix-sem system-socket file-read-metadata)',
    '(allow sysctl-write (sysctl-name "kern.tcsm_enable"))',
    '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
    '(allow signal process-info* (target same-sandbox))',
    // This sysctl would reveal the arguments and environment of the user's other processes.
    '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
    ...rule(
      'allow mach-lookup',
      SERVICES.map((name) => `(global-name "${name}")`),
    ),
    ...rule('allow file-read-data file-read-xattr file-map-executable', ['(literal "/")', ...within(MACOS_FOLDERS)]),
    ...rule('deny file-read-data file-read-xattr', within([...DATA_FOLDERS, ...hide])),
    ...rule('allow file-read-data file-read-xattr file-map-executable', within([...read, ...write])),
    ...rule('allow file-write* file-ioctl', ['(literal "/dev/null")', '(subpath "/dev/fd")', ...within(write)]),
    ...rule('deny file-write*', within(readOnly)),
    '(allow network-bind network-inbound (local ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    ...rule(
      'deny network-outbound',
      taken.filter((port) => !open.includes(port)).map((port) => `(remote ip "localhost:${port}")`),
    ),
    ...rule(
      'allow network-bind',
      within(write).map((path) => `(local unix-socket ${path})`),
    ),
    ...rule(
      'allow network-outbound',
      within([...read, ...write]).map((path) => `(remote unix-socket ${path})`),
    ),
  ].join('\n');
}

/** Extracts the listening ports from netstat's output, which has lines such as `tcp4 0 0 127.0.0.1.5432 *.* LISTEN`. */
export function listeningPorts(table: string): number[] {
  return [...new Set([...table.matchAll(/\.(\d+) +\S+ +LISTEN/g)].map(([, port]) => Number(port)))];
}

function resolved(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
