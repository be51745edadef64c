import { SetupError } from '../system/errors.ts';
import type { Config } from './resolve.ts';

export interface Credentials {
  username: string;
  password: string;
  origin: string;
}

/** The credentials of `auth.basic`, with one entry for each origin that they may be sent to. */
export function basicCredentials({ appUrl, auth: { basic } }: Config): Credentials[] | undefined {
  if (!basic) return undefined;
  const { username, password, origins } = basic;
  // A token is often given as the user's name, with an empty password.
  if (password === undefined || username === undefined || username + password === '') {
    const field = username ? 'password' : 'username';
    throw new SetupError(`auth.basic.${field} is empty. Is the environment variable behind it set?`);
  }
  return [appUrl, ...origins].map((address) => ({ username, password, origin: new URL(address).origin }));
}

export function basicToken({ username = '', password = '' }: { username?: string; password?: string }): string {
  return Buffer.from(`${username}:${password}`).toString('base64');
}
