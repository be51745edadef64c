import { expect, test } from 'bun:test';
import { contentScriptsOf, regExpOf } from '../../src/drivers/panel/content-scripts.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { Project } from '../rig/project.ts';

test.each([
  ['*://localhost/*', 'http://localhost:3000/a?b', 'http://localhost.example.com/'],
  ['https://*.example.com/app/*', 'https://example.com/app/1', 'https://badexample.com/app/1'],
  ['http://127.0.0.1:8000/', 'http://127.0.0.1:8000/', 'http://127.0.0.1:8001/'],
  ['<all_urls>', 'https://example.com/', 'null'],
])('%s matches %s and not %s', (pattern, inside, outside) => {
  expect([inside, outside].map((url) => new RegExp(regExpOf(pattern)).test(url))).toEqual([true, false]);
});

test('a comment or a string uses no API, and a script that does not parse is named', async () => {
  await using project = new Project();
  const read = (source) => contentScriptsOf(scaffoldWith(project.path('extension'), { source }));
  expect(read('log("See chrome.storage") // Or chrome.i18n').lacking).toEqual([]);
  expect(read('const { storage } = chrome').lacking).toEqual(['chrome']);
  expect(read('chrome.runtime.sendMessage(1)').lacking).toEqual(['chrome.runtime.sendMessage']);
  expect(() => read('const = 1')).toThrow("The extension's tests.js cannot be read");
});
