// Turns the config's browsers and devices into Playwright projects.
import { basename } from 'node:path';
import { devices } from 'playwright-core';
import { deviceOptions } from '../../browser/engines/devices.ts';
import { ENDPOINT } from '../../config/browsers.ts';
import { isFirefox } from '../../results/firefox.ts';
import { arrayOf, objectOf, stringOf } from '../code/literals.ts';
import { Names } from '../code/names.ts';
import type { ExportContext } from '../context.ts';

interface Browser {
  name: string;
  /** The code of its options for `use`. */
  use: Record<string, string | undefined>;
}

const CHANNELS: Record<string, string> = { chrome: 'chrome', edge: 'msedge', msedge: 'msedge' };

/** The code of each project, beginning with the one that signs in. */
export async function browserProjects(context: ExportContext, hasHeaders: boolean): Promise<string[]> {
  const { config, accounts, notes } = context;
  const named = config.browsers.flatMap((name) => browserOf(name, context, hasHeaders) ?? []);
  const browsers = [...new Map(named.map((browser) => [browser.name, browser])).values()];
  const [first = chromium(context)] = browsers;
  if (config.strategy === 'parallel' && Math.max(browsers.length, config.devices.length) > 1)
    notes.add("strategy: 'parallel' is not carried over. Each test runs in every browser and on every device.");

  const needsSetUp = accounts.used.size > 0;
  const projects = needsSetUp ? [`{ name: 'setup', testMatch: '*.setup.ts', use: ${objectOf(first.use)} }`] : [];
  const names = new Names();
  for (const browser of browsers.length > 0 ? browsers : [first]) {
    for (const device of config.devices.length > 0 ? config.devices : ['desktop']) {
      const name = stringOf(names.file(config.devices.length > 0 ? `${browser.name} ${device}` : browser.name));
      const use = await optionsOf(browser, device);
      projects.push(`${objectOf({ name, use, dependencies: needsSetUp ? "['setup']" : undefined })}`);
    }
  }
  return projects;
}

async function optionsOf({ name, use }: Browser, device: string): Promise<string | undefined> {
  const { viewport, isMobile } = await deviceOptions(device);
  const known = Object.keys(devices).find((one) => one.toLowerCase() === device.toLowerCase());
  if (!known) return objectOf({ ...use, viewport: viewport ? objectOf({ ...viewport }) : undefined });
  // Playwright's Firefox cannot act as a phone.
  const own = objectOf({ ...use, isMobile: name === 'firefox' && isMobile ? false : undefined });
  return `{ ...devices[${stringOf(known)}], ${own?.slice(1)}`;
}

function browserOf(name: string, context: ExportContext, hasHeaders: boolean): Browser | undefined {
  const { notes } = context;
  if (name === ENDPOINT) {
    notes.add('Browser endpoints are not carried over. For a Playwright server, set PW_TEST_CONNECT_WS_ENDPOINT.');
    return undefined;
  }
  if (isFirefox(name) && hasHeaders) {
    notes.add('Firefox is left out, since the export can keep headers from other sites only in Chromium.');
    return undefined;
  }
  if (isFirefox(name)) {
    notes.add("Firefox is Playwright's own build, and not the installed one. Run: npx playwright install firefox");
    return { name: 'firefox', use: { browserName: "'firefox'" } };
  }
  const channel = CHANNELS[name.toLowerCase()];
  if (channel)
    return { name: name.toLowerCase(), use: { ...chromium(context, false).use, channel: stringOf(channel) } };
  if (name.toLowerCase() !== 'chromium')
    notes.add(`The path of the browser ${basename(name)} is not carried over. Set CHROME_PATH to it.`);
  return chromium(context);
}

function chromium({ config, secrets }: ExportContext, takesPath = true): Browser {
  const launchOptions = objectOf({
    executablePath: takesPath ? 'process.env.CHROME_PATH || undefined' : undefined,
    args: arrayOf(config.chrome.args.map((arg) => secrets.text(arg))),
  });
  return { name: 'chromium', use: { browserName: "'chromium'", launchOptions } };
}
