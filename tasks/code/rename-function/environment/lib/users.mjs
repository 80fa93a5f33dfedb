const USERS = [
  { name: 'ada', team: 'core', agent: 'Firefox' },
  { name: 'ben', team: 'core', agent: 'Safari' },
  { name: 'cy', team: 'web', agent: 'curl' },
];

export const getUsers = () => USERS;

export function getUser(name) {
  return USERS.find((user) => user.name === name) ?? null;
}

export const getUserAgent = (name) => getUser(name)?.agent ?? null;
