import { html, serveApp } from '../rig/app.ts';

/** These lack their Save button. Every contender has to find just them. */
export const PLANTED = ['/p13', '/p41', '/p67'];
export const PATIENCE = 1000;
export const STEPS = [
  { action: 'verifyElement', selector: 'h1' },
  { action: 'verifyText', text: 'Quarterly orders' },
  { action: 'countElements', selector: 'tbody tr', min: 40 },
  { action: 'verifyText', text: 'Loaded from the API' },
  { action: 'verifyElement', selector: 'button.save' },
].map((step) => ({ ...step, timeout: PATIENCE }));

/** The same, as far as `expectText` can say it. */
export const TEXTS = ['Quarterly orders', 'Cell 39', 'Loaded from the API', 'Save'];

const ROWS = Array.from({ length: 48 }, (_, row) => `<tr>${`<td>Cell ${row}</td>`.repeat(5)}</tr>`).join('');
export const FUNCTIONS = Array.from(
  { length: 1750 },
  (_, n) => `function f${n}(a) { return a * ${n} + "item".length + 1; }`,
);
const SCRIPT = `${FUNCTIONS.join('\n')}
fetch('/api').then((answer) => answer.text()).then((text) => (document.querySelector('output').textContent = text));`;

/** Pages of 300 nodes, each with a 100 KB script and one fetch of 50 ms. `opened` has the time of each visit. */
export function serveSite() {
  const opened: number[] = [];
  const app = serveApp({
    '/': 'Up',
    '/app.js': () => new Response(SCRIPT, { headers: { 'content-type': 'text/javascript' } }),
    '/api': () => Bun.sleep(50).then(() => new Response('Loaded from the API')),
    '*'(_, { pathname }) {
      opened.push(performance.now());
      const save = PLANTED.includes(pathname) ? '' : '<button class="save">Save</button>';
      return html(
        `<h1>Quarterly orders</h1><output></output><table><tbody>${ROWS}</tbody></table>${save}<script src="/app.js"></script>`,
      );
    },
  });
  return { ...app, opened };
}
