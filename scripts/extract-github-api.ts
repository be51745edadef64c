// Writes the part of GitHub's OpenAPI description that the tests' stand-in is checked against. The whole package is
// 400 MB, so it is no dependency. Install @octokit/openapi in some other folder, and run:
//
//   bun scripts/extract-github-api.ts <folder>/node_modules/@octokit/openapi

import { join } from 'node:path';

const OPERATIONS = [
  'users/get-authenticated',
  'repos/get',
  'repos/get-collaborator-permission-level',
  'repos/compare-commits-with-basehead',
  'pulls/get',
  'pulls/list',
  'pulls/create',
  'pulls/update',
  'pulls/list-files',
  'pulls/list-reviews',
  'pulls/create-review',
  'pulls/update-review',
  'pulls/dismiss-review',
  'issues/get',
  'issues/list-for-repo',
  'issues/create',
  'issues/list-comments',
  'issues/create-comment',
  'issues/update-comment',
];
const PROSE = ['description', 'summary', 'title', 'example', 'examples', 'externalDocs', 'tags'];
const TARGET = join(import.meta.dir, '../test/rig/github/openapi');

const [source] = process.argv.slice(2);
if (!source) throw new Error('Give the folder of the package @octokit/openapi.');
const whole = await Bun.file(join(source, 'generated/api.github.com.json')).json();
const paths: Record<string, Record<string, unknown>> = {};
const components: Record<string, Record<string, unknown>> = {};

for (const [path, methods] of Object.entries<Record<string, { operationId: string }>>(whole.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (OPERATIONS.includes(operation.operationId)) paths[path] = { ...paths[path], [method]: copy(operation) };
  }
}
const credit = `An extract of @octokit/openapi ${whole.info.version}, which is made from GitHub's REST API description.`;
const extract = {
  openapi: whole.openapi,
  info: { description: credit, license: whole.info.license },
  paths,
  components,
};
await Bun.write(join(TARGET, 'extract.json'), `${JSON.stringify(extract)}\n`);
await Bun.write(join(TARGET, 'LICENSE'), Bun.file(join(source, 'LICENSE')));

/** Leaves out the prose, and takes along what `value` refers to. In `properties`, "title" is the name of a field. */
function copy(value: unknown, parentKey = ''): unknown {
  if (parentKey === '$ref') addComponent(`${value}`);
  if (Array.isArray(value)) return value.map((one) => copy(one));
  if (typeof value !== 'object' || value === null) return value;
  const isKept = (key: string): boolean => parentKey === 'properties' || !(PROSE.includes(key) || key.startsWith('x-'));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, one]) => (isKept(key) ? [[key, copy(one, key)]] : [])),
  );
}

function addComponent(reference: string): void {
  const [, , kind = '', name = ''] = reference.split('/');
  components[kind] ??= {};
  if (name in components[kind]) return;
  // Set first, since a schema may refer to itself.
  components[kind][name] = {};
  components[kind][name] = copy(whole.components[kind][name]);
}
