import { isLoopback, portOf } from '../config/app-address.ts';

export interface Address {
  host: string;
  port: number;
}

/** Everything that one command may access, apart from the system's programs and libraries. Paths are absolute. */
export interface Policy {
  read: string[];
  write: string[];
  /** Files that stay read-only although they are inside a writable folder, such as the copy's `.git`. */
  readOnly: string[];
  /** Folders to hide even if they are inside a system folder, such as a checkout in `/usr/src`. */
  hide: string[];
  connect: Address[];
  /** The loopback ports on which the runner can connect to the command. */
  listen: number[];
}

/** The executable and arguments that run a shell command in the sandbox. Dispose of it after the process has exited. */
interface Confined extends AsyncDisposable {
  file: string;
  args: string[];
}

/** Wraps a command in the operating system's sandbox. `folder` is an empty folder for the sandbox's own files. */
export type Confine = (command: string, cwd: string, policy: Policy, folder: string) => Promise<Confined>;

/** Parses a host and port, such as `localhost:5432` or `[::1]:5432`. */
export function addressOf(text: string): Address {
  const colon = text.lastIndexOf(':');
  return { host: text.slice(0, colon).toLowerCase(), port: Number(text.slice(colon + 1)) };
}

export function isOnLoopback({ host }: Pick<Address, 'host'>): boolean {
  return isLoopback(host);
}

export function addressOfUrl(url: string): Address {
  return { host: new URL(url).hostname, port: portOf(url) };
}
