/** Names that an agent program's description, its script and the runner share (docs/programs.md). */

/** A reference to one of an episode's variables, which has a value only once that episode starts. */
export const EPISODE_VARIABLE =
  /\$\{(TWOLOOP_(?:URL|MCP_URL|MODEL|MODEL_ID|POLICY)|(?:OPENAI|ANTHROPIC)_(?:BASE_URL|API_KEY)|HOME)\}/g;

/** The commands in `HOME` by which a program without MCP runs the suite's tools and speaks to the user. */
export const CALL_COMMAND = 'twoloop-call';
export const SAY_COMMAND = 'twoloop-say';
