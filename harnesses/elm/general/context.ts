import type { PackContext, Write } from '../loop/pack.js';
import type { Records, Thing } from './records.js';
import type { Tool } from './schema.js';

/** A write with the figures that go into a total. */
export interface GeneralWrite extends Write {
  tool: Tool;
  subject?: Thing;
  /** Its subject and each of its values, in words. */
  parts: string[];
  /** Its sums and differences, in words. */
  figures: string[];
  /** The sum of each number of the things that it covers. */
  sums: Record<string, number>;
  /** The same for things that it replaces: new less old. */
  differences: Record<string, number>;
}

export interface GeneralContext extends PackContext {
  policy: string;
  /** For dates that name no year. */
  today: string;
  reads: Tool[];
  writes: Tool[];
  handOffs: Tool[];
  records: Records;
  /** The writes that have been made. */
  done: GeneralWrite[];
}
