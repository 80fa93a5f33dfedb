/** What each ending means. The manual's table is made from this. */
import type { Ending } from './episode.js';

export const ENDING_MEANINGS: Record<Ending, string> = {
  user_stop: 'The user ended the conversation',
  agent_stop: 'In a workspace, the harness exited with 0 or spoke. In an audit, the agent ended the episode',
  max_steps: 'It reached `--max-steps`. A conversation then scores 0',
  too_many_errors: 'Too many of its calls failed. A conversation then scores 0',
  tool_output_limit: "Its calls returned more than an episode's limit. A conversation then scores 0",
  agent_error: "In an audit, the agent's own failure",
  context_window_exceeded: "In an audit, the conversation outgrew the model's context",
  other: 'In an audit, any other ending that was graded',
  harness_exit: 'The harness exited before the conversation ended, or failed in a workspace',
  memory_limit: 'Its processes passed `--max-rss`',
  timeout: 'It ran out of time. A workspace is graded all the same, and is then not lost',
  provider_error: 'A provider failed, retries included',
  user_error: "The simulated user's model could not answer",
  not_run: 'It was planned and has no result',
  replay_diverged: 'A replayed loop asked something that the recording lacks',
};
