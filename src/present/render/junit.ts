/** JUnit XML, in the subset that Jenkins, GitLab and the GitHub reporters share. */
import { printable } from '../../util/text.js';

export interface TestCase {
  name: string;
  /** Absent for a pass. An `error` is a case that reached no answer. */
  problem?: { kind: 'failure' | 'error' | 'skipped'; message: string; text?: string };
}

export interface TestSuite {
  name: string;
  properties: [name: string, value: string][];
  cases: TestCase[];
}

/** XML 1.0 has no way to write most control characters, half a surrogate pair, U+FFFE or U+FFFF. */
function escaped(text: string): string {
  const entities: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  return printable(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => entities[character]!);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(String(value)).replaceAll('\n', '&#10;')}"`)
    .join(' ');
}

function countsOf(cases: readonly TestCase[]): { tests: number; failures: number; errors: number } {
  const count = (kind: string): number => cases.filter(({ problem }) => problem?.kind === kind).length;
  return { tests: cases.length, failures: count('failure'), errors: count('error') };
}

function caseXml({ name, problem }: TestCase, classname: string): string {
  const start = `    <testcase ${attributes({ classname, name })}`;
  if (!problem) return `${start}/>`;
  const { kind, message, text = '' } = problem;
  return `${start}>\n      <${kind} ${attributes({ message })}>${escaped(text)}</${kind}>\n    </testcase>`;
}

function suiteXml({ name, properties, cases }: TestSuite): string[] {
  const skipped = cases.filter(({ problem }) => problem?.kind === 'skipped').length;
  return [
    `  <testsuite ${attributes({ name, ...countsOf(cases), skipped })}>`,
    '    <properties>',
    ...properties.map(([key, value]) => `      <property ${attributes({ name: key, value })}/>`),
    '    </properties>',
    ...cases.map((testCase) => caseXml(testCase, name)),
    '  </testsuite>',
  ];
}

export function renderJunit(name: string, suites: readonly TestSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name, ...countsOf(suites.flatMap(({ cases }) => cases)) })}>`,
    ...suites.flatMap(suiteXml),
    '</testsuites>',
    '',
  ].join('\n');
}
