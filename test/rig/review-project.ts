import { stringify } from 'yaml';
import { Repository } from '../../src/agent/repository.ts';
import { connect } from '../../src/github/client.ts';
import { postReview } from '../../src/github/post-review.ts';
import { TIMING } from '../../src/github/retry.ts';
import { findSettings } from '../../src/github/settings.ts';
import { markdownOf } from '../../src/report/markdown.ts';
import { localChange } from '../../src/review/local-change.ts';
import { pullRequestChange } from '../../src/review/pull-request-change.ts';
import { runReview } from '../../src/review/run-review.ts';
import { call, flowOf } from './claude/flow-models.ts';
import { flowProject } from './flow-project.ts';
import { withGit } from './git.ts';

/** A project on the shop, in git. Its source is made up: a test changes the shop to go with each commit. */
export function reviewProject({ config = {}, ...setup } = {}) {
  const project = flowProject({ ...setup, config: { routes: { clerk: ['/', '/help', '/orders'] }, ...config } });
  project.write('src/orders.js', 'export const price = 10;\n');
  return Object.assign(withGit(project), {
    /** Starts the branch `change` with one commit. */
    branch(message = 'Show the total', files = { 'src/orders.js': 'export const price = 10; // total\n' }) {
      project.git('switch', '--create', 'change');
      return project.commit(message, files);
    },
    /** A recorded criterion, in the folder `criteria`. */
    writeCriterion: (name: string, steps: object[], more = {}) =>
      project.write(`criteria/${name}.flow.yaml`, stringify({ version: 1, as: 'clerk', steps, ...more })),
    /** Reviews the branch in the test's own process, and gives the verdict. */
    async reviewBranch(options = {}) {
      const config = project.configInProcess();
      const repository = await Repository.open(config, 'A review');
      const change = await localChange(repository, undefined);
      return (await runReview(config, { change, repository, listeners: [], ...options })).review.verdict;
    },
    /** Does the same for a pull request on the stand-in for GitHub. */
    async reviewPull({ env }, number: number, { post = false, ...options } = {}) {
      const config = project.configInProcess();
      const repository = await Repository.open(config, 'A review');
      const { signal } = new AbortController();
      const settings = await findSettings({ projectDir: project.dir, env, signal });
      const github = await connect(settings, { signal, say() {}, timing: TIMING });
      const change = await pullRequestChange(github, number, repository, { config, needsApp: true });
      const { review, summary, stance } = await runReview(config, { change, repository, listeners: [], ...options });
      if (post) await postReview(github, { number, commit: review.change.commit, body: markdownOf(summary), stance });
      return review.verdict;
    },
    review: () => JSON.parse(project.read('.runner/review/review.json')),
    statuses: () => Object.fromEntries(project.review().criteria.map(({ name, status }) => [name, status])),
  });
}

/** `derive`, `intent`, `opinion`, `learn`, or the name of the criterion to record. */
export function taskOf(conversation): string {
  const { prompt } = conversation;
  if (/^Derive (further )?acceptance/m.test(prompt)) return 'derive';
  if (/^Say which of these differences/m.test(prompt)) return 'intent';
  if (/^Look at the screens/m.test(prompt)) return 'opinion';
  return flowOf(conversation)?.replace('criterion ', '') ?? 'learn';
}

/** A model for each task. Unless one is given, claude has no remarks, and finds no difference intended. */
export function byTask(models) {
  const intent = () => call('finish', { intended: [] });
  return (conversation) => ({ opinion: remarks(), intent, ...models })[taskOf(conversation)](conversation);
}

/** Sees each screen, and remarks on the first. */
export function remarks(...texts: string[]) {
  return async function* ({ prompt }) {
    const screens = /<screens>\n(.*)\n<\/screens>/s.exec(prompt)[1].split('\n');
    for (const index of screens.keys()) yield* call('see', { screen: index + 1 });
    yield* call('finish', { remarks: texts.map((text) => ({ screen: 1, text })) });
  };
}
