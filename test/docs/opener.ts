import { writeFileSync } from 'node:fs';
import { type Project, until } from '../rig/project.ts';

/** Puts a stand-in for the system's file opener on the project's PATH. Gives a function that waits for what it opens. */
export function standInOpener(project: Project): () => Promise<string> {
  const script = `#!/bin/sh\nprintf %s "$1" > "${project.path('.tmp/opened')}"\n`;
  for (const name of ['xdg-open', 'open']) writeFileSync(project.path('.bin', name), script, { mode: 0o755 });
  return () => until(() => project.has('.tmp/opened') && project.read('.tmp/opened'), 'a file to be opened', 10_000);
}
