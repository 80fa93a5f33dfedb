/** The ways to name a step of an episode, the most exact first. Turns and the agent's calls count from 0, the rest from 1. */
export const ANCHORS = ['call', 'decision', 'request', 'rejection', 'turn'] as const;

export type Anchor = Partial<Record<(typeof ANCHORS)[number], number>> & { at?: 'divergence' };
