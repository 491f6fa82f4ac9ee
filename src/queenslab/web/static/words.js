// Small helpers for the page's sentences.

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// With a capital and a full stop. A square's name keeps its small letter.
export const sentence = (text) => `${text.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase())}.`;
