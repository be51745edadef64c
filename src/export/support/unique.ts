import { test as base } from '@playwright/test';
import { newUnique } from '../../flows/files/placeholders.ts';

export const uniqueTest = base.extend<{
  /** Eight letters that are new in each test. Put them in the name of what the test creates. */
  unique: string;
}>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  unique: ({}, use) => use(newUnique()),
});
