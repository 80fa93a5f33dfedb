/** How a trial of Harbor's ended, and who is to blame, by the type of its exception. */
import type { Ending } from '../../../src/records/episode.js';

/** `agent_stop` stands for a failure of the tests: the agent finished, and its reward is unknown. */
const TYPES: Partial<Record<Ending, string>> = {
  timeout: 'AgentTimeoutError',
  memory_limit: 'MemoryLimitExceededError SandboxLikelyOutOfMemoryError',
  context_window_exceeded: 'ContextWindowExceededError ContextLengthExceededError',
  agent_error: `NonZeroAgentExitCodeError OutputTokenExceededError OutputLengthExceededError
    AgentSafetyRefusalError ContentPolicyViolationError`,
  agent_stop: `VerifierTimeoutError RewardFileNotFoundError RewardFileEmptyError VerifierOutputParseError
    AddTestsDirError DownloadVerifierDirError RegradeError`,
  provider_error: `ApiError ApiRateLimitError ApiUsageLimitError ApiInternalServerError ApiOverloadedError
    ApiConnectionError ApiConnectionClosedError ApiResponseStalledError ApiProviderResourceNotFoundError
    UnknownApiError NetworkConnectionError AgentAuthenticationError ModelNotFoundError
    UnsupportedModelParametersError RateLimitError InternalServerError ServiceUnavailableError
    APIConnectionError APIError APIResponseValidationError Timeout AuthenticationError PermissionDeniedError
    NotFoundError BadRequestError UnprocessableEntityError UnsupportedParamsError BudgetExceededError`,
  not_run: `CancelledError EnvironmentStartTimeoutError SandboxBuildFailedError AgentSetupTimeoutError
    HealthcheckError SSHAccessError GKEExecStreamClosedError GKEPodNotFoundError RuntimeRequestError
    ServiceOperationsUnsupportedError VercelScopeError DspyImportError MissingExtraError`,
};

const ENDINGS = new Map(
  Object.entries(TYPES).flatMap(([ending, types]) =>
    types.split(/\s+/).map((type) => [type.toLowerCase(), ending as Ending]),
  ),
);

interface Facts {
  exception: string | undefined;
  hasReward: boolean;
  /** Harbor's own word on whether the reward counts. Older versions do not say. */
  isRewardValid: boolean | null | undefined;
  agentStarted: boolean;
}

/** An exception of a type that is not known blames no one: its ending is `other`. */
export function endingOf({ exception, hasReward, isRewardValid, agentStarted }: Facts): Ending {
  if (exception === undefined) return 'agent_stop';
  if (!agentStarted && !hasReward) return 'not_run';
  const ending = ENDINGS.get(exception.toLowerCase()) ?? 'other';
  if (ending === 'agent_error' && !hasReward) return 'harness_exit';
  // A job can be told to count the reward after any exception.
  const isOverridden =
    hasReward && isRewardValid && ['provider_error', 'not_run', 'memory_limit'].includes(ending);
  return isOverridden ? 'other' : ending;
}
