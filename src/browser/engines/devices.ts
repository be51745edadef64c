import type { BrowserContextOptions } from 'playwright-core';
import { suggest } from '../../config/problems.ts';
import { SetupError } from '../../system/errors.ts';

const SIZE = /^([1-9]\d{0,3}|10000) ?[x×] ?([1-9]\d{0,3}|10000)$/i;

/** The Playwright context options for a device name or a size. Rejects with a `SetupError` for an unknown device. */
export async function deviceOptions(device: string): Promise<BrowserContextOptions> {
  if (device.toLowerCase() === 'desktop') return {};
  const size = SIZE.exec(device);
  if (size) return { viewport: { width: Number(size[1]), height: Number(size[2]) } };

  const { devices } = await import('playwright-core');
  const known = Object.entries(devices).find(([name]) => name.toLowerCase() === device.toLowerCase());
  if (known) return known[1];
  const hint = suggest(device, ['desktop', ...Object.keys(devices)]);
  throw new SetupError(
    `devices has ${JSON.stringify(device)}, which is neither a known device nor a size such as 800x600. ${hint}`,
  );
}
