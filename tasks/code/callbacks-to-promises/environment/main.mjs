// Usage: node main.mjs bolt=2 nut=1
import { order } from './lib/orders.mjs';

const lines = process.argv.slice(2).map((arg) => [arg.split('=')[0], Number(arg.split('=')[1])]);
order(lines, (error, left) => {
  console.log(error ? `refused: ${error.message}` : `left: ${left.join(' ')}`);
  process.exitCode = error ? 3 : 0;
});
