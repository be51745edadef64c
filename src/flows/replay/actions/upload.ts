import type { Locator } from 'playwright-core';

/** Gives the files to a file input, or to the file chooser that the element opens. */
export async function upload(element: Locator, files: string[], timeout: number): Promise<void> {
  const isInput = await element.evaluate((one) => one.matches('input[type=file]'), undefined, { timeout });
  if (isInput) return element.setInputFiles(files, { timeout });
  const [chooser] = await Promise.all([
    element.page().waitForEvent('filechooser', { timeout }),
    element.click({ timeout }),
  ]);
  await chooser.setFiles(files, { timeout });
}
