import assert from "node:assert/strict";
import { test } from "node:test";
import { TypedWords } from "../../assets/js/page/typed-words.js";

/** Type a text one key at a time, with the key's index as its time, and press Enter at the end. */
function type(text, phrases = ["mustard greens", "sea lion", "great white shark"]) {
  const words = new TypedWords(phrases);
  const found = [];
  let box = "";
  for (const [now, key] of [...text, ""].entries()) {
    const { answers, rest } = words.take(box + key, { now, isEntered: key === "" });
    found.push(...answers);
    box = rest;
  }
  assert.equal(box, "");
  return found.map(([word, onset]) => `${word}@${onset}`).join(" | ");
}

test("a typo costs only its own word", () => {
  assert.equal(type("desk lmap mirror aunt"), "desk@0 | lmap@5 | mirror@10 | aunt@17");
});

test("a phrase of the list stays whole, in any letter case and spacing", () => {
  assert.equal(type("Mustard  greens onion"), "Mustard greens@0 | onion@16");
  assert.equal(type("great white shark sea lion"), "great white shark@0 | sea lion@18");
});

test("a phrase that is given up is cut into words, each with its own time", () => {
  assert.equal(type("mustard desk lamp"), "mustard@0 | desk@8 | lamp@13");
  assert.equal(type("sea lions"), "sea@0 | lions@4");
  assert.equal(type("great white sea lion"), "great@0 | white@6 | sea lion@12");
});

test("every kind of comma ends a word, even inside a phrase", () => {
  assert.equal(type("书桌，台灯、镜子；sea,lion, "), "书桌@0 | 台灯@3 | 镜子@6 | sea@9 | lion@13");
});

test("text that comes all at once is cut too", () => {
  const { answers, rest } = new TypedWords([]).take("书桌，台灯，镜", { now: 5, isEntered: false });
  assert.deepEqual([answers.map(([word]) => word), rest], [["书桌", "台灯"], "镜"]);
});
