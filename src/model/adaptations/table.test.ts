import { expect, test } from 'vitest';
import { suggestedBy } from './table.js';

test.each([
  ['Invalid content type. image_url is only supported by certain models.', true],
  ['unknown variant `image_url`, expected `text`', true],
  ['No endpoints found that support image input', true],
  ['small-1 is not a multimodal model', true],
  ['This model does not support images', true],
  ['Error: images are not supported', true],
  ['Input images are not supported', true],
  ['For this model images are not supported', true],
  ['Invalid request because image input is not supported', true],
  ['GIF images are not supported', false],
  ['GIF image inputs are not supported', false],
  ['AVIF images are not supported', false],
  ['Multiple images are not allowed', false],
  ['Could not process image', false],
  ['messages.0.content.1.image.source.base64: invalid base64 data', false],
  ['You uploaded an unsupported image. Please make sure your image is valid.', false],
  ['image exceeds 5 MB maximum', false],
])('whether "%s" switches images off: %s', (words, isOff) => {
  expect(suggestedBy(words).some(({ id }) => id === 'no_images')).toBe(isOff);
});
