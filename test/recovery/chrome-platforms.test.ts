import { expect, spyOn, test } from 'bun:test';
import { symlinkSync } from 'node:fs';
import { chromeControls } from '../../src/recovery/chrome-platforms.ts';
import { Project } from '../rig/project.ts';

function controls(platform, executable) {
  const commands = [];
  const shell = async (command) => commands.push(command.join(' ')) && '';
  return { commands, ...chromeControls(platform, executable, undefined, shell) };
}

test('on macOS the app is asked to quit, and opened in the background', async () => {
  const edge = controls('darwin', '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge');
  await edge.askToQuit();
  expect(edge.commands.at(-1)).toBe('osascript -e quit app "Microsoft Edge"');
  expect(edge.commandLine(['--x'])).toEqual([
    'open',
    '-g',
    '-n',
    '-a',
    '/Applications/Microsoft Edge.app',
    '--args',
    '--x',
  ]);
  expect(edge.dataDir).toEndWith('Library/Application Support/Microsoft Edge');
});

test('on Windows its windows are closed, and a quote in its path stays text', async () => {
  const chrome = controls('win32', "C:\\Users\\O'Neil\\chrome.exe");
  await chrome.askToQuit();
  expect(chrome.commands[0]).toContain("-eq 'C:\\Users\\O''Neil\\chrome.exe'");
  expect(chrome.commands[0]).toContain('CloseMainWindow()');
  expect(await chrome.isRunning()).toBe(false);
});

test('a Chrome that did not quit is not signalled again, which would end it unsaved', async () => {
  await using profile = new Project({});
  symlinkSync('host-4242', profile.path('SingletonLock'));
  using kill = spyOn(process, 'kill').mockReturnValue(true);
  const controls = () => chromeControls('linux', '/usr/bin/chromium', profile.dir, async () => 'Sl chromium');

  await controls().askToQuit();
  await controls().askToQuit();
  expect(kill.mock.calls).toEqual([[4242, 'SIGTERM']]);
});
