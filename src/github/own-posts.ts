// The reviews and comments that the runner has posted on one pull request.

import { SetupError } from '../system/errors.ts';
import { type Authored, ownLogin } from './authors.ts';
import { hasMarker, markedBody } from './body.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal, unlessRefused } from './errors.ts';
import { noSuchPullRequest } from './pull-request.ts';
import { createOnce } from './retry.ts';

export interface Post {
  kind: 'review' | 'comment';
  id: number;
  url: string;
  requestsChanges: boolean;
  /** The post's text has been replaced by a link to a newer post. */
  isPointer: boolean;
}

interface PostData extends Authored {
  id: number;
  html_url: string;
  body?: string;
  state?: string;
}

const LABEL = 'review';
const POINTER = 'This review is out of date.';

export class OwnPosts {
  private constructor(
    private readonly github: GitHub,
    private readonly number: number,
    private readonly login: string,
    /** The runner's posts from before this run, oldest first. */
    readonly earlier: Post[] = [],
  ) {}

  static async read(github: GitHub, number: number): Promise<OwnPosts> {
    const posts = new OwnPosts(github, number, await ownLogin(github));
    const reviews = await unlessRefused([404], posts.#list('review'));
    if (!reviews) throw noSuchPullRequest(github, number);
    posts.earlier.push(...reviews, ...(await posts.#list('comment')));
    return posts;
  }

  createReview(event: 'REQUEST_CHANGES' | 'COMMENT', commit: string, markdown: string): Promise<Post> {
    const review = { ...this.#pull, event, commit_id: commit, body: markedBody(LABEL, markdown) };
    return this.#create('review', () => this.github.api.pulls.createReview(review));
  }

  createComment(markdown: string): Promise<Post> {
    const comment = { ...this.#issue, body: markedBody(LABEL, markdown) };
    return this.#create('comment', () => this.github.api.issues.createComment(comment));
  }

  async update(post: Post, markdown: string): Promise<Post> {
    const { api, repository } = this.github;
    const body = markedBody(LABEL, markdown);
    if (post.kind === 'review') await api.pulls.updateReview({ ...this.#pull, review_id: post.id, body });
    else await api.issues.updateComment({ ...repository, comment_id: post.id, body });
    return post;
  }

  async dismiss({ id }: Post, message: string): Promise<void> {
    try {
      await this.github.api.pulls.dismissReview({ ...this.#pull, review_id: id, message });
    } catch (error) {
      // Someone may have dismissed the review already, or an earlier request that timed out may have succeeded.
      if (!(error instanceof GitHubRefusal)) throw error;
      if ((await this.#list('review')).some((review) => review.id === id && review.requestsChanges)) throw error;
    }
  }

  /**
   * Replaces the text of every other post with a link to `current`. Errors only warn, since the review is already
   * posted.
   */
  async pointTo(current: Post): Promise<void> {
    for (const post of this.earlier.filter(({ url, isPointer }) => url !== current.url && !isPointer)) {
      try {
        await this.update(post, `${POINTER} See [the newer one](${current.url}).`);
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
        this.github.say(`The earlier ${post.kind} ${post.url} still has its old text. ${error.message}`);
      }
    }
  }

  get #pull(): { owner: string; repo: string; pull_number: number } {
    return { ...this.github.repository, pull_number: this.number };
  }

  get #issue(): { owner: string; repo: string; issue_number: number } {
    return { ...this.github.repository, issue_number: this.number };
  }

  async #list(kind: Post['kind']): Promise<Post[]> {
    const { api } = this.github;
    const all: PostData[] =
      kind === 'review'
        ? await api.paginate(api.pulls.listReviews, { ...this.#pull, per_page: 100 })
        : await api.paginate(api.issues.listComments, { ...this.#issue, per_page: 100 });
    // Check the author too: anyone can paste the marker, and a token with write access could edit their post.
    const own = all.filter(({ user, body }) => user?.login === this.login && hasMarker(LABEL, body));
    return own.filter(({ state }) => state !== 'PENDING' && state !== 'APPROVED').map((data) => postOf(kind, data));
  }

  #create(kind: Post['kind'], send: () => Promise<{ data: PostData }>): Promise<Post> {
    const isNew = (post: Post): boolean => !this.earlier.some(({ url }) => url === post.url);
    return createOnce(
      this.github,
      async () => postOf(kind, (await send()).data),
      async () => (await this.#list(kind)).findLast(isNew),
    );
  }
}

function postOf(kind: Post['kind'], { id, html_url, body = '', state }: PostData): Post {
  const isPointer = body.startsWith(markedBody(LABEL, POINTER));
  return { kind, id, url: html_url, requestsChanges: state === 'CHANGES_REQUESTED', isPointer };
}
