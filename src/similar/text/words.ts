// Text as the words that two people would both use for one thing, in any script.

import { entryOf, once } from "../../core/collections.ts";

/** One part of a name such as `parseHTTPDate`, a number, or a run of letters that have no case. */
const PART = /\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}][\p{Lo}\p{Lm}\p{M}]*|\d+/gu;
/** The same, many times quicker to compile. */
const ASCII_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const NOT_ASCII = /[^\0-\x7f]/;

/** What any change might say. In other languages, such words are found by being common. */
const FILLER = once(
  () =>
    new Set(
      `an the and or of to in on for with from by at as is are be was it its this that these those not no when if so
      do does can will should now into than then we you has have also add fix feat chore update wip use make implement
      support const let var function func fn def return export import class new self null nil none true false else src
      via
      pridat pridani oprava opravit pri pro na se ve do za
      에서 으로 하는 하기 하고 한다 하다 에게 니다 했습 합니 추가 수정 구현 기능
      追加 修正 実装 機能 対応 添加 修复 实现 功能`
        .split(/\s+/)
        .map(stemOf),
    ),
);

/** Cutting a word short stands in for the endings of every language but English. */
const LONGEST_STEM = 6;

function stemOf(word: string): string {
  if (word.length <= 3) return word;
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/(?<=[^s])s$/, "")
    .replace(/(?<=...)(ing|ed|er|ion|ly|eni|eho|[yi]ch|ami)$/, "")
    .replace(/(?<=...)([aeiouy]+|[аеиоуыэюяьй]+)$/, "")
    .replace(/(?<=..[^aeiouy])e(?=[lkc]$)/, "")
    .replace(/([a-z])\1$/, "$1")
    .slice(0, LONGEST_STEM);
}

const segmenter = once(() => new Intl.Segmenter("und", { granularity: "word" }));

function wordsOfPart(part: string): string[] {
  const word = part.toLowerCase();
  if (!NOT_ASCII.test(word)) return [stemOf(word)];
  // Korean joins words and particles without a space, and most of its words have two syllables.
  if (/\p{sc=Hangul}/u.test(word)) return word.match(/../g) ?? [];
  if (!/\p{Lo}/u.test(word)) return [stemOf(word.normalize("NFD").replace(/\p{M}/gu, ""))];
  return [...segmenter().segment(word)]
    .map(({ segment }) => segment)
    .filter((each) => !/^\p{sc=Hiragana}+$/u.test(each));
}

/** The parts of `text` as they are written. */
export const partsOf = (text: string): string[] =>
  (NOT_ASCII.test(text) ? text.normalize("NFKC").match(PART) : text.match(ASCII_PART)) ?? [];

const isTelling = (word: string): boolean => (word.length > 1 || NOT_ASCII.test(word)) && !FILLER().has(word);

/** Parts, paths and identifiers come up again and again. */
const known = new Map<string, readonly string[]>();
const MOST_KNOWN = 50_000;

function remembered(text: string, find: (text: string) => readonly string[]): readonly string[] {
  if (known.size > MOST_KNOWN) known.clear();
  return known.get(text) ?? entryOf(known, text, () => find(text));
}

const tellingWordsOf = (part: string): string[] => wordsOfPart(part).filter(isTelling);

export function wordsIn(text: string): string[] {
  const words: string[] = [];
  for (const part of partsOf(text)) for (const word of remembered(part, tellingWordsOf)) words.push(word);
  return words;
}

export const wordsInName = (pathOrIdentifier: string): readonly string[] => remembered(pathOrIdentifier, wordsIn);
