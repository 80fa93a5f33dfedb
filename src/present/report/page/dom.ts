import type { Html } from '../../render/markup.js';

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

/** The only place where the page turns text into elements. It takes markup from `html` alone. */
export function fill(element: Element, { markup }: Html): void {
  element.innerHTML = markup;
}

const loaded = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));

/** Reads a value that `writePage` packed; `null` when the page has none by that id. */
export async function unpack<T>(id: string): Promise<T | null> {
  await loaded;
  const packed = document.getElementById(id)?.textContent;
  if (!packed) return null;
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'));
  return (await new Response(stream).json()) as T;
}
