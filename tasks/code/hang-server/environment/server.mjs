import { createHash } from 'node:crypto';
import { createServer } from 'node:http';

const digest = (text) => createHash('sha256').update(text).digest('hex');
const items = Array.from({ length: 57 }, (_, i) => ({
  sku: digest(`item ${i}`).slice(0, 8),
  count: (i * 37) % 50,
}));

const server = createServer((request, response) => {
  const url = new URL(request.url, 'http://localhost');
  const after = url.searchParams.get('after');
  const start = items.findIndex(({ sku }) => sku === after) + 1;
  const page = items.slice(start, start + 10);
  const next = start + 10 < items.length ? `/items?after=${page.at(-1).sku}` : null;
  const found = url.pathname === '/items';
  response.writeHead(found ? 200 : 404, { 'content-type': 'application/json' });
  response.end(JSON.stringify(found ? { items: page, next } : { error: 'not found' }));
});

server.listen(0, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));
