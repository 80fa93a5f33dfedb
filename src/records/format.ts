import * as z from 'zod';

/** Stamped on everything that twoloop stores. Raising it needs a tested migration (docs/reference.md). */
export const FORMAT_VERSION = 1;

export const formatVersionSchema = z.literal(FORMAT_VERSION);
export const jsonObjectSchema = z.record(z.string(), z.unknown());
/** What `digestOf` gives. One that lost a character would match nothing, and so hide its record. */
export const digestSchema = z.string().regex(/^[0-9a-f]{16}$/, 'must be 16 hexadecimal digits');
