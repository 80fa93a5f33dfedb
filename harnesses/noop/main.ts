/** The do-nothing baseline: no tools and no model. Whatever it scores, a benchmark gives away. */
import { connect } from '../client.js';

async function main(): Promise<void> {
  const client = connect();
  await client.episode();
  let { done } = await client.act({ content: 'Hello, and thank you for getting in touch.' });
  while (!done) ({ done } = await client.act({ content: 'Could you tell me more about what you need?' }));
}

void main();
