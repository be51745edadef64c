import { afterAll, expect, test } from 'bun:test';
import { parseRecording } from '../../../src/flows/files/recording-file.ts';
import { prove } from '../../../src/flows/proof/prove.ts';
import { failedStep, replay } from '../../../src/flows/replay/replay.ts';
import { serveApp } from '../../rig/app.ts';
import { flowBrowser } from '../../rig/flow-context.ts';

let note = '';
const pageWith = (script) => () =>
  `<input aria-label="Note" id="note" value="${note}"><script>
  const save = () => fetch('/note', { method: 'PUT', body: note.value });
  let timer;
  ${script}</script>`;
const app = serveApp({
  '/': pageWith('note.oninput = () => { clearTimeout(timer); timer = setTimeout(save, 800) }'),
  '/in-stages': pageWith('note.oninput = () => setTimeout(() => setTimeout(save, 1000), 500)'),
  '/by-interval': pageWith('note.oninput = () => timer = setInterval(() => { clearInterval(timer); save() }, 800)'),
  async '/note'(request) {
    note = await request.text();
    return Response.json({});
  },
});
const browser = flowBrowser(app.url);
afterAll(async () => {
  await browser[Symbol.asyncDispose]();
  await app[Symbol.asyncDispose]();
});

const recordingOn = (path) =>
  parseRecording(`steps:
  - goto: ${path}
  - { fill: { label: Note }, value: "{unique}" }
  - reload
  - { expect: value, target: { label: Note }, value: "{unique}", timeout: 0 }`);

test.each(['/in-stages', '/by-interval'])(
  'a reload waits for the write of %s, which belongs to the fill',
  async (path) => {
    const { steps } = await replay(browser.contextOf('note'), recordingOn(path));
    expect(failedStep(steps)).toBeUndefined();
    expect(steps[1].writes).toEqual(['PUT /note']);
  },
);

test('the proof drops that write, and sees the flow fail', async () => {
  expect((await prove(browser.contextOf('note'), recordingOn('/'))).kind).toBe('proved');
});
