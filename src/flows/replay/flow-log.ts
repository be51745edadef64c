import type { ConsoleMessage, Request, Response } from 'playwright-core';
import { PageLog } from '../../browser/page/page-log.ts';
import type { FlowContext } from '../context.ts';
import { MAIL_URL } from '../mail/mail-page.ts';

/** Whether the flow expects this error status, as a 422 for a refused input. Such a response is not a failure. */
export type IsExpectedError = (request: Request, status: number) => boolean;

/** The log of all the pages of a flow, or of its clean-up. */
export class FlowLog extends PageLog {
  /** The HTTP error statuses that were received and that the flow expected. */
  readonly expectedErrors: number[] = [];

  constructor(
    { config, sandbox, flow }: FlowContext,
    private readonly isExpectedError: IsExpectedError,
  ) {
    super({ config, sandbox }, [...config.pageChecks.ignore, ...(flow.ignore ?? [])]);
  }

  // The browser reports each picture and font that a mail's page may not load. That is no fault of the app.
  override onConsoleError(entry: ConsoleMessage): void {
    if (entry.page()?.url() !== MAIL_URL || entry.location().url.startsWith('http')) super.onConsoleError(entry);
  }

  override onRequestError(request: Request, how: string, response?: Response): void {
    if (/csp/i.test(how) && request.frame().url() === MAIL_URL) return;
    const status = response?.status() ?? 0;
    if (!this.isExpectedError(request, status)) {
      super.onRequestError(request, how, response);
      return;
    }
    this.expectedErrors.push(status);
    // Keep an expected 401 or 429 in the traffic log: if the flow fails, it points to an expired session or a rate
    // limit.
    if (status === 401 || status === 429) {
      super.onRequestError(request, how, response);
      this.takeRequestError(request.url());
    } else this.note('network', `${request.method()} ${request.url()} ${how}`);
  }
}
