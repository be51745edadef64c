import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowFilesIn } from '../config/flow-files.ts';
import { isBug } from '../system/errors.ts';

const EXAMPLE = `---
draft: true
start: /orders
---
# Create an order

<!--
Rewrite this for your app, name the file after what it does, and run: claude-runner record <name>
claude does the steps once, and the runner proves that its recording can fail. A flow changes the app's data.
Then remove the line "draft: true", and every sweep replays the flow with no model.

{unique} is a new word on each replay. To sign in, add "as:" with a section of your config to the lines at the top.
-->

1. Order 3 widgets for a new customer named {unique}.
2. Expect: after a reload, the list shows that order with a total of 30.00.
3. Afterwards: delete the order.
`;

/**
 * Writes an example flow and returns its path. Does nothing if the project already has flows, or the folder is not
 * writable.
 */
export function writeExampleFlow(flowsDir: string): string | undefined {
  const file = join(flowsDir, 'example.flow.md');
  try {
    if (flowFilesIn(flowsDir).length > 0) return undefined;
    mkdirSync(flowsDir, { recursive: true });
    writeFileSync(file, EXAMPLE, { flag: 'wx' });
    return file;
  } catch (error) {
    if (isBug(error)) throw error;
    return undefined;
  }
}
