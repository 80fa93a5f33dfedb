export { greet } from './greet.mjs';
export { teamOf } from './team.mjs';
export { getUser, getUserAgent, getUsers } from './users.mjs';
