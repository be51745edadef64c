// Who the token is, and whose text can be trusted.

import type { GitHub } from './client.ts';
import { Refusal, unlessRefused } from './errors.ts';

export interface Authored {
  user: { login: string; type: string } | null;
  author_association?: string;
}

/** The login under which the token posts. */
export async function ownLogin({ api }: GitHub): Promise<string> {
  const user = await unlessRefused([403], api.users.getAuthenticated());
  if (user) return user.data.login;

  // The token of an app, such as that of Actions, may not ask REST who it is. GraphQL tells it.
  try {
    const { viewer } = await api.graphql<{ viewer: { login: string } }>('{ viewer { login } }');
    return viewer.login.replace(/(\[bot\])?$/, '[bot]');
  } catch (error) {
    const isRefused = error instanceof Refusal || (error instanceof Error && error.name === 'GraphqlResponseError');
    if (isRefused) return 'github-actions[bot]';
    throw error;
  }
}

export async function isByCollaborator({ api, repository }: GitHub, authored: Authored): Promise<boolean> {
  const { user, author_association: association = 'NONE' } = authored;
  if (['OWNER', 'MEMBER', 'COLLABORATOR'].includes(association)) return true;
  if (user?.type !== 'User') return false;

  // Someone whose membership of the organisation is private looks like an outsider to most tokens.
  const request = api.repos.getCollaboratorPermissionLevel({ ...repository, username: user.login });
  const rights = await unlessRefused([403, 404], request);
  return ['admin', 'write'].includes(rights?.data.permission ?? 'none');
}
