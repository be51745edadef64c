// The sandbox on Linux. The command gets an empty file system, into which only what is allowed is mounted, and its own
// network and processes.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BridgePlan } from './bridge.ts';
import { bridgePorts } from './bridge-ports.ts';
import type { Confine, Policy } from './policy.ts';

export const LINUX_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/sys'],
  ...['/nix/store', '/snap', '/home/linuxbrew/.linuxbrew', '/var/lib/gems', '/var/lib/php/modules'],
];
// Devices are mounted one by one. `--dev` needs a second user namespace, where the bridge could not listen on a port
// such as 443.
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom'];
const STREAMS = { fd: 'fd', stdin: 'fd/0', stdout: 'fd/1', stderr: 'fd/2' };
const TEMPORARY_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm', '/var/lib/php/sessions'];
/** Homebrew's data folder. It is hidden from the sandbox, because the user's databases keep their files there. */
const HOMEBREW_DATA = '/home/linuxbrew/.linuxbrew/var';
const RUNNER_MOUNT = '/run/claude-runner';

interface Mount {
  at: string;
  args: string[];
}

export const bubblewrap: Confine = async (command, cwd, policy, folder) => {
  const ports = await bridgePorts(policy, folder);
  writeFileSync(join(folder, 'hosts'), ports.hosts);
  const plan: BridgePlan = { command, cwd, inbound: ports.inbound, outbound: ports.outbound };
  const hidden = [...policy.hide, HOMEBREW_DATA].filter((path) => path !== '/' && existsSync(path));
  const mounts: Mount[] = [
    ...LINUX_FOLDERS.filter(existsSync).map(systemMount),
    ...privateFilesIn('/etc').map(emptied),
    ...[...TEMPORARY_FOLDERS, ...hidden].map((at) => ({ at, args: ['--tmpfs', at] })),
    ...DEVICES.map((name) => bind('--dev-bind', `/dev/${name}`)),
    ...Object.entries(STREAMS).map(([name, target]) => link(`/proc/self/${target}`, `/dev/${name}`)),
    bind('--ro-bind', process.execPath, `${RUNNER_MOUNT}/bun`),
    bind('--ro-bind', import.meta.dir, `${RUNNER_MOUNT}/src`),
    bind('--ro-bind', join(folder, 'hosts'), existsSync('/etc/hosts') ? realpathSync('/etc/hosts') : '/etc/hosts'),
    bind('--ro-bind', folder),
    ...mountsOf(policy),
  ];
  const args = [
    ...['--unshare-all', '--hostname', 'localhost', '--die-with-parent', '--new-session', '--proc', '/proc'],
    ...['--cap-drop', 'ALL', '--cap-add', 'CAP_NET_BIND_SERVICE'],
    // Mount parent folders before their children, because a later mount hides an earlier one.
    ...mounts.toSorted((a, b) => a.at.split('/').length - b.at.split('/').length).flatMap(({ args }) => args),
    ...['/', ...hidden.filter((path) => !policy.write.includes(path))].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', '/', `${RUNNER_MOUNT}/bun`, `${RUNNER_MOUNT}/src/bridge.ts`, JSON.stringify(plan)],
  ];
  return { file: Bun.which('bwrap') ?? 'bwrap', args, [Symbol.asyncDispose]: async () => ports[Symbol.dispose]() };
};

function mountsOf({ read, write, readOnly }: Policy): Mount[] {
  return [
    ...read.map((path) => bind('--ro-bind-try', path)),
    ...write.map((path) => bind('--bind-try', path)),
    ...readOnly.map((path) => bind('--ro-bind', path)),
  ];
}

function systemMount(path: string): Mount {
  return lstatSync(path).isSymbolicLink() ? link(readlinkSync(path), path) : bind('--ro-bind', path);
}

/**
 * The files that are not world-readable, such as a server's key. They must be hidden, because the runner may be running
 * as root.
 */
function privateFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const stat = entry.isSymbolicLink() ? undefined : lstatSync(path, { throwIfNoEntry: false });
    if (stat && !(stat.mode & 0o004)) return path;
    return stat?.isDirectory() ? privateFilesIn(path) : [];
  });
}

function emptied(path: string): Mount {
  return statSync(path).isDirectory() ? { at: path, args: ['--tmpfs', path] } : bind('--ro-bind', '/dev/null', path);
}

function bind(flag: string, source: string, at = source): Mount {
  return { at, args: [flag, source, at] };
}

function link(target: string, at: string): Mount {
  return { at, args: ['--symlink', target, at] };
}
