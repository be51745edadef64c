// Compares a screenshot of the page with the approved one.

import { PNG } from 'pngjs';
import { visualSchema } from '../config/schema.ts';
import { pictureHash } from '../state/snapshots.ts';
import { SetupError } from '../system/errors.ts';
import type { PageCheck } from './page-check.ts';
import { compareImages, type ImageDifference } from './visual/compare-images.ts';
import { MAX_SCREENS, takePicture } from './visual/take-picture.ts';

const NO_IMAGE = 'The page has no approved screenshot yet, so it was not compared';
const NO_SCROLLED_IMAGE =
  "The page's approved screenshot lacks the content that scrolls inside it, which was not compared";
const MAX_SHOTS = 4;

export const check: PageCheck = {
  needsDocument: true,
  needsContent: true,
  async run({ snapshots, settings, extras, tab }) {
    const { maxDiffRatio, ...options } = visualSchema.parse(settings.visual === true ? {} : settings.visual);
    await tab.call(untilDrawn, options.fullPage);
    const approved = snapshots.approvedImage;
    const differenceOf = (image: Buffer): ImageDifference | undefined =>
      approved && !approved.equals(image)
        ? compareImages(decode(approved, snapshots.imagePath), PNG.sync.read(image), maxDiffRatio)
        : undefined;

    // The page may still be moving, so take pictures until one matches, or two in a row are the same.
    let picture = await takePicture(tab.page, options);
    let difference = differenceOf(picture.image);
    for (let shots = 1; shots < MAX_SHOTS && (!approved || difference); shots++) {
      const next = await takePicture(tab.page, options);
      if (next.image.equals(picture.image)) break;
      picture = next;
      difference = differenceOf(picture.image);
    }
    if (picture.isCut)
      extras.remarks.push(
        `The screenshot holds only the first ${MAX_SCREENS} screenfuls of the page's scrollable areas.`,
      );
    if (approved && !difference) return [];

    snapshots.keepLatestImage(picture.image);
    extras.images.set('after', picture.image);
    const fault = { kind: 'assertion', seen: pictureHash(picture.image) } as const;
    if (!approved || !difference) return [{ ...fault, severity: 'warning', key: NO_IMAGE, message: NO_IMAGE }];
    if (picture.page !== picture.image && !differenceOf(picture.page))
      return [{ ...fault, severity: 'warning', key: NO_SCROLLED_IMAGE, message: NO_SCROLLED_IMAGE }];
    extras.images.set('before', approved).set('difference', difference.image);
    const message = `The page differs from its approved screenshot: ${difference.description}`;
    return [{ ...fault, key: `Screenshot differs: ${snapshots.id}`, message }];
  },
};

function decode(image: Buffer, path: string): PNG {
  try {
    return PNG.sync.read(image);
  } catch {
    throw new SetupError(
      `${path} is not a PNG image. If Git LFS holds it, fetch it; otherwise delete it, and approve the page again.`,
    );
  }
}

// Runs inside the page.
async function untilDrawn(fullPage: boolean): Promise<void> {
  const images = [...document.images].filter((image) => fullPage || image.getBoundingClientRect().top < innerHeight);
  for (const image of images) image.loading = 'eager';
  const drawn = Promise.allSettled([document.fonts.ready, ...images.map((image) => image.decode())]);
  await Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, 10_000))]);
}
