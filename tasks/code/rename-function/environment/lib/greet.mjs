import { getUser as lookUp } from './users.mjs';

export const greet = (name) => (lookUp(name) ? `Hello, ${name}` : 'Hello, stranger');
