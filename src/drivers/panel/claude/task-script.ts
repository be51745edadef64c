// The two forms of the page script that claude can be asked to run. Both begin with `await`, since Claude in Chrome
// returns `{}` for a promise.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { literal } from '../../../browser/page/source-with.ts';
import type { Config } from '../../../config/resolve.ts';
import { SCAFFOLD_PANEL } from '../../../config/scaffold-panel.ts';
import type { RouteAttempt } from '../../driver.ts';
import { pageScript, type ScriptOptions } from '../page-script.ts';
import type { AuditRequest } from '../scaffold-entry.ts';

type ScriptAttempt = Pick<RouteAttempt, 'token' | 'route' | 'url'>;

const MINIFY = { loader: 'js', inline: true, minify: true } as const;

/** The name of the global function through which extension-scaffold/runner.js exposes the page script. */
const scaffoldName = /auditRoute_\w+/.exec(
  readFileSync(join(import.meta.dir, '../../../../extension-scaffold/runner.js'), 'utf8'),
)?.[0];

/** The whole page script, which works with any audit extension. Its result says whether `shortScript` would work. */
export function fullScript(config: Config, attempt: ScriptAttempt, options: ScriptOptions): string {
  // The extension's built-in page script cannot call the user's `readResult`, so do not look for it in that case.
  const asked = config.auditPanel.readResult ? options : { ...options, scaffoldName };
  const minified = new Bun.Transpiler(MINIFY).transformSync(pageScript(config, attempt, asked));
  return `await ${minified.replace(/;\s*$/, '')}`;
}

/** A one-line call to the page script that is built into the extension. Returns `no-panel` if that is missing. */
export function shortScript(config: Config, { token, route }: ScriptAttempt, options: ScriptOptions): string {
  const { appUrl, auth, auditPanel, deadline } = config;
  const ownIds = Object.entries(auditPanel).filter(([name, id]) => id !== Reflect.get(SCAFFOLD_PANEL, name));
  const request: AuditRequest = {
    appUrl,
    route: route.path,
    expectRedirect: route.expectRedirect,
    authPaths: auth.authPaths.length > 0 ? auth.authPaths : undefined,
    signedOutSelector: auth.signedOutSelector,
    deadline,
    ...options,
    ...Object.fromEntries(ownIds),
  };
  // Split the AUDIT line in two strings, so that a tool that echoes its input does not seem to return a result.
  const missing = `{line:"AUDIT "+"${token} no-panel passed 0 failed 0 http 0",hasScaffold:false}`;
  return `await (window.${scaffoldName}?.("${token}",${literal(request)})??${missing})`;
}
