import type { FoundPage } from '../discover/same-screen.ts';

type Step = Record<string, string | number>;

export interface StarterChecks {
  route: string;
  steps: Step[];
  /** Why the generated checks are weak for this page. Completes "the page …", as in "answers 500". */
  weakness?: string;
}

const HAS_CONTENT = { action: 'verifyContent' };
const HAS_NO_ERRORS = { action: 'verifyNoErrors' };

/** Generates the audit extension's first checks. They fail if a page's content is missing and only its layout shows. */
export function starterChecks(pages: FoundPage[], guardedRoutes: string[]): StarterChecks[] {
  const isShared = sharedTexts(pages);
  const byRoute = Map.groupBy(pages, ({ route }) => route);
  const guarded = [...new Set(guardedRoutes)].filter((route) => !byRoute.has(route));
  // Skip routes that always redirect, since the audit panel does not run a route's checks on the redirect's target.
  const staying = [...byRoute].filter(([, views]) => !views.every(({ redirectsTo }) => redirectsTo));
  const found = staying.map(([route, views]) => {
    const [first, ...others] = views.map((page) => checksFor(page, isShared));
    // All roles share one list of checks per route, so use generic checks if the page differs by role.
    return first && others.every((other) => Bun.deepEquals(other, first))
      ? first
      : generalChecks(route, 'differs by role');
  });
  return [...found, ...guarded.map((route) => generalChecks(route, 'asks for a sign-in'))];
}

function checksFor({ route, status, content }: FoundPage, isShared: (text: string) => boolean): StarterChecks {
  // Use generic checks for an error page, since its text is not what the page should normally show.
  if (status >= 400) return generalChecks(route, `answers ${status}`);

  // Do not check for text with a digit, which is likely to be a date or a count that changes.
  const isPermanent = (text: string): boolean => !/\d/.test(text) && !isShared(text);
  const heading = content.headings.find(({ text }) => isPermanent(text));
  const line = content.lines.find((text) => text.length > 3 && isPermanent(text));
  const steps: Step[] = [];
  if (heading) steps.push({ action: 'verifyText', selector: heading.selector, text: heading.text.slice(0, 120) });
  else if (line) steps.push({ action: 'verifyText', text: line });
  if (content.table) steps.push({ action: 'countElements', selector: content.table, min: 1 });
  if (content.form) steps.push({ action: 'verifyElement', selector: content.form });
  if (steps.length === 0) steps.push(HAS_CONTENT);
  return { route, steps: [...steps, HAS_NO_ERRORS], weakness: heading ? undefined : 'has no fixed heading of its own' };
}

function generalChecks(route: string, weakness: string): StarterChecks {
  return { route, steps: [HAS_CONTENT, HAS_NO_ERRORS], weakness };
}

/** Returns a test for text that most pages show. Such text belongs to the site's layout, whatever its markup says. */
function sharedTexts(pages: FoundPage[]): (text: string) => boolean {
  const distinct = pages.filter(({ status, redirectsTo }) => status < 400 && !redirectsTo);
  const textsOf = ({ content }: FoundPage): string[] => [
    ...new Set([...content.headings.map(({ text }) => text), ...content.lines]),
  ];
  const sightings = Map.groupBy(distinct.flatMap(textsOf), (text) => text);
  return (text) => (sightings.get(text)?.length ?? 0) > Math.max(1, distinct.length / 2);
}
