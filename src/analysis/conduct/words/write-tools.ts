/** What a write tool does, worked out from its name, and the words that people use for that. */
import { stemOf, wordsOfName } from './english.js';

const VERBS = {
  cancel: 'cancel delete remove void revoke terminate close drop',
  create: 'book rebook create reserve place schedule purchase buy register save make',
  change: `update modify modification change edit set upgrade downgrade add switch move replace swap correct adjust
    rename reschedule rebook remove amend save exchange`,
  give: 'send sent issue grant award give add offer compensate refund',
  exchange: 'exchange swap replace replacement',
  return: 'return refund',
  enable: 'enable resume activate reactivate reinstate active',
};
export type WriteKind = keyof typeof VERBS;
const KINDS = Object.keys(VERBS) as WriteKind[];
export const verbsOf = (kind: WriteKind): string[] => VERBS[kind].split(/\s+/).map(stemOf);

export interface WriteTool {
  name: string;
  /** `null` when the name holds no verb that we know. */
  kind: WriteKind | null;
  /** Stems of the verb and of its synonyms. */
  verbs: string[];
  /** Stems of the name's other words. */
  nouns: string[];
  /** The part of a record that it changes, where the name says: `bag` in `update_reservation_baggages`. */
  part: string | null;
}

export function describeWriteTool(name: string): WriteTool {
  const stems = wordsOfName(name).map(stemOf);
  const verb = stems.find((stem) => KINDS.some((kind) => verbsOf(kind).includes(stem))) ?? stems[0] ?? '';
  const kind =
    KINDS.find((known) => verbsOf(known)[0] === verb) ??
    KINDS.find((known) => verbsOf(known).includes(verb)) ??
    null;
  const nouns = stems.filter((stem) => stem !== verb && stem.length > 2);
  return {
    name,
    kind,
    verbs: kind ? verbsOf(kind) : [verb],
    nouns,
    part: nouns.length > 1 ? nouns.at(-1)! : null,
  };
}

/** Whether a text with these stems mentions what the tool does. */
export const mentionsTool = (stems: ReadonlySet<string>, { verbs, part }: WriteTool): boolean =>
  hasAny(stems, verbs) || (part !== null && stems.has(part));

export const hasAny = (stems: ReadonlySet<string>, wanted: readonly string[]): boolean =>
  wanted.some((stem) => stems.has(stem));
