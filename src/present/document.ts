/** What a view says, apart from how it is laid out. A terminal and a Markdown file show the same document. */

/** A point in a list. `quote` is shown as it is, line by line. */
export interface Item {
  text: string;
  details?: string[];
  quote?: string;
}

export interface Grid {
  /** A line break in a heading may be used or not. */
  head: string[];
  /** A row of one text is a subheading. */
  rows: string[][];
  /** How many columns on the left hold words. The rest hold figures. */
  textColumns: number;
}

export type Block = { lines: string[] } | { title: string; items: Item[] } | { title?: string; grid: Grid };

export interface Document {
  title: string;
  blocks: Block[];
}

/** A list, or nothing when it has no items. */
export function section(title: string, items: Item[]): Block[] {
  return items.length === 0 ? [] : [{ title, items }];
}
