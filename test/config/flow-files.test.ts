import { expect, test } from 'bun:test';
import { accountsUsedBy, flowFilesIn } from '../../src/config/flow-files.ts';
import { Project } from '../rig/project.ts';

test.each([
  ['front matter', 'md', '<!-- as: nobody -->\n---\nas: "clerk" # Sells\n---\n1. Pay', ['clerk']],
  ['words that look like a setting', 'md', '1. Save it as: Report', ['']],
  ['a quoted draft', 'md', "---\nas: clerk\ndraft: 'true'\n---", []],
  ['a step as another role', 'yaml', 'steps:\n- { goto: /, as: boss }\nas: clerk', ['clerk', 'boss']],
  ['a mistake further down', 'yaml', 'as: clerk\nsteps:\n- { click: [', ['clerk']],
  ["another tool's keys in JSON", 'yaml', '{ "appId": "com.example", "as": "clerk" }', []],
])('the accounts of a flow file with %s', async (_, ending, text, accounts) => {
  await using project = new Project();
  project.write(`flows/a.flow.${ending}`, text);
  expect(accountsUsedBy(flowFilesIn(project.path('flows')))).toEqual(accounts);
});
