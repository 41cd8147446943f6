// The part of uPlot that the console uses. The server has the library itself, from its WebJar.

export default class Plot {
  static paths: { bars(options: { size: number[] }): unknown };
  constructor(options: object, data: (number | null)[][], target: HTMLElement);
  destroy(): void;
}
