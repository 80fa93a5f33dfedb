/** What the two forms of a user's suite, a module and an MCP server, each provide. */
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { filesMatching } from '../../src/process/command.js';
import type { ToolDefinition } from '../../src/protocol.js';
import type { ToolResult } from '../../src/records/transcript.js';
import { readText } from '../../src/store/files.js';
import type { JsonObject } from '../../src/util/json.js';
import type { Ruling } from '../common/rulings.js';
import { beside, expecting, listOf, text, type Written } from './input.js';

/** One running copy of the tools, with its own state. A method that throws means that it broke. */
export interface Toolset {
  call(name: string, args: JsonObject): Promise<ToolResult>;
  /** What the suite's rules say of a write that is about to run. */
  rule(name: string, args: JsonObject): Promise<Ruling>;
  /** The state as JSON. No call may follow. */
  endState(): Promise<unknown>;
  close(): Promise<void>;
}

const limit = (fallback: number) => {
  const error = `must be a number above 0, such as ${fallback}`;
  return z.coerce.number({ error }).positive(error).max(2_000_000, error).default(fallback);
};

export const limitsShape = {
  /** Under the minute after which SDKs give up on a call, or a hang would look like the harness's crash. */
  timeout: limit(30),
  startTimeout: limit(60),
  maxRss: limit(2048),
};
export type ToolLimits = Record<keyof typeof limitsShape, number>;

/** The keys that both forms have. */
export const commonShape = {
  policy: text,
  tasks: z.custom((value) => value !== undefined, { error: expecting('a list or a file') }),
  ignore: listOf(text).default([]),
  sources: listOf(text).default([]),
  ...limitsShape,
};

export interface Backend {
  /** The suite's file, as it was written. */
  written: Written;
  policy: string;
  ignore: string[];
  tools: ToolDefinition[];
  writeTools: string[];
  handOffTools: string[];
  /** The writes that need the user's yes. */
  confirmTools: string[];
  /** The writes that have a rule. */
  ruledTools: string[];
  /** The state before any call. */
  initial: unknown;
  /** The files that decide what the tools do, by their path from the suite's folder. */
  files: Record<string, string>;
  /** Whatever else decides that. */
  identity: unknown;
  variables?: Record<string, string>;
  start(): Promise<Toolset>;
}

/** A policy of one line is a path when it looks like one, or names a file. */
export function policyOf(file: string, given: string): string {
  const path = beside(file, given);
  const isPath = /^\S+\.(md|markdown|txt)$/i.test(given) || (!given.includes('\n') && existsSync(path));
  return isPath ? readText(path).trim() : given;
}

export function sourcesOf(file: string, globs: readonly string[]): Record<string, string> {
  return filesMatching(`${file}, sources`, globs, beside(file, '.'));
}
