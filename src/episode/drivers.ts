/** Chooses the driver for a task. Nothing else that runs an episode knows which kind it is. */
import { openConversation } from './conversation-driver.js';
import type { PreparedDriver } from './driver.js';
import type { EpisodeJob } from './episode.js';
import { prepareWorkspace } from './workspace/driver.js';

export async function prepareDriver(job: EpisodeJob): Promise<PreparedDriver> {
  const task = await job.suite.workspaceOf?.(job.task);
  return task ? prepareWorkspace(job, task) : { start: (context) => openConversation(job, context) };
}
