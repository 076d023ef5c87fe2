/** Lengths and cuts by code point, as the server makes them. */

export const length = (text: string) => [...text].length;

export const head = (text: string, count: number) => [...text].slice(0, count).join("");
