import * as users from './users.mjs';

export function teamOf(name) {
  // getUser gives null for an unknown name, who then has no team.
  const team = users.getUser(name)?.team;
  return users.getUsers().flatMap((user) => (user.team === team ? [user.name] : []));
}
