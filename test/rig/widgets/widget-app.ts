// Serves pages that use real widget libraries, and replays steps on them. The tests and the benchmark share it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseRecording } from '../../../src/flows/files/recording-file.ts';
import { failedStep, replay } from '../../../src/flows/replay/replay.ts';
import { serveApp } from '../app.ts';
import { flowBrowser } from '../flow-context.ts';

/** A page, the steps to play on it, and what the library itself has to report afterwards. */
export type WidgetCase = [page: string, steps: string[], state: object];

/** A page calls `report(name, value)` from the library's own callback. Save sends all that was reported. */
const SHELL = `<h1>Form</h1><button onclick="fetch('/save', { method: 'POST', body: JSON.stringify(state) })">Save</button>
  <input aria-label="Remembered"><div id="root" style="width: 500px"></div>
  <script>const state = {}; function report(name, value) { state[name] = value }</script>`;

/** `/name` shows `name.jsx` of `dir`, which is bundled when it is first asked for. */
export function widgetApp(dir: string, pages = {}) {
  const bundles = new Map<string, Promise<Bun.BuildOutput>>();
  const bundleOf = (name: string) =>
    bundles.getOrInsertComputed(name, () =>
      Bun.build({
        entrypoints: [join(dir, `${name}.jsx`)],
        define: { 'process.env.NODE_ENV': '"production"', 'process.env': '{}' },
        jsx: { runtime: 'automatic', importSource: 'react', development: false },
      }),
    );
  let saved: object | undefined;
  const app = serveApp({
    ...pages,
    async '/save'(request) {
      saved = await request.json();
      return Response.json({});
    },
    async '*'(_, { pathname }) {
      const [name, type] = pathname.slice(1).split('.');
      if (!existsSync(join(dir, `${name}.jsx`))) return undefined;
      if (!type)
        return `<link rel="stylesheet" href="/${name}.css">${SHELL}<script type="module" src="/${name}.js"></script>`;
      const file = (await bundleOf(name)).outputs.find(({ path }) => path.endsWith(`.${type}`));
      return new Response(file ?? '', { headers: { 'content-type': type === 'js' ? 'text/javascript' : 'text/css' } });
    },
  });
  const browser = flowBrowser(app.url);
  const recordingOf = (page: string, steps: string[]) =>
    parseRecording(['steps:', `goto: /${page}`, ...steps].join('\n  - '));
  return {
    url: app.url,
    browser,
    recordingOf,
    /** The failed step's error, or else what the page has reported. */
    async play(page: string, steps: string[]) {
      saved = undefined;
      await bundleOf(page);
      const recording = recordingOf(page, [...steps, 'click: { role: button, name: Save }']);
      return failedStep((await replay(browser.contextOf(page), recording)).steps)?.error.message ?? saved;
    },
    async [Symbol.asyncDispose]() {
      await browser[Symbol.asyncDispose]();
      await app[Symbol.asyncDispose]();
    },
  };
}
