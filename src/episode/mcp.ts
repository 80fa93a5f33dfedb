/** The episode's tools as an MCP server: streamable HTTP, in the revisions with and without `initialize`. */
import type { IncomingHttpHeaders } from 'node:http';
import type { McpHttpHandler, Tool } from '@modelcontextprotocol/server';
import type { ToolDefinition } from '../protocol.js';
import { VERSION } from '../util/paths.js';
import type { Moves } from './action-routes.js';
import { MIB, type Route } from './server.js';

export const MCP_PATH = '/mcp';

/** The SDK is loaded by the first request, since most runs make none. */
async function openHandler(moves: Moves, definitions: ToolDefinition[]): Promise<McpHttpHandler> {
  const { createMcpHandler, Server } = await import('@modelcontextprotocol/server');
  const tools = definitions.map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: 'object' } as Tool['inputSchema'],
  }));
  // The low-level server validates no arguments: a bad call must fail in the transcript, as it does by /act.
  return createMcpHandler(
    () => {
      const server = new Server({ name: 'twoloop', version: VERSION }, { capabilities: { tools: {} } });
      server.setRequestHandler('tools/list', () => ({ tools }));
      server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }) => {
        const { content, error, done } = await moves.call({
          id: null,
          name,
          arguments: JSON.stringify(args),
        });
        return {
          content: [{ type: 'text', text: content }],
          isError: error,
          _meta: { 'twoloop/done': done },
        };
      });
      return server;
    },
    // Answers are sent whole, so a stream that never ends must not start. The tools never change anyway.
    { maxSubscriptions: 0, keepAliveMs: 0 },
  );
}

function webHeaders(headers: IncomingHttpHeaders): [string, string][] {
  return Object.entries(headers).map(([name, value]) => [name, String(value)]);
}

export function mcpRoute(moves: Moves, definitions: ToolDefinition[]): Route {
  let handler: Promise<McpHttpHandler> | undefined;
  return {
    method: 'POST',
    maxBytes: MIB,
    tokenInPath: true,
    async handle(parsedBody, { headers }) {
      const request = new Request(`http://127.0.0.1${MCP_PATH}`, {
        method: 'POST',
        headers: webHeaders(headers),
      });
      const response = await (
        await (handler ??= openHandler(moves, definitions))
      ).fetch(request, { parsedBody });
      return {
        status: response.status,
        type: response.headers.get('content-type'),
        text: await response.text(),
      };
    },
  };
}
