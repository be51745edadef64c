/** The install and profile locations of one browser channel, such as Chrome Beta, on each operating system. */
export interface BrowserInstall {
  family: 'chrome' | 'edge' | 'chromium';
  /** `commands` are executable names or paths. `data` is the profile folder under ~/.config. */
  linux: { commands: string[]; data: string };
  /** `app` is the application's name. `data` is the profile folder under Application Support. */
  darwin: { app: string; data: string };
  /** `folder` is the parent of `Application`, which holds `program`, and of `User Data` under AppData. */
  win32: { folder: string; program: string };
}

function chrome(linux = '', mac = '', windows = mac): BrowserInstall {
  return {
    family: 'chrome',
    linux: {
      commands: [
        `google-chrome${linux}`,
        ...(linux ? [] : ['google-chrome-stable']),
        `/opt/google/chrome${linux}/chrome`,
      ],
      data: `google-chrome${linux}`,
    },
    darwin: { app: `Google Chrome${mac}`, data: `Google/Chrome${mac}` },
    win32: { folder: `Google/Chrome${windows}`, program: 'chrome.exe' },
  };
}

function edge(linux = '', mac = '', windows = mac): BrowserInstall {
  return {
    family: 'edge',
    linux: {
      commands: [
        `microsoft-edge${linux}`,
        ...(linux ? [] : ['microsoft-edge-stable']),
        `/opt/microsoft/msedge${linux}/msedge`,
      ],
      data: `microsoft-edge${linux}`,
    },
    darwin: { app: `Microsoft Edge${mac}`, data: `Microsoft Edge${mac}` },
    win32: { folder: `Microsoft/Edge${windows}`, program: 'msedge.exe' },
  };
}

const CHROME = chrome();
const EDGE = edge();
const CHROMIUM: BrowserInstall = {
  family: 'chromium',
  linux: { commands: ['chromium', 'chromium-browser'], data: 'chromium' },
  darwin: { app: 'Chromium', data: 'Chromium' },
  win32: { folder: 'Chromium', program: 'chrome.exe' },
};
const PREVIEWS = [
  chrome('-beta', ' Beta'),
  chrome('-unstable', ' Dev'),
  chrome('-canary', ' Canary', ' SxS'),
  edge('-beta', ' Beta'),
  edge('-dev', ' Dev'),
  edge('-canary', ' Canary', ' SxS'),
];

/** All known Chromium-based browsers, in the order in which they are looked for. */
export const INSTALLS = [CHROME, EDGE, CHROMIUM, ...PREVIEWS];

/** The browser and channel that an executable belongs to, judged by its path. */
export function installOf(executable: string): BrowserInstall {
  const path = executable.replaceAll('\\', '/');
  const isNamed = ({ linux, darwin, win32 }: BrowserInstall): boolean =>
    [...linux.commands, `/${darwin.app}.app/`, `/${win32.folder}/`].some((name) => path.includes(name));
  return PREVIEWS.find(isNamed) ?? (/edge[^/]*$/i.test(path) ? EDGE : /chromium/i.test(path) ? CHROMIUM : CHROME);
}
