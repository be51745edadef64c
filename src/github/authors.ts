// Finds out which account the token belongs to, and which authors can be trusted.

import type { GitHub } from './client.ts';
import { GitHubRefusal, unlessRefused } from './errors.ts';

export interface Authored {
  user: { login: string; type: string } | null;
  author_association?: string;
}

/** The login of the token that GitHub Actions gives a workflow. That token only works in its own repository. */
export const ACTIONS_LOGIN = 'github-actions[bot]';

/** The login under which the token posts. */
export async function ownLogin({ api }: GitHub): Promise<string> {
  const user = await unlessRefused([403], api.users.getAuthenticated());
  if (user) return user.data.login;

  // An app's token, such as the one from Actions, is not allowed to call GET /user. GraphQL does report its login.
  try {
    const { viewer } = await api.graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    return viewer.login.replace(/(\[bot\])?$/, '[bot]');
  } catch (error) {
    const isRefused =
      error instanceof GitHubRefusal || (error instanceof Error && error.name === 'GraphqlResponseError');
    if (isRefused) return ACTIONS_LOGIN;
    throw error;
  }
}

/**
 * Whether the author has write access to the repository. `author_association` is not enough: a `MEMBER` or a
 * `COLLABORATOR` may be read-only, and a private member looks like an outsider. False if GitHub refuses to say.
 */
export async function hasWriteAccess(
  { api, repository }: GitHub,
  { user, author_association }: Authored,
): Promise<boolean> {
  if (author_association === 'OWNER') return true;
  if (user?.type !== 'User') return false;

  const request = api.repos.getCollaboratorPermissionLevel({ ...repository, username: user.login });
  const rights = await unlessRefused([403, 404], request);
  // GitHub gives the role "maintain" as `write`, and "triage" as `read`.
  return ['admin', 'write'].includes(rights?.data.permission ?? 'none');
}
