import { answer } from './answer.mjs';
import { store } from './store.mjs';

console.log(await answer(store, process.argv[2]));
