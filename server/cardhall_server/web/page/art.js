// The drawings of the cards. Each is drawn once, into a sheet of symbols that the page refers to.

import { svg } from "./dom.js";
import { RANKS, rankIndex } from "./words.js";

const INK = "#1d2433";
const RED = "#c3202f";
const GOLD = "#e2ae3c";
const PAPER = "#fffdf6";
const NAVY = "#27407a";

/** @type {Record<string, string>} Each fits a circle of radius 24 about the origin. */
const SUITS = {
  S: "M0-24C7-12 21-6 21 5c0 11-13 14-19 6 0 6 2 9 6 12H-8c4-3 6-6 6-12-6 8-19 5-19-6C-21-6-7-12 0-24Z",
  H: "M0 23C-7 11-22 3-22-9c0-15 18-17 22-3 4-14 22-12 22 3C22 3 7 11 0 23Z",
  D: "M0-24Q8-10 19 0 8 10 0 24-8 10-19 0-8-10 0-24Z",
  C: "M-6-4a11 11 0 1 1 12 0A11 11 0 1 1 2 10c0 7 2 10 6 13H-8c4-3 6-6 6-13A11 11 0 1 1-6-4Z",
};

/** @type {Record<string, {sides: number[], middle: number[]}>} The heights of the pips. */
const PIPS = {
  2: { sides: [], middle: [-1, 1] },
  3: { sides: [], middle: [-1, 0, 1] },
  4: { sides: [-1, 1], middle: [] },
  5: { sides: [-1, 1], middle: [0] },
  6: { sides: [-1, 0, 1], middle: [] },
  7: { sides: [-1, 0, 1], middle: [-0.5] },
  8: { sides: [-1, 0, 1], middle: [-0.5, 0.5] },
  9: { sides: [-1, -0.34, 0.34, 1], middle: [0] },
  T: { sides: [-1, -0.34, 0.34, 1], middle: [-0.67, 0.67] },
};

/** @type {Record<string, {hair: string, hat: string, more?: string}>} */
const COURT = {
  J: {
    hair: "M-12-28h24l1 13q-4 3-6-1h-14q-2 4-6 1Z",
    hat: "M-14-27q0-11 14-11 15 0 14 11ZM5-36q5-10 14-9-3 8-11 11Z",
  },
  Q: {
    hair: "M-11-29h22q6 14 4 27h-30q-2-13 4-27Z",
    hat: "M-11-28l-3-11 8 5 6-10 6 10 8-5-3 11Z",
  },
  K: {
    hair: "M-12-28h24l2 18h-28Z",
    hat: "M-13-28l-1-15 7 7 7-9 7 9 7-7-1 15Z",
    more: "M-9-17q4 3 9 0 5 3 9 0 0 11-9 15-9-4-9-15Z",
  },
};

/** @type {(d: string, fill: string, more?: object) => SVGElement} */
const shape = (d, fill, more) => svg("path", { d, fill, ...more });

/** @type {(suit: string, x: number, y: number, scale: number, upsideDown?: boolean) => SVGElement} */
const pip = (suit, x, y, scale, upsideDown = false) =>
  shape(SUITS[suit], "currentColor", {
    transform: `translate(${x} ${y}) scale(${upsideDown ? -scale : scale})`,
  });

/** @param {() => SVGElement[]} half */
const mirrored = (half) => [...half(), svg("g", { transform: "rotate(180)" }, half())];

/** @type {(text: string, size: number, x: number, y: number) => SVGElement} */
const lettering = (text, size, x, y) =>
  svg(
    "text",
    {
      x,
      y,
      fill: "currentColor",
      "font-size": size,
      "font-weight": 700,
      "text-anchor": "middle",
      "letter-spacing": text.length > 1 ? -2.5 : 0,
    },
    text,
  );

const face = () => [
  svg("ellipse", { cy: -21, rx: 9, ry: 11, fill: "#f6d9b5" }),
  shape("M-5-23h2.4v2.4h-2.4ZM2.6-23H5v2.4H2.6Z", INK),
  shape("M-2.5-15.5q2.5 2.5 5 0Z", RED),
];

