import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { visualSchema } from '../config/schema.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import type { CheckContext, PageCheck } from './page-check.ts';

interface Difference {
  words: string;
  image: Buffer;
}

const NO_IMAGE = 'The page has no approved screenshot yet, so it was not compared';
const MAX_SHOTS = 4;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run(context) {
    const { snapshots, settings, extras, tab } = context;
    const { maxDiffRatio, ...options } = visualSchema.parse(settings.visual === true ? {} : settings.visual);
    await tab.call(untilDrawn, options.fullPage);
    const approved = snapshots.approvedImage;
    const differenceOf = (shot: Buffer): Difference | undefined =>
      approved && !approved.equals(shot)
        ? compare(decode(approved, snapshots.imagePath), PNG.sync.read(shot), maxDiffRatio)
        : undefined;

    // Until it matches, or stands still.
    let shot = await capture(context, options);
    for (let shots = 1; shots < MAX_SHOTS && (!approved || differenceOf(shot)); shots++) {
      const earlier = shot;
      shot = await capture(context, options);
      if (shot.equals(earlier)) break;
    }
    const difference = differenceOf(shot);
    if (approved && !difference) return [];

    snapshots.keepLatestImage(shot);
    extras.images.set('after', shot);
    if (!approved || !difference) return [{ kind: 'assertion', severity: 'warning', key: NO_IMAGE, message: NO_IMAGE }];
    extras.images.set('before', approved).set('difference', difference.image);
    const message = `The page differs from its approved screenshot: ${difference.words}`;
    return [{ kind: 'assertion', key: `Screenshot differs: ${snapshots.id}`, message }];
  },
};

function capture(
  { tab: { page } }: CheckContext,
  { mask, fullPage }: { mask: readonly string[]; fullPage: boolean },
): Promise<Buffer> {
  const masks = mask.map((selector) => page.locator(selector));
  return page.screenshot({ animations: 'disabled', scale: 'css', fullPage, mask: masks }).catch((error: unknown) => {
    const [cause] =
      /(Unexpected token|Unknown engine|Unsupported token).*|[^:]* is not a valid selector/.exec(messageOf(error)) ??
      [];
    throw cause ? new SetupError(`pageChecks.visual.mask has a selector that is not valid: ${cause.trim()}`) : error;
  });
}

function decode(image: Buffer, path: string): PNG {
  try {
    return PNG.sync.read(image);
  } catch {
    throw new SetupError(
      `${path} is not a PNG image. If Git LFS holds it, fetch it; otherwise delete it, and approve the page again.`,
    );
  }
}

function compare(before: PNG, after: PNG, maxDiffRatio: number): Difference | undefined {
  const size = { width: Math.max(before.width, after.width), height: Math.max(before.height, after.height) };
  const padded = (image: PNG): Buffer => {
    const larger = new PNG(size);
    PNG.bitblt(image, larger, 0, 0, image.width, image.height, 0, 0);
    return larger.data;
  };
  const diff = new PNG(size);
  const pixels = pixelmatch(padded(before), padded(after), diff.data, size.width, size.height);
  const ratio = pixels / (size.width * size.height);
  const [was, is] = [before, after].map(({ width, height }) => `${width}×${height}`);
  if (was === is && ratio <= maxDiffRatio) return undefined;
  const share = ratio < 0.001 ? `${pixels} pixels` : `${(ratio * 100).toFixed(1)}% of its pixels`;
  return { words: was === is ? `${share} have changed` : `it was ${was}, and is ${is}`, image: PNG.sync.write(diff) };
}

// Runs inside the page.
async function untilDrawn(fullPage: boolean): Promise<void> {
  const images = [...document.images].filter((image) => fullPage || image.getBoundingClientRect().top < innerHeight);
  for (const image of images) image.loading = 'eager';
  const drawn = Promise.allSettled([document.fonts.ready, ...images.map((image) => image.decode())]);
  await Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, 10_000))]);
}
