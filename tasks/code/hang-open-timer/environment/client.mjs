const SALES = { north: [120, 80], south: [45], east: [] };

/** A connection to the sales store. Call `close` when done. */
export class Client {
  heartbeats = 0;
  #closed = false;

  constructor(heartbeatMs = 1000) {
    setInterval(() => this.heartbeats++, heartbeatMs);
  }

  async sales(region) {
    if (this.#closed) throw new Error('the client is closed');
    if (!(region in SALES)) throw new Error(`no region ${region}`);
    return SALES[region];
  }

  close() {
    this.#closed = true;
  }
}
