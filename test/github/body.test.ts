import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { hasMarker, markedBody } from '../../src/github/body.ts';
import { codeBlock, plain } from '../../src/report/markdown-text.ts';
import { forAll } from '../rig/properties.ts';

const NOTE = '<p><em>The rest is left out, as it is too long for GitHub.</em></p>\n';

test('a text that just fits stays whole', () => {
  const text = 'a'.repeat(65_536 - markedBody('review', '').length);
  expect(markedBody('review', text)).toEndWith(text);
  expect(markedBody('review', `${text}a`)).toEndWith('GitHub._');
});

test('wherever it is cut, it fits, keeps the marker and closes what is open', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '界', '😀', '\n', '```', '~~~', '</details>', '@me', '\\') });
  const block = fc.oneof(text.map(codeBlock), text.map(plain), fc.constant('Some `code with @me` in it'));
  const folded = fc.array(block).map((all) => `<details><summary>More</summary>\n\n${all.join('\n\n')}\n\n</details>`);
  forAll(fc.array(fc.oneof(block, folded), { minLength: 1 }), fc.nat(400), (blocks, room) => {
    const body = markedBody('review', ['a'.repeat(65_400 - room), ...blocks, '界'.repeat(500)].join('\n\n'));
    const html = Bun.markdown.html(body);
    expect([Buffer.byteLength(body) <= 65_536, body.isWellFormed(), hasMarker('review', body)]).not.toContain(false);
    expect(html.slice(-NOTE.length)).toBe(NOTE);
    expect(html.split('<details>').length).toBe(html.split('</details>').length);
    expect(html.replace(/<code.*?<\/code>/gs, '').includes('@me')).toBe(false);
  });
});
