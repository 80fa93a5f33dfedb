import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Editor } from '/app/editor.mjs';

test('undo and redo', () => {
  const editor = new Editor('ab');
  editor.insert(2, 'c');
  editor.remove(0, 1);
  const steps = ['undo', 'undo', 'undo', 'redo', 'redo', 'redo'].map(
    (step) => `${editor[step]()} ${editor.text}`,
  );
  assert.deepEqual(steps, ['true abc', 'true ab', 'false ab', 'true abc', 'true bc', 'false bc']);
});

test('only a real edit discards what could be redone', () => {
  const editor = new Editor('a');
  editor.insert(1, 'b');
  editor.undo();
  editor.insert(0, '');
  editor.replaceAll('a', 'a');
  assert.throws(() => editor.remove(9, 1), RangeError);
  assert.deepEqual([editor.undo(), editor.redo(), editor.undo()], [false, true, true]);
  editor.insert(0, 'z');
  assert.equal(editor.redo(), false);
});

test('replaceAll and nested groups are one edit each', () => {
  const editor = new Editor('a-a');
  editor.replaceAll('a', 'aa');
  editor.group(() => {
    editor.insert(0, '[');
    editor.group(() => editor.replaceAll('-', '+'));
    editor.insert(6, ']');
  });
  assert.equal(editor.text, '[aa+aa]');
  editor.undo();
  assert.equal(editor.text, 'aa-aa');
  editor.undo();
  assert.equal(editor.text, 'a-a');
});

test('a group that throws takes back only its own changes', () => {
  const editor = new Editor('a');
  const fail = () => {
    editor.insert(0, 'x');
    editor.insert(99, 'y');
  };
  assert.throws(() => editor.group(fail), RangeError);
  assert.deepEqual([editor.text, editor.undo()], ['a', false]);
  editor.group(() => {
    editor.insert(1, 'b');
    assert.throws(() => editor.group(fail), RangeError);
  });
  assert.deepEqual([editor.text, editor.undo(), editor.text], ['ab', true, 'a']);
});
