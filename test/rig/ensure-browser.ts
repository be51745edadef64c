// Set-up for a checkout's demo and tests. The installed product never installs anything.
import { $ } from 'bun';
import { findBrowser } from '../../src/browser/engines/find-browser.ts';

const found = await findBrowser().catch(() => undefined);

if (!found && process.getuid?.() === 0 && Bun.which('apt-get')) {
  console.error("No Chrome, Edge or Chromium found. Installing Debian's Chromium packages.");
  await $`apt-get update -qq && apt-get install -y -qq chromium chromium-headless-shell`.env({
    ...process.env,
    DEBIAN_FRONTEND: 'noninteractive',
  });
} else if (!found) {
  console.error("No Chrome, Edge or Chromium found. Downloading Playwright's Chromium into its cache folder.");
  await $`${process.execPath} node_modules/playwright-core/cli.js install chromium --no-shell`;
}
await findBrowser();
