/** Thinking that a server with no reasoning parser leaves in an answer's text. */
import { type Part, textIn } from './request.js';

/** The opening tag may be missing, since some templates put it in the prompt. */
const UP_TO_CLOSE = /^[^]*(?:<\/(?:think|thinking|thought)>|\[\/THINK\])\s*/;
const NEVER_CLOSED = /^\s*(?:<(?:think|thinking|thought)>|\[THINK\])[^]*/;

/** What the model said once it had finished thinking. */
export function spokenIn(parts: readonly Part[]): string | null {
  return textIn(parts)?.replace(UP_TO_CLOSE, '').replace(NEVER_CLOSED, '') ?? null;
}

export const thinksAloud = (parts: readonly Part[]): boolean => spokenIn(parts) !== textIn(parts);
