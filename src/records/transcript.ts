import * as z from 'zod';

export const partySchema = z.enum(['agent', 'user']);
export type Party = z.infer<typeof partySchema>;

export const toolResultSchema = z.object({
  content: z.string(),
  error: z.boolean(),
  /** The task staged this error, and the tool either ran all the same or did not. No loop is told which. */
  staged: z.enum(['ran', 'not run']).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

const callSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** An object, or the text as it was sent when that was no JSON object. */
  arguments: z.unknown(),
  /** `null` when the episode ended before the call ran. */
  result: toolResultSchema.nullable(),
  /** The loop refused this malformed call itself, so the model saw the loop's error and not `result`. */
  rejected: z.literal(true).optional(),
  /**
   * Only in an audit. `code`: a tool of the loop's own, whose `implied` calls follow it. `opaque`: one that
   * worked, and whose calls the file does not list.
   */
  kind: z.enum(['code', 'implied', 'opaque']).optional(),
});
export type Call = z.infer<typeof callSchema>;

/** One message. With calls, its text did not reach the other party. */
export const turnSchema = z.object({
  by: partySchema,
  text: z.string().nullable(),
  calls: z.array(callSchema),
  /** Part of the task's opening history, so not the work of the loop under test. */
  given: z.literal(true).optional(),
  /** The rest of an answer that the loop interrupted with a message of its own: no turn and no step. */
  continued: z.literal(true).optional(),
});
export type Turn = z.infer<typeof turnSchema>;

export interface PartyCall extends Call {
  by: Party;
  /** Index into the transcript. */
  turn: number;
}

/** Every call made in the episode, in order. */
export function callsOf(transcript: readonly Turn[]): PartyCall[] {
  return transcript.flatMap(({ by, calls, given }, turn) =>
    given ? [] : calls.map((call) => ({ ...call, by, turn })),
  );
}

export const agentCallsOf = (transcript: readonly Turn[]): PartyCall[] =>
  callsOf(transcript).filter(({ by }) => by === 'agent');
