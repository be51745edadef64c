import { expect, test } from 'bun:test';
import { accountsUsedBy, flowFilesIn } from '../../src/config/flow-files.ts';
import { Project } from '../rig/project.ts';

test.each([
  ['front matter', 'md', '<!-- as: nobody -->\n---\nas: "clerk" # Sells\n---\n1. Pay', ['clerk']],
  ['words that look like a setting', 'md', '1. Save it as: Report', ['']],
  ['a draft, which runs when it is named', 'md', '---\nas: clerk\ndraft: true\n---', ['clerk']],
  ['an item as another role, before it is recorded', 'md', '1. As the boss, approve it.', ['', 'boss']],
  ['such words in a comment', 'md', '1. Pay <!-- as boss -->', ['']],
  ['a step as another role', 'yaml', 'steps:\n- { goto: /, as: boss }\nas: clerk', ['clerk', 'boss']],
  ['a mistake further down', 'yaml', 'as: clerk\nsteps:\n- { click: [', ['clerk']],
  ["another tool's keys in JSON", 'yaml', '{ "appId": "com.example", "as": "clerk" }', []],
])('the accounts of a flow file with %s', async (_, ending, text, accounts) => {
  await using project = new Project();
  project.write(`flows/a.flow.${ending}`, text);
  expect(accountsUsedBy(flowFilesIn(project.path('flows')), ['boss'])).toEqual(accounts);
});
