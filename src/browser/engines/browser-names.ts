// A browser's name is an entry of `config.browsers`. An undefined name means the locally installed Chrome.
import { ENDPOINT } from '../../config/browsers.ts';
import { isFirefox } from '../../results/firefox.ts';

/** Whether the name stands for a Chrome, Edge or Chromium on this machine. */
export function isLocalChrome(name: string | undefined): boolean {
  return name !== ENDPOINT && !isFirefox(name);
}

/** The browser's name for the start of a sentence. */
export function browserLabel(name: string | undefined): string {
  if (name === ENDPOINT) return 'The browser behind an endpoint';
  return isFirefox(name) ? 'Firefox' : 'Chrome';
}
