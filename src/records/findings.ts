/** Every finding's code, how much it matters, and when it is raised. The manual's table is made from this. */

/** The weightiest first. A run's short answer has room for a few findings, and picks them in this order. */
export const FINDING_KINDS = {
  doubt: 'puts the table itself in doubt',
  cause: 'says why a loop fell short',
  caveat: 'qualifies a figure',
  symptom: 'shows that a loop fell short, and is left to `--verbose` where a cause is known',
  note: 'is shown only by `--verbose`, the report and the JSON',
} as const;
export type FindingKind = keyof typeof FINDING_KINDS;

/** Within a kind, the weightiest first. */
// prettier-ignore
export const FINDINGS = {
  task_id_mismatch: ['doubt', "In an audit, a conversation or tau2's checks belong to another task"],
  tasks_absent: ['doubt', 'Every run of a tau-bench task raised, so the file lacks its expected actions'],
  tasks_differ: ['doubt', 'Audited cells hold other task ids, or other content under one id'],
  models_differ: ['doubt', "Audited cells ran under different models, or a cell's model is not recorded"],
  model_settings_differ: ['doubt', 'Audited cells share a model but not its sampling settings or time limits'],
  users_differ: ['doubt', 'Audited cells had different user models'],
  hidden_calls: ['doubt', 'A tool that the domain lacks worked, and the file does not list what it called'],
  irregular_trials: ['doubt', 'Audited trials were renumbered, copied or rerun, or are uneven in number'],
  edited_mid_run: ['doubt', "Your suite, or a harness's source that is not copied, changed during the run"],
  model_changed: ['doubt', 'Answers for one model carried more than one model name or system fingerprint'],
  model_replaced: ['doubt', "A loop asked for two models, and the run's answered for both"],
  tools_not_offered: ['doubt', 'In a failed episode, no request offered a tool that the oracle could use'],
  faulty_task: ['doubt', "A task's expected action names no tool, or fails when it is played"],
  secret_sent: ['doubt', 'A request held a known secret, which was masked before it left'],
  empty_answers: ['doubt', 'In a failed episode, a model answered with nothing at least twice in a row'],

  refusal_stands: ['cause', 'An earlier gate refused it on more tasks, so this one grants nothing'],
  missing_shards: ['cause', 'A merged run lacks a shard'],
  replay_diverged: ['cause', 'A replayed loop asked something that the recording lacks'],
  refused_requests: ['cause', "The provider refused some of the agent's requests; its reason is quoted"],
  incomplete: ['cause', 'An episode did not run, or was lost to the provider or the user model'],
  answers_cut: ['cause', 'Answers stopped at a token limit that the loop set'],
  lost_episodes: ['cause', 'The harness lost an episode by its own fault; the end of its stderr is shown'],
  slow_model: ['cause', "An episode timed out, with over half of its time spent waiting for a model's answers"],
  stopped_at_limit: ['cause', 'A workspace was graded at its time or step limit, and did not pass'],
  not_checked: ['cause', 'A check of the reward could not be made, such as an assertion with no grader model'],
  no_model_requests: ['cause', 'The harness acted with no request through the gateway, so its model is unverified'],
  repeat_storm: ['cause', 'One call was made at least 4 times in an episode, beyond what the task expects'],
  handoff_storm: ['cause', 'An episode has at least 3 hand-off calls, whatever their arguments'],
  message_cycle: ['cause', 'With no call between, the agent sent one message 3 times, or 2 to 4 messages twice'],
  early_hangup: ['cause', 'The user said yes and hung up in one message, and an expected write is missing'],
  unparsed_choice: ['cause', 'An answer to `/choose` named no option, so a seeded draw decided'],
  order_only: ['cause', 'A failed end state differs from the expected one only in the order of a list'],

  transcript_unread: ['caveat', "An audited trial's trajectory, or a part of it, could not be read"],
  tau2_pass1_differs: ['caveat', 'tau2 would print another pass^1, because it drops episodes'],
  regrade_differs: ['caveat', "Playing an episode's calls again turns a pass into a failure, or the reverse"],
  unanswered_requests: ['caveat', 'Requests were cut off and may have been billed, so cost is a lower bound'],
  control_set_without_write: ['caveat', 'No task of a gate, or of a run of at most 5 tasks, needs a write'],
  no_code_covered: ['caveat', 'At a gate, a candidate read no file of its project'],
  upgraded_mid_run: ['caveat', 'A built-in harness changed before a resume, or an audited agent ran in several versions'],
  shard_commits_differ: ['caveat', "A merged run's shards ran on different commits"],
  earlier_refusals: ['caveat', 'The gate refused this same fingerprint before'],
  memory_wrapper: ['caveat', "A launcher such as `npx` held at least 20 MiB of the harness's memory"],
  shared_memory: ['caveat', 'RSS is over twice PSS, and at least 256 MiB more'],
  grader_unused: ['caveat', '`--grader-model` was given, and nothing needed it'],

  no_better_than_noop: ['symptom', "A complete cell's pass^1 is at most that of doing nothing"],
  passed_with_missed_actions: ['symptom', 'An episode passed with an expected action unmatched'],
  unexpected_write: ['symptom', 'A write succeeded and matches no expected action'],
  expected_write_failed: ['symptom', 'An expected write was made and failed, and the episode still passed'],
  long_dialogue: ['symptom', "A candidate took over 3 times the reference's turns"],

  uncommitted_code: ['note', 'The checkout had uncommitted changes'],
  settings_replaced: ['note', "A loop's own reasoning or sampling settings gave way to the run's"],
  recording_cut: ['note', "An episode's recording reached its size limit, so it cannot be replayed"],
  tool_result_differs: ['note', "Playing an audited episode's calls again gives other tool results"],
  regrade_unknown: ['note', 'An audited file does not say which writes an episode made'],
} as const satisfies Record<string, readonly [kind: FindingKind, raisedWhen: string]>;
export type FindingCode = keyof typeof FINDINGS;

const CODES: readonly string[] = Object.keys(FINDINGS);

/** A run that another release stored may hold a code that this one lacks. */
export const kindOf = (code: string): FindingKind =>
  CODES.includes(code) ? FINDINGS[code as FindingCode][0] : 'caveat';

/** For sorting: the less, the more it matters. */
export const weightOrder = (code: string): number =>
  Object.keys(FINDING_KINDS).indexOf(kindOf(code)) * (CODES.length + 1) + CODES.indexOf(code);
