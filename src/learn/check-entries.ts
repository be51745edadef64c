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
  readonly #flaws = new Map<string, string | undefined>();
  readonly #missingPages = new Map<string | undefined, string | undefined>();

  constructor(
    private readonly config: Config,
    private readonly repository: Repository,
    private readonly viewer: Viewer,
  ) {}

  /** One sentence for each thing that does not exist. */
  async problemsOf(block: Block): Promise<string[]> {
    const missing = filesIn(block.text).filter((path) => !this.repository.has(path));
    const problems = missing.map((path) => `${path} is not a file or folder that git tracks.`);
    const screen = screenOf(block);
    for (const route of routesIn(block.text)) {
      // Only a screen says for whom its route opens.
      const roles = route === screen?.route ? [screen.as] : ['', ...sectionsWithAccounts(this.config)];
      problems.push(...(await this.#problemsOfRoute(route, roles)));
    }
    return problems;
  }

  async flawOf({ route, as = '' }: Place): Promise<string | undefined> {
    const key = JSON.stringify([route, as]);
    if (!this.#flaws.has(key)) this.#flaws.set(key, await this.#open({ route, as }).catch(asFlaw));
    return this.#flaws.get(key);
  }

  async #problemsOfRoute(route: string, roles: string[]): Promise<string[]> {
    let flaw: string | undefined;
    for (const as of roles) {
      flaw = await this.flawOf({ route, as });
      if (!flaw) return [];
    }
    return flaw ? [flaw] : [];
  }

  async #open(place: Place): Promise<string | undefined> {
    const { route, as } = place;
    const placeholder = placeholderIn(route.replaceAll(UNIQUE, 'new'));
    if (placeholder) return `${route} has the placeholder ${placeholder}. Give an address with a real value.`;
    const mistake = mistakeInRole(as, this.config);
    if (mistake) return mistake;
    const flaw = await this.viewer.open(place);
    if (flaw) return `${route} ${flaw}${as ? ` for ${as}` : ''}.`;

    // Many apps answer 200 for any address.
    const page = await this.#textOfPage(route);
    if (!this.#missingPages.has(as)) {
      const hasFlaw = await this.viewer.open({ route: MADE_UP_ROUTE, as }).catch(asFlaw);
      this.#missingPages.set(as, hasFlaw ? undefined : await this.#textOfPage(MADE_UP_ROUTE));
    }
    return route !== '/' && page === this.#missingPages.get(as)
      ? `${route} shows what a made-up address does.`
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

function asFlaw(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  throw error;
}
