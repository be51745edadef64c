import { Refusal, type Tool, tool } from '../../agent/tool.ts';
import { screenshotTool, viewingTools } from '../../flows/browser-tools/tools.ts';
import { Interruption } from '../../flows/context.ts';
import type { Viewer } from '../../flows/viewing/viewer.ts';
import type { FixContext } from '../context.ts';

const MAX_OUTPUT = 8000;

/** claude's tools for viewing the copy of the app. If the app is down they tell claude, whose edit may be the cause. */
export function appTools({ app }: FixContext, viewer: Viewer): Tool[] {
  const withApp = (given: Tool): Tool => ({
    ...given,
    async call(input) {
      // An edit stops the app, and may make the responses cached from earlier page loads out of date.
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
    'Shows the latest output of the dev server, such as the stack of a server error. An edit restarts the server, so open the page first.',
    {},
    () => app.output.slice(-MAX_OUTPUT) || 'The dev server has printed nothing.',
  );
  return [...[...viewingTools(viewer, app.config), screenshotTool(viewer)].map(withApp), serverLog];
}
