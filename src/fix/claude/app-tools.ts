import { Refusal, type Tool, tool } from '../../agent/tool.ts';
import { screenshotTool, viewingTools } from '../../flows/browser-tools/tools.ts';
import { Interruption } from '../../flows/context.ts';
import type { Viewer } from '../../flows/viewing/viewer.ts';
import type { FixContext } from '../context.ts';

const MAX_OUTPUT = 8000;

/** To look at the app in the worktree. If that is down, it is claude's to hear of, and no incident. */
export function appTools({ app }: FixContext, viewer: Viewer): Tool[] {
  const withApp = (given: Tool): Tool => ({
    ...given,
    async call(input) {
      // After an edit, a page's first load may be answered differently.
      if (!app.isRunning) viewer.forgetLoads();
      const { failure } = await app.start();
      if (failure) throw new Refusal(failure);
      return Promise.try(given.call, input).catch((error: unknown) => {
        throw error instanceof Interruption ? new Refusal(`The app does not answer. ${error.message}`) : error;
      });
    },
  });
  const serverLog = tool(
    'server_log',
    'Shows what the dev server has printed last, such as the stack of a server error. An edit restarts it, so open the page first.',
    {},
    () => app.output.slice(-MAX_OUTPUT) || 'It has printed nothing.',
  );
  return [...[...viewingTools(viewer, app.config), screenshotTool(viewer)].map(withApp), serverLog];
}