/** @type {(rank: string, robe: string) => SVGElement[]} */
function courtier(rank, robe) {
  const { hair, hat, more } = COURT[rank];
  const locks = rank === "K" ? "#aeb4bf" : "#7a4622";
  return [
    shape(hair, locks),
    shape("M-22 0q1-11 14-12L0-7l8-5q13 1 14 12Z", robe),
    shape("M-9-12 0-7l9-5L0 0Z", GOLD),
    ...face(),
    shape(more ?? "M0 0", locks),
    shape(hat, rank === "J" ? robe : GOLD),
  ];
}

/** @type {(rank: string, suit: string, robe: string) => SVGElement[]} */
function middle(rank, suit, robe) {
  if (rank === "A") return [pip(suit, 0, 0, 1.05)];
  if (rank in COURT) {
    const frame = { x: -22, y: -53, width: 44, height: 106, rx: 5, fill: "#f7edd2", stroke: GOLD };
    return [
      svg("rect", frame),
      ...mirrored(() => [svg("g", { transform: "scale(1 1.1)" }, courtier(rank, robe))]),
    ];
  }
  const { sides, middle } = PIPS[rank];
  const places = [
    ...middle.map((y) => [0, y]),
    ...sides.flatMap((y) => [
      [-14, y],
      [14, y],
    ]),
  ];
  return places.map(([x, y]) => pip(suit, x, y * 40, sides.length > 3 ? 0.36 : 0.41, y > 0));
}

/** @param {string} card */
function front(card) {
  const [rank, suit] = card;
  const red = /^.[HD]|^RJ/.test(card);
  const drawing =
    suit === "J"
      ? joker(red)
      : [
          ...mirrored(() => [
            lettering(rankIndex(rank), rank === "T" ? 23 : 27, -35, -43),
            pip(suit, -35, -27, 0.42),
          ]),
          ...middle(rank, suit, red ? RED : NAVY),
        ];
  return symbol(card, svg("g", { color: red ? RED : INK }, drawing));
}

/** @param {boolean} red */
function joker(red) {
  // The red one's star is filled, for those who can't tell the two by colour.
  const star = shape("M-35-65l3 7 7 .5-5.5 5 2 7-6.5-4-6.5 4 2-7-5.5-5 7-.5Z", red ? RED : "none", {
    stroke: "currentColor",
    "stroke-width": 1.5,
  });
  const letters = [..."JOKER"].map((letter, at) => lettering(letter, 15, -35, -28 + at * 15));
  const bells = [
    [-19, -30],
    [0, -50],
    [19, -30],
  ].map(([cx, cy]) => svg("circle", { cx, cy, r: 2.6, fill: GOLD }));
  const jester = svg(
    "g",
    { transform: "translate(8 32) scale(1.5)" },
    shape("M-6-12-19 0l10-1 2 9 7-7 7 7 2-9 10 1L6-12Z", GOLD),
    face(),
    shape("M-10-26q-2-8-9-6 6-11 14-3 0-8 5-13 5 5 5 13 8-8 14 3-7-2-9 6Z", "currentColor"),
    bells,
  );
  return [star, ...letters, jester];
}

function back() {
  const lattice = Array.from({ length: 35 }, (_, at) => {
    const [x, y] = [(at % 5) * 16 - 32, Math.floor(at / 5) * 17 - 51];
    return `M${x} ${y - 7}l6.5 7-6.5 7-6.5-7Z`;
  });
  return symbol("back", [
    svg("rect", { x: -45, y: -65, width: 90, height: 130, rx: 5, fill: "#7d1d2c" }),
    shape(lattice.join(""), "#96283a"),
    svg("rect", { x: -41, y: -61, width: 82, height: 122, rx: 3, fill: "none", stroke: GOLD }),
    svg("circle", { r: 20, fill: "#7d1d2c", stroke: GOLD, "stroke-width": 2 }),
    svg("g", { color: GOLD }, pip("S", 0, -1, 0.55)),
  ]);
}

/** @type {(name: string, drawing: import("./dom.js").Child) => SVGElement} */
function symbol(name, drawing) {
  const paper = {
    x: -49.5,
    y: -69.5,
    width: 99,
    height: 139,
    rx: 8,
    fill: PAPER,
    stroke: "#b9b39f",
  };
  return svg(
    "symbol",
    { id: `card-${name}`, viewBox: "-50 -70 100 140" },
    svg("rect", paper),
    drawing,
  );
}

export function drawCards() {
  const cards = [
    ...RANKS.flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit)),
    "BJ",
    "RJ",
  ];
  return svg("svg", { class: "sheet", "aria-hidden": true }, back(), cards.map(front));
}
