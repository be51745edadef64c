import { traitsOf } from '../config/driver-traits.ts';
import type { Job } from '../results/job.ts';
import { hasSteps } from '../results/subject.ts';
import type { SchedulerContext } from './context.ts';

/** Keeps a role's jobs from running in parallel, unless its login session is known to work in two tabs at once. */
export class SessionTurns {
  readonly #announced = new Set<string>();

  constructor(private readonly context: SchedulerContext) {}

  /** Resolves when it becomes known whether a role's session can be shared, so that waiting jobs can be rechecked. */
  get changed(): Promise<void> {
    return this.context.sessions.sharingChanged;
  }

  mustWait(job: Job, inFlight: Job[]): boolean {
    const { settings, sessions, record } = this.context;
    const { subject, role, section } = job;
    const usesOwnBrowser = hasSteps(subject) || traitsOf(settings).hasOwnBrowser;
    if (!usesOwnBrowser || !inFlight.some((other) => other.role === role)) return false;

    const { sharing } = sessions.roleOf(section);
    if (sharing.state === 'one-use' && !this.#announced.has(role)) {
      this.#announced.add(role);
      const text = `The app replaces a session token of ${role} when a page loads. Such a token may work only once, so this role is swept one page at a time.`;
      record({ type: 'note', level: 'info', text });
    }
    return !sharing.isShared;
  }
}
