/** What `audit` refuses to read (docs/audit.md). */
export const LIMITS = {
  /** One result file, after decompression. */
  fileBytes: 4 * 1024 ** 3,
  /** One simulation, or any other top-level value: the most that is in memory at once. */
  valueBytes: 64 * 1024 ** 2,
  depth: 100,
  /** Tasks × trials of one file. */
  episodes: 200_000,
};
