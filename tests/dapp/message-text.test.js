// Messages as a prompt shows them.
import { expect, test } from 'vitest';
import { readMessage } from '../../workers/dapp/message-text.ts';
import { messageText } from '../../workers/wallet/message.ts';
import { messageLines } from '../../workers/wallet/spending/message.ts';

const read = (text) => readMessage(Buffer.from(text));

test.each([
  ['a warning sign', '⚠\ufe0f Sign in'],
  ['a family, a keycap and a flag', '👩🏽\u200d💻 👨\u200d👩\u200d👧 1\ufe0f\u20e3 🏳\ufe0f\u200d🌈'],
  ["Scotland's flag", '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'],
  ['Persian', 'می\u200cخواهم وارد شوم'],
  ['Hindi and Sinhala', 'क्\u200dष ශ්\u200dරී'],
  ['a variant of an ideograph', '葛\u{e0100}'],
  ['lines and tabs', 'a\r\n\tb'],
])('%s is text as it stands', (_, text) => expect(read(text)).toEqual({ text, exposed: null }));

test.each([
  ['pay \u202eecila', 'pay ⟨U+202E⟩ecila'],
  ['pay\u200cpal 1\ufe0f0', 'pay⟨U+200C⟩pal 1⟨U+FE0F⟩0'],
  ['می\u200c\u200dخ', 'می\u200c⟨U+200D⟩خ'],
  ['⚠\ufe0f\ufe01', '⚠\ufe0f⟨U+FE01⟩'],
  ['🏴\u{e0068}\u{e0069}\u{e007f}', '🏴⟨U+E0068⟩⟨U+E0069⟩⟨U+E007F⟩'],
  ['سلام\u200f 12\u2028', 'سلام⟨U+200F⟩ 12⟨U+2028⟩'],
])('what could deceive in %j is spelled out', (text, exposed) => expect(read(text)).toEqual({ text: null, exposed }));

test('bytes that are no text have none', () => {
  for (const bytes of [[0xff], [0x61, 0]])
    expect(readMessage(Buffer.from(bytes))).toEqual({ text: null, exposed: null });
});

test("a transaction's long message is read as it was written, wherever it was cut", () => {
  for (let length = 35; length <= 70; length++) {
    const message = `${'a'.repeat(length)}👨\u200d👩\u200d👧\u200d👦 and more`;
    expect(messageText(messageLines(message))).toBe(message);
  }
});
