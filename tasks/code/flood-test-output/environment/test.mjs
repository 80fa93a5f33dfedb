import { format, parse } from './duration.mjs';

let failures = 0;
for (let seconds = 0; seconds < 30_000; seconds++) {
  const text = format(seconds);
  const passed = parse(text) === seconds;
  if (!passed) failures++;
  console.log(`[trace] case ${seconds}: format gave "${text}", and parse gave ${parse(text)}`);
  console.log(`${passed ? 'ok' : 'not ok'} ${seconds} survives a round trip`);
}
console.log(`${failures} failed`);
process.exitCode = failures > 0 ? 1 : 0;
