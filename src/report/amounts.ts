// The report's page uses these too, so they import no library.
import type { Status, Usage } from '../results/job.ts';
import { plural } from '../system/text.ts';

export function describeCounts({ passed, failed, skipped }: Record<Status, number>): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

/** Such as `$0.41, 52,000 tokens`. Undefined if claude was not asked. */
export function describeUsage({ turns, costUsd, inputTokens, outputTokens }: Usage): string | undefined {
  return turns > 0 ? `${dollars(costUsd)}, ${plural(inputTokens + outputTokens, 'token')}` : undefined;
}
