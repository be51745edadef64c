// Posts or updates the runner's single review on a pull request. It never approves the pull request.

import { plain } from '../report/markdown-text.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal } from './errors.ts';
import { OwnPosts, type Post } from './own-posts.ts';

export interface ReviewPost {
  number: number;
  commit: string;
  body: string;
  /**
   * `undecided` means that the review could not tell whether the blocking problems are fixed. The text is then updated,
   * and any request for changes stays.
   */
  stance: 'blocks' | 'clear' | 'undecided';
}

export interface Posted {
  as: 'review' | 'comment' | 'nothing';
  url?: string;
  /** One or two plain sentences for the user: what was done, and what GitHub refused and why. */
  text: string;
}

interface Written {
  post: Post;
  text: string;
}

const STILL_STANDS = 'The earlier request for changes still stands.';

export async function postReview(github: GitHub, review: ReviewPost): Promise<Posted> {
  const posts = await OwnPosts.read(github, review.number);
  const write = { blocks: requestChanges, clear: withdrawRequest, undecided: leaveRequest }[review.stance];
  try {
    const { post, text } = await write(posts, review).catch((error) => commentInstead(posts, review, error));
    await posts.pointTo(post);
    return { as: post.kind, url: post.url, text };
  } catch (error) {
    if (!(error instanceof GitHubRefusal)) throw error;
    return { as: 'nothing', text: `Posted nothing, as both a review and a comment were refused: ${error.message}` };
  }
}

async function requestChanges(posts: OwnPosts, { commit, body }: ReviewPost): Promise<Written> {
  const latest = posts.earlier.findLast(({ kind }) => kind === 'review');
  if (latest?.requestsChanges) {
    return { post: await posts.update(latest, body), text: 'Updated the review, which still requests changes.' };
  }
  // The state of a submitted review cannot be changed, so post a new one.
  const post = await posts.createReview('REQUEST_CHANGES', commit, body);
  return { post, text: 'Posted a review that requests changes.' };
}

async function withdrawRequest(posts: OwnPosts, review: ReviewPost): Promise<Written> {
  const requests = posts.earlier.filter(({ requestsChanges }) => requestsChanges);
  for (const request of requests) {
    try {
      await posts.dismiss(request, `The review found no blocking problems at commit ${review.commit}.`);
    } catch (error) {
      if (!(error instanceof GitHubRefusal)) throw error;
      const note = `The request for changes could not be withdrawn, so someone has to dismiss it: ${error.message}`;
      return writeComment(posts, review, note);
    }
  }
  const { post, text } = await writeText(posts, review);
  return { post, text: requests.length > 0 ? `${text} Withdrew the request for changes.` : text };
}

async function leaveRequest(posts: OwnPosts, review: ReviewPost): Promise<Written> {
  if (!posts.earlier.some(({ requestsChanges }) => requestsChanges)) return writeText(posts, review);
  const { post, text } = await writeText(posts, { ...review, body: withNote(STILL_STANDS, review.body) });
  return { post, text: `${text} ${STILL_STANDS}` };
}

/** Updates the text of the latest review or comment, without changing any review's state. */
async function writeText(posts: OwnPosts, { commit, body }: ReviewPost): Promise<Written> {
  const current = posts.earlier.findLast(({ isPointer }) => !isPointer);
  if (current) return { post: await posts.update(current, body), text: `Updated the ${current.kind}.` };
  return { post: await posts.createReview('COMMENT', commit, body), text: 'Posted a review.' };
}

function commentInstead(posts: OwnPosts, review: ReviewPost, error: unknown): Promise<Written> {
  if (!(error instanceof GitHubRefusal)) throw error;
  const refused = review.stance === 'blocks' ? 'A review that requests changes' : 'A review';
  return writeComment(posts, review, `${refused} was refused: ${error.message}`);
}

async function writeComment(posts: OwnPosts, { body }: ReviewPost, note: string): Promise<Written> {
  const comment = posts.earlier.findLast(({ kind }) => kind === 'comment');
  const markdown = withNote(note, body);
  if (comment) return { post: await posts.update(comment, markdown), text: `Updated the comment. ${note}` };
  return { post: await posts.createComment(markdown), text: `Posted a comment. ${note}` };
}

/** The note goes first, because a long body is truncated at the end. */
function withNote(note: string, body: string): string {
  return `> ${plain(note)}\n\n${body}`;
}
