import { expect, test } from 'bun:test';
import { inChromeWords, isFirefox } from '../../src/results/firefox.ts';

// Both columns are what the browsers said for the same script.
test.each([
  ['can\'t access property "x", document.querySelector(...) is null', "Cannot read properties of null (reading 'x')"],
  ["can't access property 0, z is undefined", "Cannot read properties of undefined (reading '0')"],
  ["can't access lexical declaration 'tdz' before initialization", "Cannot access 'tdz' before initialization"],
  ["invalid assignment to const 'c'", 'Assignment to constant variable.'],
  ["can't convert null to object", 'Cannot convert undefined or null to object'],
  ['InternalError: too much recursion', 'RangeError: Maximum call stack size exceeded'],
  ['RangeError: invalid date', 'RangeError: Invalid time value'],
  ['URL constructor: x is not a valid URL.', "Failed to construct 'URL': Invalid URL"],
  ['NetworkError when attempting to fetch resource.', 'Failed to fetch'],
  ['error loading dynamically imported module: /a.js', 'Failed to fetch dynamically imported module: /a.js'],
])('%s', (ofFirefox, ofChrome) => {
  expect([inChromeWords(ofFirefox), inChromeWords(ofChrome)]).toEqual([ofChrome, ofChrome]);
});

test('Firefox is known by its name or by the name of its file', () => {
  const names = [
    'Firefox',
    '/usr/bin/firefox-esr',
    'C:\\Mozilla Firefox\\firefox.exe',
    '/home/firefox/chrome',
    undefined,
  ];
  expect(names.map(isFirefox)).toEqual([true, true, true, false, false]);
});
