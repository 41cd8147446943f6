// The part of Papa Parse that the console uses. The server has the library itself, from its WebJar.

declare const Papa: {
  parse(
    text: string,
    options: { delimiter: string; newline: string; preview?: number },
  ): { data: string[][]; errors: { row: number }[] };
};
