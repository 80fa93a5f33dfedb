import { readFile } from 'node:fs/promises';

export const store = {
  async find(email) {
    const accounts = JSON.parse(await readFile(new URL('accounts.json', import.meta.url), 'utf8'));
    return accounts.filter((account) => account.email === email);
  },
};
