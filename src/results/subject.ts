// The report's page uses these too, so they import no library.

export type SubjectKind = 'route' | 'flow' | 'criterion';

/** What a job tests. */
export interface Subject {
  kind: SubjectKind;
  /** The route, with any secret in it masked, or the name of the flow or criterion. Unique across the kinds. */
  name: string;
}

interface Traits {
  /** It is a list of steps that the runner replays, and not an address that it opens. */
  hasSteps: boolean;
  /** The flag that sweeps one of them alone. Criteria run only in a review. */
  flag?: '--route' | '--flow';
  /** The heading that reports list them under. Routes are listed under their section's name. */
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

/** For stored data that has lost the kind: a journal with a damaged plan, or a pending job in `summary.json`. */
export function subjectOfStoredName(name: string): Subject {
  return { kind: name.startsWith('/') ? 'route' : 'flow', name };
}
