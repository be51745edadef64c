import type { Request, Response } from 'playwright-core';
import { PageLog } from '../../browser/page/page-log.ts';
import type { FlowContext } from '../context.ts';

/** Whether an error status is one that the flow may well expect. */
export type Excuse = (request: Request, status: number) => boolean;

/** The log of all the pages of a flow, or of its clean-up. */
export class FlowLog extends PageLog {
  /** The statuses that were excused. */
  readonly excused: number[] = [];

  constructor(
    { config, sandbox, flow }: FlowContext,
    private readonly excuses: Excuse,
  ) {
    super({ config, sandbox }, [...config.pageChecks.ignore, ...(flow.ignore ?? [])]);
  }

  override onRequestError(request: Request, how: string, response?: Response): void {
    const status = response?.status() ?? 0;
    if (!this.excuses(request, status)) {
      super.onRequestError(request, how, response);
      return;
    }
    this.excused.push(status);
    // Should the flow fail, these two may show that its session has ended, or that the app limits requests.
    if (status === 401 || status === 429) {
      super.onRequestError(request, how, response);
      this.takeRequestError(request.url());
    } else this.note('network', `${request.method()} ${request.url()} ${how}`);
  }
}
