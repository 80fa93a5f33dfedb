import * as z from 'zod';

/** Stamped on everything that twoloop stores. Raising it needs a tested migration (docs/reference.md). */
export const FORMAT_VERSION = 1;

export const formatVersionSchema = z.literal(FORMAT_VERSION);
export const jsonObjectSchema = z.record(z.string(), z.unknown());
