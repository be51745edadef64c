import { isAbsolute, posix } from 'node:path';
import type { Repository } from '../../agent/repository.ts';
import { isLockfile } from '../../config/dev-command.ts';
import type { Config } from '../../config/resolve.ts';
import { changedPaths } from '../../git/diff.ts';
import { git } from '../../git/run-git.ts';
import { isWithin } from '../../system/paths.ts';
import { scriptsRunBy } from './scripts-run.ts';

const TEST =
  /(^|\/)(tests?|specs?|e2e|cypress|__(tests|snapshots|mocks|fixtures)__)\/|[._-](test|spec|cy)\.\w+$|(^|\/)(tests?|spec|setup-?tests|test_[^/]*)\.\w+$|\.snap$/i;
const TEST_CLASS = /[a-z]Tests?\.(java|kt|cs|php|swift)$/;
/** Matches config files of test runners and package managers. Even adding one can switch tests off. */
const TEST_CONFIG =
  /(^|\/)((jest|vitest|playwright|cypress|karma|ava|wdio)\.(conf|config|setup|workspace)\.[\w.]+|\.mocharc[\w.]*|\.rspec|bunfig\.toml|\.(npm|yarn)rc[\w.]*|conftest\.py|pytest\.ini|tox\.ini|phpunit\.xml[\w.]*)$/i;
const TOOLING =
  /(^|\/)(\.git(ignore|attributes|modules)?|\.github|\.gitlab-ci\.yml|\.circleci|\.husky|\.claude|\.mcp\.json|(claude|agents)(\.local)?\.md)(\/|$)/i;
/** The keys of `package.json` that control how scripts and tests run. */
const PACKAGE_KEYS = ['scripts', 'jest', 'mocha', 'ava'];
/** The keys of `package.json` that have to agree with the lockfile. */
const INSTALL_KEYS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'overrides',
  'resolutions',
  'workspaces',
  'pnpm',
];

/** Decides which files a patch may not change, such as the tests that verify it. Paths start at the repo root. */
export class Protection {
  readonly #extension?: string;
  readonly #patterns: string[];
  readonly #scripts: string[];
  /** True if there is no set-up command. Packages are then never reinstalled, so a change to them would go untested. */
  readonly #installsOnce: boolean;

  /** `repository` is the user's checkout. */
  constructor(
    { extensionDir, projectDir, devServer, fix }: Config,
    private readonly repository: Repository,
  ) {
    const fromRoot = (typed: string): string => {
      const path = typed.replaceAll('\\', '/');
      return isAbsolute(path) ? repository.pathOf(path) : posix.join(repository.pathOf(projectDir), path);
    };
    this.#extension = extensionDir && repository.pathOf(extensionDir);
    // As in .gitignore, a pattern without a folder matches at any depth.
    this.#patterns = fix.protect.map((one) => fromRoot(/[/\\]./.test(one) ? one : `**/${one}`).toLowerCase());
    const setup = fix.setup ?? devServer?.setup;
    this.#scripts = scriptsRunBy([setup ?? [], fix.verify].flat(), projectDir).map(fromRoot);
    this.#installsOnce = !setup;
  }

  /** Why a file is protected, or undefined. A test file is protected only if it already exists in `commit`. */
  async whyProtected(path: string, commit: string): Promise<string | undefined> {
    const { repository } = this;
    const lower = path.toLowerCase();
    const isMatch = (pattern: string): boolean =>
      isWithin(lower, pattern) || new Bun.Glob(`${pattern.replace(/\/$/, '')}{,/**}`).match(lower);
    if (repository.isHidden(path)) return "it may hold secrets, or is one of the runner's own files";
    if (repository.isRunnersOwn(path)) return "it is part of the runner's config, flows, snapshots or dismissals";
    if (this.#extension && isWithin(lower, this.#extension.toLowerCase())) return 'it is part of the audit extension';
    if (this.#patterns.some(isMatch)) return 'fix.protect names it';
    if (this.#scripts.includes(path)) return 'the set-up or fix.verify runs it';
    if (TEST_CONFIG.test(path)) return 'it configures how the tests run';
    if (TOOLING.test(path)) return 'it is a setting of git, CI or claude';
    return isTestFile(path) && (await this.#read(commit, path)) !== undefined ? 'it is an existing test' : undefined;
  }

  async firstProtected(paths: string[], commit: string): Promise<string | undefined> {
    for (const path of paths) if (await this.whyProtected(path, commit)) return path;
    return undefined;
  }

  /** Why a patch may not change the file. Unlike `whyProtected` this covers lockfiles, which `fix.verify` may rewrite. */
  async whyNotEditable(path: string, commit: string): Promise<string | undefined> {
    if (this.#installsOnce && isLockfile(posix.basename(path)))
      return 'packages are not installed again, so the change would go untested';
    return this.whyProtected(path, commit);
  }

  /** An error message for each protected file or `package.json` key that differs between `commit` and `tree`. */
  async violations(commit: string, tree: string): Promise<string[]> {
    const protectedKeys = [...PACKAGE_KEYS, ...(this.#installsOnce ? INSTALL_KEYS : [])];
    const violations: string[] = [];
    for (const path of await changedPaths(this.repository.root, commit, tree)) {
      const why = await this.whyNotEditable(path, commit);
      if (why) violations.push(`${path} may not be changed: ${why}.`);
      if (why || posix.basename(path) !== 'package.json') continue;
      const [before, after] = [packageIn(await this.#read(commit, path)), packageIn(await this.#read(tree, path))];
      const keys = protectedKeys.filter((key) => !Bun.deepEquals(before?.[key], after?.[key]));
      violations.push(...keys.map((key) => `The "${key}" of ${path} may not be changed.`));
    }
    return violations;
  }

  #read(tree: string, path: string): Promise<string | undefined> {
    return git(this.repository.root, 'cat-file', 'blob', `${tree}:${path}`);
  }
}

export function isTestFile(path: string): boolean {
  return TEST.test(path) || TEST_CLASS.test(path);
}

function packageIn(text = '{}'): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}
