import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

export interface ImageDifference {
  /** Such as "2.5% of its pixels have changed". */
  description: string;
  /** A PNG with the changed pixels marked. */
  image: Buffer;
}

/** About the smallest colour difference that a person can see. pixelmatch's default treats light grey as white. */
const COLOUR_THRESHOLD = 0.01;

export function compareImages(before: PNG, after: PNG, maxDiffRatio: number): ImageDifference | undefined {
  const [width, height] = [Math.max(before.width, after.width), Math.max(before.height, after.height)];
  const padded = (image: PNG): Buffer => {
    const larger = new PNG({ width, height });
    PNG.bitblt(image, larger, 0, 0, image.width, image.height, 0, 0);
    return larger.data;
  };
  const diff = new PNG({ width, height });
  const pixels = pixelmatch(padded(before), padded(after), diff.data, width, height, { threshold: COLOUR_THRESHOLD });
  const ratio = pixels / (width * height);
  const [oldSize, newSize] = [before, after].map((image) => `${image.width}×${image.height}`);
  if (oldSize === newSize && ratio <= maxDiffRatio) return undefined;
  const share = ratio < 0.001 ? `${pixels} pixels` : `${(ratio * 100).toFixed(1)}% of its pixels`;
  const description = oldSize === newSize ? `${share} have changed` : `its size was ${oldSize}, and is now ${newSize}`;
  return { description, image: PNG.sync.write(diff) };
}
