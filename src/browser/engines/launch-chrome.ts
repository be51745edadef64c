import type { Browser } from 'playwright-core';
import { messageOf, SetupError } from '../../system/errors.ts';
import { cacheInjectedScripts } from './cache-injected-scripts.ts';

export interface LaunchOptions {
  executable: string;
  headless?: boolean;
  args?: string[];
  extensionDir?: string;
}

/** Playwright's signal handlers are turned off, because the runner closes its browsers itself. */
export const LAUNCH_OPTIONS = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false, timeout: 60_000 };

// Chrome uses only the last --disable-features and --enable-features flags, so ours must repeat Playwright's lists.
// Playwright does not export them, so a test compares these copies with the flags that it passes.
const PLAYWRIGHT_NEEDS_ON = ['CDPScreenshotNewSurface', 'SkipListAccountsWithoutGaiaCookies'];
const PLAYWRIGHT_NEEDS_OFF = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LensOverlay',
  'MediaRouter',
  'PaintHolding',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'TcpPortRandomizationWin',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'AimEnabled',
  'PreconnectToSearch',
  'msForceBrowserSignIn',
  'msEdgeUpdateLaunchServicesPreferredVersion',
];
// Chrome features that are disabled because they cost time and do not affect pages: the web-based toolbar, a new frame
// host for every document, and a spare process that is replaced whenever another context navigates.
const COSTLY = [
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIReloadButton',
  'RenderDocument',
  'SpareRendererForSitePerProcess',
];
/** Running the network service inside the browser's process saves a process, and a hop for each request. */
const FASTER = ['NetworkServiceInProcess2'];

/** Matches Chrome's error when the system, or a flag such as `--no-zygote`, prevents it from using its sandbox. */
const NO_SANDBOX = /\[err\].*( sandbox|new namespace|FATAL:\S*(sandbox|zygote_host|credentials))/;

/** Starts a Chrome on a throwaway profile. It exits by itself if the runner dies. */
export async function launchChrome(options: LaunchOptions): Promise<Browser> {
  const { executable, headless, extensionDir } = options;
  const browser = await launchSandboxedIfPossible(options).catch((error: unknown) => {
    const hint =
      headless === false ? 'A visible browser window needs a display.' : 'Check chrome.executable and chrome.args.';
    throw new SetupError(`${executable} did not start: ${causeOfLaunchError(error)}. ${hint}`);
  });

  cacheInjectedScripts(browser);
  if (extensionDir) await loadExtension(browser, extensionDir);
  return browser;
}

/** Launches Chrome with its sandbox, unless running as root, or a container or AppArmor rules the sandbox out. */
async function launchSandboxedIfPossible({ executable, headless, args = [] }: LaunchOptions): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const launch = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({
      executablePath: executable,
      headless,
      chromiumSandbox,
      args: commandLine(args),
      ignoreDefaultArgs: ['--disable-extensions'],
      ...LAUNCH_OPTIONS,
    });
  if (process.getuid?.() === 0) return launch(false);
  return launch(true).catch((error: unknown) => {
    if (NO_SANDBOX.test(messageOf(error))) return launch(false);
    throw error;
  });
}

export function causeOfLaunchError(error: unknown): string {
  return messageOf(error)
    .replace(/^\S+: |\n.*/gs, '')
    .replace(/^Target .* closed$/, 'it exited at once');
}

function commandLine(usersArgs: string[]): string[] {
  const withUsers = (flag: string, features: string[]): string =>
    flag + [...features, ...usersArgs.flatMap((arg) => (arg.startsWith(flag) ? arg.slice(flag.length) : []))].join(',');
  return [
    '--enable-unsafe-extension-debugging',
    ...usersArgs,
    withUsers('--disable-features=', [...PLAYWRIGHT_NEEDS_OFF, ...COSTLY]),
    withUsers('--enable-features=', [...PLAYWRIGHT_NEEDS_ON, ...FASTER]),
  ];
}

// Google Chrome ignores --load-extension. This DevTools command works in every build, and covers every context.
async function loadExtension(browser: Browser, path: string): Promise<void> {
  try {
    const session = await browser.newBrowserCDPSession();
    await session.send('Extensions.loadUnpacked', { path, enableInIncognito: true });
  } catch (error) {
    await browser.close();
    const cause = messageOf(error).replace(/^.*loadUnpacked\): /, '');
    throw new SetupError(`Chrome could not load the extension in ${path}: ${cause}`);
  }
}
