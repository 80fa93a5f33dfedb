export type Scalar = string | number | boolean;
export type Data = Record<string, unknown>;

export const isScalar = (value: unknown): value is Scalar =>
  ['string', 'number', 'boolean'].includes(typeof value);

export const isRecord = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A tool's result: its JSON object or list, or else its text. */
export function parseResult(content: string): unknown {
  try {
    const value: unknown = JSON.parse(content);
    return typeof value === 'object' || typeof value === 'string' ? value : content;
  } catch {
    return content;
  }
}

/** The objects of a list, or of a map whose values are all objects. */
export function membersOf(value: unknown): Data[] {
  const values = Array.isArray(value) ? value.flat() : isRecord(value) ? Object.values(value) : [];
  return values.every(isRecord) ? values : [];
}
