// Lays a directed graph out from left to right. An edge gets a slot in every column that it
// crosses, so no line runs behind a box and no label lies on another.

/** @typedef {{id: string, width: number, height: number}} Box */
/** @typedef {{from: string, to: string, labelWidth: number, labelHeight: number}} Edge */
/** @typedef {{x: number, y: number, width: number, height: number, left: Slot[], right: Slot[]}} Slot */

const COLUMN_GAP = 40;
const ROW_GAP = 16;
const LINE_CLEARANCE = 16;
const SWEEPS = 4;

/**
 * @param {Box[]} boxes
 * @param {Edge[]} edges none from a box to itself
 * @returns the slot of each box, and for each edge its slots from left to right. `y` is a middle
 */
export function layOut(boxes, edges) {
  const ranks = rank(boxes, edges);
  /** @type {Slot[][]} boxes in the even ones */
  const columns = [];
  /** @type {(column: number, width: number, height: number) => Slot} */
  const slot = (column, width, height) => {
    const made = { x: 0, y: 0, width, height, left: [], right: [] };
    (columns[column] ??= []).push(made);
    return made;
  };
  const columnOf = (/** @type {string} */ id) => 2 * (ranks.get(id) ?? 0);
  const slots = new Map(
    boxes.map(({ id, width, height }) => [id, slot(columnOf(id), width, height)]),
  );

  const routes = edges.map(({ from, to, labelWidth, labelHeight }) => {
    const backward = columnOf(from) > columnOf(to);
    const [first, last] = backward ? [to, from] : [from, to];
    const route = [/** @type {Slot} */ (slots.get(first))];
    for (let column = columnOf(first) + 1; column < columnOf(last); column++) {
      route.push(
        route.length === 1
          ? slot(column, labelWidth, labelHeight)
          : slot(column, 0, LINE_CLEARANCE),
      );
    }
    route.push(/** @type {Slot} */ (slots.get(last)));
    route.reduce((left, right) => {
      left.right.push(right);
      right.left.push(left);
      return right;
    });
    return { route, backward };
  });
  return { slots, routes, width: placeAcross(columns), height: placeDown(columns) };
}

/**
 * Each box's longest distance from a start. An edge that would close a cycle does not count.
 * @param {Box[]} boxes
 * @param {Edge[]} edges
 */
function rank(boxes, edges) {
  const seen = new Set();
  /** @type {string[]} */
  const order = [];
  const successors = (/** @type {string} */ id) => edges.filter(({ from }) => from === id);
  /** @param {string} id */
  function visit(id) {
    if (!seen.has(id)) {
      seen.add(id);
      successors(id).forEach(({ to }) => visit(to));
      order.unshift(id);
    }
  }
  boxes.forEach(({ id }) => visit(id));

  /** @type {Map<string, number>} */
  const ranks = new Map();
  order.forEach((id, index) => {
    for (const { to } of successors(id).filter((edge) => order.indexOf(edge.to) > index)) {
      ranks.set(to, Math.max(ranks.get(to) ?? 0, (ranks.get(id) ?? 0) + 1));
    }
  });
  return ranks;
}

/** @param {Slot[][]} columns */
function placeAcross(columns) {
  let x = 0;
  for (const column of columns) {
    const width = Math.max(...column.map((slot) => slot.width));
    column.forEach((slot) => Object.assign(slot, { x, width }));
    x += width + COLUMN_GAP;
  }
  return Math.max(0, x - COLUMN_GAP);
}

/**
 * Draws each slot towards the middle of its neighbours, to the left and the right in turn.
 * @param {Slot[][]} columns
 */
function placeDown(columns) {
  columns.forEach((column) => settle(column, () => 0));
  /** @type {(slot: Slot, neighbours: Slot[]) => number} */
  const among = (slot, neighbours) => mean(neighbours.map(({ y }) => y)) ?? slot.y;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    columns.toReversed().forEach((column) => settle(column, (slot) => among(slot, slot.right)));
    columns.forEach((column) => settle(column, (slot) => among(slot, slot.left)));
  }
  // Lines run straightest through the middle of their two ends.
  columns
    .filter((_, index) => index % 2 === 1)
    .forEach((column) => settle(column, (slot) => among(slot, [...slot.left, ...slot.right])));
  const all = columns.flat();
  const top = all.reduce((least, { y, height }) => Math.min(least, y - height / 2), Infinity);
  all.forEach((slot) => (slot.y = Math.round(slot.y - top)));
  return all.reduce((most, { y, height }) => Math.max(most, y + height / 2), 0);
}

/**
 * Puts a column's slots as near to their preferred positions as they can be without overlapping.
 * @param {Slot[]} column
 * @param {(slot: Slot) => number} wanted
 */
function settle(column, wanted) {
  const wishes = column.map((slot) => ({ slot, y: wanted(slot) })).sort((a, b) => a.y - b.y);
  /** @type {{slots: Slot[], top: number, height: number}[]} */
  const stacks = [];
  for (const { slot, y } of wishes) {
    let stack = { slots: [slot], top: y - slot.height / 2, height: slot.height + ROW_GAP };
    // Stacks that would overlap are merged, and placed at the mean of their preferred positions.
    for (
      let above = stacks.at(-1);
      above && above.top + above.height > stack.top;
      above = stacks.at(-1)
    ) {
      stacks.pop();
      const slots = [...above.slots, ...stack.slots];
      const overlap = above.top + above.height - stack.top;
      const top = above.top - (overlap * stack.slots.length) / slots.length;
      stack = { slots, top, height: above.height + stack.height };
    }
    stacks.push(stack);
  }
  for (const { slots, top } of stacks) {
    let edge = top;
    for (const slot of slots) {
      slot.y = edge + slot.height / 2;
      edge += slot.height + ROW_GAP;
    }
  }
  column.sort((a, b) => a.y - b.y);
}

/** @param {number[]} numbers */
const mean = (numbers) =>
  numbers.length > 0 ? numbers.reduce((sum, each) => sum + each) / numbers.length : undefined;
