import { Client } from './client.mjs';

async function totalOf(region) {
  const client = new Client();
  const sales = await client.sales(region);
  client.close();
  return sales.reduce((sum, sale) => sum + sale, 0);
}

for (const region of process.argv.slice(2)) {
  try {
    console.log(`${region}: ${await totalOf(region)}`);
  } catch (error) {
    console.log(`${region}: ${error.message}`);
    process.exitCode = 1;
  }
}
