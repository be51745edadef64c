import { sectionsWithAccounts } from '../agent/prompt.ts';
import type { Repository } from '../agent/repository.ts';
import { Refusal } from '../agent/tool.ts';
import type { Config } from '../config/resolve.ts';
import { placeholderIn } from '../config/routes.ts';
import { UNIQUE } from '../flows/files/placeholders.ts';
import { mistakeInRole } from '../flows/files/written-flow.ts';
import type { Place, Viewer } from '../flows/viewing/viewer.ts';
import { type Block, filesIn, routesIn, screenOf } from '../state/knowledge.ts';

const MADE_UP_ROUTE = '/claude-runner-no-such-page';

/** Checks that the routes and files that an entry names exist. It opens each route once. */
export class EntryChecker {
  readonly #pageProblems = new Map<string, string | undefined>();
  readonly #missingPages = new Map<string | undefined, string | undefined>();

  constructor(
    private readonly config: Config,
    private readonly repository: Repository,
    private readonly viewer: Viewer,
  ) {}

  /** One sentence for each file or route in the entry that does not exist. */
  async problemsOf(block: Block): Promise<string[]> {
    const missing = filesIn(block.text).filter((path) => !this.repository.has(path));
    const problems = missing.map((path) => `${path} is not a file or folder that git tracks.`);
    const screen = screenOf(block);
    for (const route of routesIn(block.text)) {
      // Only entries under "Screens" name a role. Any other route counts as existing if it opens signed out or for any
      // role.
      const roles = route === screen?.route ? [screen.as] : ['', ...sectionsWithAccounts(this.config)];
      problems.push(...(await this.#problemsOfRoute(route, roles)));
    }
    return problems;
  }

  async problemOfPage({ route, as = '' }: Place): Promise<string | undefined> {
    const key = JSON.stringify([route, as]);
    if (!this.#pageProblems.has(key)) this.#pageProblems.set(key, await this.#open({ route, as }).catch(asProblem));
    return this.#pageProblems.get(key);
  }

  async #problemsOfRoute(route: string, roles: string[]): Promise<string[]> {
    let problem: string | undefined;
    for (const as of roles) {
      problem = await this.problemOfPage({ route, as });
      if (!problem) return [];
    }
    return problem ? [problem] : [];
  }

  async #open(place: Place): Promise<string | undefined> {
    const { route, as } = place;
    const placeholder = placeholderIn(route.replaceAll(UNIQUE, 'new'));
    if (placeholder) return `${route} has the placeholder ${placeholder}. Give an address with a real value.`;
    const mistake = mistakeInRole(as, this.config);
    if (mistake) return mistake;
    const problem = await this.viewer.open(place);
    if (problem) return `${route} ${problem}${as ? ` for ${as}` : ''}.`;

    // Many apps answer 200 for any address, so the page is compared with that of a made-up one.
    const page = await this.#textOfPage(route);
    if (!this.#missingPages.has(as)) {
      const isRefused = await this.viewer.open({ route: MADE_UP_ROUTE, as }).catch(asProblem);
      this.#missingPages.set(as, isRefused ? undefined : await this.#textOfPage(MADE_UP_ROUTE));
    }
    return route !== '/' && page === this.#missingPages.get(as)
      ? `${route} shows the same page as an address that does not exist.`
      : undefined;
  }

  async #textOfPage(route: string): Promise<string> {
    const [, ...lines] = (await this.viewer.look()).split('\n');
    return lines
      .join('\n')
      .replace(/ \[ref=\w+\]/g, '')
      .replaceAll(route, '');
  }
}

function asProblem(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}
