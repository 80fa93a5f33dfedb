import type { Html } from '../../render/markup.js';

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

/** The only place where the page turns text into elements. It takes markup from `html` alone. */
export function fill(element: Element, { markup }: Html): void {
  element.innerHTML = markup;
}

/** Reads a value that `writeReport` packed; `null` when the page has none by that id. */
export async function unpack<T>(id: string): Promise<T | null> {
  const packed = document.getElementById(id)?.textContent;
  if (!packed) return null;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'));
  return (await new Response(stream).json()) as T;
}
