import { resolve } from 'node:path';

/** The value of an environment variable. Throws if it is not set, so that no test types an empty password. */
export function env(name: string): string {
  const value = process.env[name];
  if (value === undefined || value === '') throw new Error(`${name} is not set. Set it, or put it in .env.`);
  return value;
}

/** The full path of a file, given relative to the folder of playwright.config.ts. */
export function file(path: string): string {
  return resolve(import.meta.dirname, '..', path);
}
