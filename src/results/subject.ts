// This file is bundled into the HTML report, so it must import no library.

export type SubjectKind = 'route' | 'flow' | 'criterion';

/** The route, flow or review criterion that a job tests. */
export interface Subject {
  kind: SubjectKind;
  /** The route, with any secret in it masked, or the name of the flow or criterion. Unique across the kinds. */
  name: string;
}

interface Traits {
  /** True if the runner replays a list of steps, and false if it just opens a URL. */
  hasSteps: boolean;
  /** The CLI flag that selects a single route or flow. Criteria have none, since they run only in a review. */
  flag?: '--route' | '--flow';
  /** The report heading for this kind. Routes have none, and are listed under their section's name. */
  heading?: string;
}

const TRAITS: Record<SubjectKind, Traits> = {
  route: { hasSteps: false, flag: '--route' },
  flow: { hasSteps: true, flag: '--flow', heading: 'Flows' },
  criterion: { hasSteps: true, heading: 'Criteria' },
};

export function subjectTraits({ kind }: Pick<Subject, 'kind'>): Traits {
  return TRAITS[kind];
}

export function hasSteps(subject: Pick<Subject, 'kind'>): boolean {
  return subjectTraits(subject).hasSteps;
}

/** Guesses route or flow from the name, where the kind was not stored (a damaged journal, or a pending job). */
export function subjectOfStoredName(name: string): Subject {
  return { kind: name.startsWith('/') ? 'route' : 'flow', name };
}
