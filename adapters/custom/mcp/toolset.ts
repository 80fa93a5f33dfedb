/** One MCP server on its own copy of the fixture. The SDK speaks the protocol, and twoloop owns the process. */
import { cp, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type CallToolResult,
  Client,
  type JSONRPCMessage,
  ProtocolError,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import type { ToolResult } from '../../../src/records/transcript.js';
import { unmarked } from '../../../src/util/big-integers.js';
import { messageOf } from '../../../src/util/errors.js';
import { isObject, type JsonObject, sameJson, tryParse } from '../../../src/util/json.js';
import { VERSION } from '../../../src/util/paths.js';
import type { Ruling } from '../../common/rulings.js';
import type { Toolset } from '../backend.js';
import { BrokenTools, type PeerOptions, Peer } from '../peer.js';
import { readFolder } from './files.js';
import { type WriteRule, ruleOn } from './rules.js';

export const STATE_VARIABLE = 'TWOLOOP_STATE_DIR';
/** Stands for the folder in all that a model sees, so that episodes read alike and can be replayed. */
export const STATE_DIR = `\${${STATE_VARIABLE}}`;
/** `Peer` keeps the time. */
const UNTIMED = { timeout: 2 ** 31 - 1 };

export interface McpServer extends PeerOptions {
  fixture: string | undefined;
  rules: WriteRule[];
  snapshot: { name: string; arguments: JsonObject }[] | undefined;
  /** `auto` also finds the revisions that have no `initialize`, with a probe that ends some older servers. */
  negotiation: 'legacy' | 'auto';
}

/** The server is running, and refused the handshake. */
export class HandshakeRefused extends BrokenTools {}

/** `value`, with one text replaced by another wherever it stands. */
function swapped<T>(value: T, from: string, to: string): T {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return JSON.parse(JSON.stringify(value).replaceAll(escaped(from), () => escaped(to))) as T;
}

function transportTo(peer: Peer): Transport {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => peer.send(message),
    close: async () => transport.onclose?.(),
  };
  peer.onMessage = (message) => {
    if (isObject(message) && 'jsonrpc' in message) transport.onmessage?.(message as JSONRPCMessage);
  };
  return transport;
}

function textsOf({ content = [] }: CallToolResult): string[] {
  return content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
    return block.type === 'resource_link' ? block.uri : `[${block.type} left out]`;
  });
}

/** The one value in a result's texts, or their list. What is no JSON stays text. */
function valueOf(texts: readonly string[]): unknown {
  const parsed = texts.map(tryParse);
  if (parsed.includes(undefined)) return texts.join('\n');
  return parsed.length === 1 ? parsed[0] : parsed;
}

/** `structuredContent`, unless the text says the same. Servers often wrap their text's value in one field. */
function unsaidIn(result: CallToolResult): unknown {
  const { structuredContent: data } = result;
  const texts = textsOf(result);
  const fields = isObject(data) ? Object.values(data) : [];
  const said =
    texts.length === 0 ? [] : [valueOf(texts), texts, ...texts, texts.map(tryParse), ...texts.map(tryParse)];
  const isSaid = [data, ...(fields.length === 1 ? fields : [])].some((one) =>
    said.some((value) => sameJson(value, one)),
  );
  return isSaid ? undefined : data;
}

/** Text that is JSON comes before structured content that says the same. */
function dataOf(result: CallToolResult): unknown {
  const texts = textsOf(result);
  if (texts.length === 0 || texts.some((text) => tryParse(text) === undefined))
    return result.structuredContent ?? texts.join('\n');
  return unsaidIn(result) ?? valueOf(texts);
}

export class McpToolset implements Toolset {
  private readonly peer: Peer;
  private readonly client: Client;

  private constructor(
    private readonly server: McpServer,
    private readonly folder: string,
  ) {
    const env = { ...swapped(server.env ?? {}, STATE_DIR, folder), [STATE_VARIABLE]: folder };
    this.peer = new Peer({ ...server, argv: swapped(server.argv, STATE_DIR, folder), env });
    this.client = new Client(
      { name: 'twoloop', version: VERSION },
      { versionNegotiation: { mode: server.negotiation } },
    );
  }

  static async start(server: McpServer): Promise<McpToolset> {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'twoloop-state-')));
    let toolset: McpToolset | undefined;
    try {
      // A link that stayed a link would let an episode change the fixture.
      if (server.fixture) await cp(server.fixture, folder, { recursive: true, dereference: true });
      const { peer, client } = (toolset = new McpToolset(server, folder));
      await peer.watch('start', 'startTimeout', () => client.connect(transportTo(peer), UNTIMED));
      return toolset;
    } catch (error) {
      await (toolset ? toolset.close() : rm(folder, { recursive: true, force: true }));
      if (error instanceof BrokenTools) throw error;
      const Failure = error instanceof ProtocolError ? HandshakeRefused : BrokenTools;
      throw new Failure(`${server.subject} did not start: ${messageOf(error)}`);
    }
  }

  async tools(): Promise<Tool[]> {
    const { tools } = await this.request('list its tools', () => this.client.listTools(undefined, UNTIMED));
    return tools;
  }

  async call(name: string, args: JsonObject): Promise<ToolResult> {
    const result = await this.callTool(name, args);
    const content =
      unmarked([textsOf(result).join('\n'), JSON.stringify(unsaidIn(result))].filter(Boolean).join('\n')) ||
      'OK';
    if (!result.isError) return { content, error: false };
    return { content: content.startsWith('Error') ? content : `Error: ${content}`, error: true };
  }

  rule(name: string, args: JsonObject): Promise<Ruling> {
    return ruleOn(this.server.rules, this, name, args);
  }

  async endState(): Promise<unknown> {
    const { snapshot } = this.server;
    if (!snapshot) {
      await this.peer.finish();
      return readFolder(this.folder, (text) => text.replaceAll(this.folder, STATE_DIR));
    }
    const state = new Map<string, unknown>();
    for (const [index, { name, arguments: args }] of snapshot.entries()) {
      state.set(state.has(name) ? `${name}#${index + 1}` : name, dataOf(await this.callTool(name, args)));
    }
    return Object.fromEntries(state);
  }

  async close(): Promise<void> {
    await this.peer.stop();
    await this.client.close();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Servers refuse a bad call either with a result or with an error of the protocol. */
  private callTool(name: string, args: JsonObject): Promise<CallToolResult> {
    const params = { name, arguments: swapped(args, STATE_DIR, this.folder) };
    return this.request(`run ${name}`, () =>
      this.client
        .request({ method: 'tools/call', params }, UNTIMED)
        .catch((error: unknown): CallToolResult => {
          if (!(error instanceof ProtocolError)) throw error;
          return { content: [{ type: 'text', text: error.message }], isError: true };
        }),
    );
  }

  private async request<T>(doing: string, work: () => Promise<T>): Promise<T> {
    try {
      return swapped(await this.peer.watch(doing, 'timeout', work), this.folder, STATE_DIR);
    } catch (error) {
      if (error instanceof BrokenTools) throw error;
      throw new BrokenTools(
        `${this.server.subject} failed when it was asked to ${doing}: ${messageOf(error)}`,
      );
    }
  }
}
