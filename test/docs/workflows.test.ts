// biome-ignore-all lint/suspicious/noTemplateCurlyInString: GitHub's expressions are written ${{ … }}.
import { describe, expect, test } from 'bun:test';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';
import { findLinter } from '../rig/ensure-actionlint.ts';
import { WORKFLOWS, withMistake, workflowNamed } from '../rig/workflows.ts';
import { jobsOpenToForks } from './fork-rule.ts';

const ACTIONLINT = findLinter('actionlint');
const SHELLCHECK = findLinter('shellcheck');
const REVIEW_RECIPES = WORKFLOWS.filter(({ file }) => /^(review|baseline)/.test(file));

/** In a scratch repository, where actionlint also checks each call of a reusable workflow. */
function lint(workflows) {
  const cwd = mkdtempSync(join(tmpdir(), 'workflows-'));
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => rmSync(cwd, { recursive: true }));
  for (const folder of ['.git', '.github/workflows']) mkdirSync(join(cwd, folder), { recursive: true });
  for (const { path, text } of workflows) writeFileSync(join(cwd, path), text, { flag: 'wx' });
  const command = [ACTIONLINT, '-no-color', '-oneline', `-shellcheck=${SHELLCHECK ?? ''}`];
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, { cwd });
  return { exitCode, output: `${stdout}${stderr}` };
}

test('the recipes are found', () => {
  expect(WORKFLOWS).toHaveLength(10);
  expect(REVIEW_RECIPES).toHaveLength(6);
});

describe.skipIf(!ACTIONLINT)('actionlint', () => {
  test('accepts every recipe', () => {
    expect(lint(WORKFLOWS)).toEqual({ exitCode: 0, output: '' });
  });

  test.each([
    ['a misspelt event', 'review-on-push.yml', 'on: pull_request', 'on: pull_requests', 'unknown Webhook event'],
    ['an input that review.yml lacks', 'review-on-preview.yml', ' url: ', ' link: ', 'input "link" is not defined'],
    [
      'a comment in a script',
      'review-on-comment.yml',
      'comment.body.trim()',
      '`${{ github.event.comment.body }}`',
      'untrusted',
    ],
  ])('rejects %s', (_, file, right, wrong, message) => {
    expect(lint(withMistake(file, right, wrong))).toEqual({ exitCode: 1, output: expect.stringContaining(message) });
  });

  test.skipIf(!SHELLCHECK)('rejects an unquoted variable, through shellcheck', () => {
    expect(lint(withMistake('review.yml', '--url "$PREVIEW_URL"', '--url $PREVIEW_URL')).output).toContain('SC2086');
  });
});

describe('the fork rule', () => {
  const GUARD = 'if: needs.find.outputs.repo == github.repository';

  test('holds for every recipe', () => {
    expect(jobsOpenToForks(WORKFLOWS)).toEqual([]);
  });

  test.each([
    ['pull_request_target', 'review-on-push.yml', 'on: pull_request', 'on: pull_request_target'],
    ['a label on pull_request_target', 'review-on-label.yml', '  pull_request:', '  pull_request_target:'],
    ['a missing guard', 'review-on-preview.yml', GUARD, ''],
    ['a guard with a way around it', 'review-on-comment.yml', GUARD, `${GUARD} || always()`],
    ['a caller that passes a branch', 'review-on-comment.yml', '${{ needs.find.outputs.sha }}', 'refs/pull/1/head'],
    ['a checkout that ignores the commit', 'review.yml', 'ref: ${{ inputs.sha }}', ''],
    ['a checkout before the guard', 'review-on-preview.yml', 'steps:\n', 'steps:\n      - uses: actions/checkout@v4\n'],
  ])('is broken by %s', (_, file, right, wrong) => {
    expect(jobsOpenToForks(withMistake(file, right, wrong))).toContainEqual(expect.stringMatching(/^review-on-/));
  });
});

test.each(REVIEW_RECIPES)('$path limits its token, its secrets and its time', ({ text }) => {
  const { jobs, ...workflow } = parse(text);
  if (!workflow.on.workflow_call) expect(workflow.permissions).toBeObject();
  for (const { steps = [], ...job } of Object.values(jobs)) {
    const permissions = Object.entries(job.permissions ?? workflow.permissions ?? {});
    const writable = permissions.filter(([, level]) => level === 'write').map(([scope]) => scope);
    expect(writable).toEqual(job.uses ? ['pull-requests'] : []);
    if (!job.uses) expect(job['timeout-minutes']).toBeNumber();
    expect(JSON.stringify([workflow, job, steps.filter(({ name }) => name !== 'Review')])).not.toContain('secrets.');
    for (const step of steps) {
      expect(step.run ?? step.with?.script ?? '').not.toContain('${{');
      if (step.uses?.startsWith('actions/checkout@')) expect(step.with['persist-credentials']).toBe(false);
    }
  }
});

describe('the recipes', () => {
  const JOBS = WORKFLOWS.flatMap(({ text }) => Object.values(parse(text).jobs));
  const STEPS = JOBS.flatMap(({ steps = [] }) => steps);
  const pathsOf = (steps, action: RegExp) =>
    steps.filter(({ uses }) => action.test(uses)).flatMap((step) => step.with.path.trim().split('\n'));

  test('upload and cache no saved login', () => {
    const paths = pathsOf(STEPS, /upload-artifact|cache/);
    const covers = (path) =>
      ['.runner', '.runner/logins', '.runner/logins/main.json'].some((one) =>
        new Bun.Glob(path.replace(/\/$/, '')).match(one),
      );
    expect(paths).toContain('.runner/events.jsonl');
    expect(paths.filter((path) => path === '.' || covers(path))).toEqual([]);
  });

  test('restore the snapshots before each sweep', () => {
    const isSweep = ({ run = '' }) => /claude-runner (?!merge|approve|review|compare)/.test(run);
    const sweeping = JOBS.filter(({ steps = [] }) => steps.some(isSweep));
    expect(sweeping).toHaveLength(4);
    for (const { steps } of sweeping)
      expect(pathsOf(steps.slice(0, steps.findIndex(isSweep)), /cache\/restore/)).toContain('.runner/snapshots');
    expect(pathsOf(workflowNamed('sweep.yml').jobs.sweep.steps, /cache\/save/)).toContain('.runner/snapshots');
    for (const action of [/cache\/save/, /upload-artifact/])
      expect(pathsOf(workflowNamed('baseline.yml').jobs.sweep.steps, action)).toContain('.runner/snapshots');
  });

  test.each(['review', 'compare'])('give %s the history in which its merge base is', (name) => {
    const checkout = workflowNamed(`${name}.yml`).jobs[name].steps.find(({ uses }) => /checkout/.test(uses));
    expect(checkout.with['fetch-depth']).toBe(0);
  });

  test('leave a deployment to production alone', () => {
    const onDeployment = WORKFLOWS.map(({ text }) => parse(text)).filter(({ on }) => on === 'deployment_status');
    const isOfPreview = expect.stringMatching(
      /^[^|]* && startsWith\(github.event.deployment.environment, 'preview'\)$/,
    );
    expect(onDeployment.map(({ jobs }) => jobs.find.if)).toEqual([isOfPreview, isOfPreview]);
  });

  test('allow the install script of what npm installs, which npm 12 would block', () => {
    const installs = STEPS.flatMap(({ run = '' }) => run.match(/npm install.*/g) ?? []);
    expect(installs).not.toBeEmpty();
    for (const install of installs) expect(install).toMatch(/--allow-scripts=(\S+) \1$/);
  });
});
