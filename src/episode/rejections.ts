/** The requests of a harness that the runner turned down, kept for whoever debugs it. */
import type { Rejection } from '../records/episode.js';
import { MCP_PATH } from './mcp.js';
import type { Served } from './server.js';

/** A loop may repeat a refused request without end. */
const MAX_KEPT = 50;
const MAX_TEXT = 2000;

/** Cut between words or values, since a piece of a secret would not be known for one and redacted. */
function head(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  return `${text.slice(0, Math.max(...[' ', '"'].map((mark) => text.lastIndexOf(mark, MAX_TEXT)), 0))}…`;
}

/** Adds `served` to `rejections` if it was refused. One that is alike only raises the count of the last. */
export function noteRejection(rejections: Rejection[], served: Served, turn: number): void {
  const { method, path, body, status, error } = served;
  // An MCP client finds out by this answer that the server offers no stream and keeps no session, and
  // another client by a 426 that there are no WebSockets.
  if (!error || status >= 500 || status === 426 || (path === MCP_PATH && status === 405)) return;
  const last = rejections.at(-1);
  const rejection = {
    turn,
    method,
    path: head(path),
    status,
    code: error.code,
    message: head(error.message),
  };
  const isAlike = last?.turn === turn && last.path === rejection.path && last.message === rejection.message;
  if (isAlike) last.times++;
  else if (last && rejections.length === MAX_KEPT) last.notKeptAfter = (last.notKeptAfter ?? 0) + 1;
  else
    rejections.push({ ...rejection, body: body === undefined ? null : head(JSON.stringify(body)), times: 1 });
}
