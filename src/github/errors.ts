// Turns GitHub's error responses into messages that name the cause and the remedy.

import type { RequestError } from '@octokit/request-error';
import { z } from 'zod';
import { SetupError } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';
import type { GitHubSettings } from './settings.ts';

/** GitHub understood the request, and will not carry it out. */
export class GitHubRefusal extends SetupError {
  constructor(
    message: string,
    readonly status: number,
    /** The request fields that GitHub reports as invalid, often with no message. */
    readonly invalidFields: string[] = [],
  ) {
    super(message);
  }
}

/** GitHub had a server error or did not respond. A write may still have succeeded. */
export class GitHubOutage extends SetupError {}

const detailSchema = z.object({ message: z.string(), field: z.string(), code: z.string() }).partial();
const errorBodySchema = z
  .object({
    message: z.string(),
    errors: z.array(z.union([z.string().transform((message): Detail => ({ message })), detailSchema])).catch([]),
  })
  .catch({ message: '', errors: [] });

type Detail = z.infer<typeof detailSchema>;

/** The value of `request`, or undefined if GitHub refuses it with one of `statuses`. */
export async function unlessRefused<Value>(statuses: number[], request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitHubRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  }
}

/** Converts Octokit's error. The original is not kept as `cause`, so that the request's token can never be printed. */
export function explain(error: RequestError, { apiUrl, token }: GitHubSettings): SetupError {
  const { status, response } = error;
  const { message, errors } = errorBodySchema.parse(response?.data);
  const said = response ? errors.flatMap((one) => one.message ?? []).join('; ') || message : error.message;
  const words = cut(oneLine(said.replaceAll(token, '[secret]')), 300).replace(/\.$/, '');
  if (!response) {
    return new GitHubOutage(`There was no response from ${apiUrl} (${words}). Check the network and GITHUB_API_URL.`);
  }
  const answer = `GitHub answered ${status}${words && ` (${words})`}`;
  if (status >= 500) return new GitHubOutage(`${answer}. Try again later.`);
  if (status === 401) {
    return new SetupError(`${answer}: the token is wrong or has expired. Renew GITHUB_TOKEN, or run: gh auth login`);
  }
  // GitHub returns 404 instead of 403 to hide that a private resource exists.
  const lacksRights = status === 403 || status === 404;
  const remedy = lacksRights ? ` Check that the token has the permission ${permissionFor(error)}.` : '';
  const invalidFields = errors.flatMap(({ code, field }) => (code === 'invalid' && field ? field : []));
  return new GitHubRefusal(`${answer}.${remedy}`, status, invalidFields);
}

/**
 * The permission that a request needs, as written in a workflow's `permissions`. The runner only uses comments on pull
 * requests.
 */
function permissionFor({ request: { method, url } }: RequestError): string {
  const access = method === 'GET' ? 'read' : 'write';
  const path = new URL(url).pathname.replace(/^.*?\/repos\/[^/]+\/[^/]+/, '');
  if (/\/(pulls|comments)\b/.test(path)) return `"pull-requests: ${access}"`;
  return path.includes('/issues') ? `"issues: ${access}"` : `"contents: ${access}"`;
}
