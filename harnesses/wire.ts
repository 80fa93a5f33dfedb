/**
 * Just enough HTTP for the runner, whose answers always state their length. A harness starts once per episode,
 * and in a short one `node:http` would be a quarter of its CPU time, and `fetch` a third of its memory.
 */
import { connect, type Socket } from 'node:net';

export interface HttpResponse {
  status: number;
  text: string;
}

const END_OF_HEAD = '\r\n\r\n';

function readResponse(socket: Socket): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    let received: Buffer = Buffer.alloc(0);
    const onClose = (): void => reject(socket.errored ?? new Error('The runner closed the connection.'));
    const onData = (chunk: Buffer): void => {
      received = Buffer.concat([received, chunk]);
      const headLength = received.indexOf(END_OF_HEAD);
      if (headLength < 0) return;
      const head = received.toString('latin1', 0, headLength);
      const length = /\r\ncontent-length: *(\d+)/i.exec(head)?.[1];
      if (length === undefined) return void socket.destroy(new Error(`Not the runner's answer: ${head}`));
      const start = headLength + END_OF_HEAD.length;
      if (received.length < start + Number(length)) return;
      socket.off('data', onData).off('close', onClose);
      resolve({ status: Number(head.split(' ')[1]), text: received.toString('utf8', start) });
    };
    socket.on('data', onData).once('close', onClose);
  });
}

/** A function that sends a GET, or with a body a POST. Requests that overlap get a connection each. */
export function openWire(url: string, token: string): (path: string, body?: string) => Promise<HttpResponse> {
  const { host, hostname, port } = new URL(url);
  let idle: Socket[] = [];
  return async (path, body) => {
    idle = idle.filter(({ writable }) => writable);
    const socket =
      idle.pop() ?? connect({ host: hostname, port: Number(port), noDelay: true }).on('error', () => {});
    const head = [
      `${body === undefined ? 'GET' : 'POST'} ${path} HTTP/1.1`,
      `host: ${host}`,
      `authorization: Bearer ${token}`,
      'content-type: application/json',
      `content-length: ${Buffer.byteLength(body ?? '')}`,
    ];
    socket.ref().write(head.join('\r\n') + END_OF_HEAD + (body ?? ''));
    const response = await readResponse(socket);
    // An idle connection must not keep a finished harness alive.
    idle.push(socket.unref());
    return response;
  };
}
