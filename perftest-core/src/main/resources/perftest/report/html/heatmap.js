// Draws a test over pairs of hosts: its verdict, and a heat map with the senders as rows.
'use strict';

/**
 * @typedef {object} Matrix
 * @property {Run} run
 * @property {string} title
 * @property {string} label the title, after the run's name if there are several runs
 * @property {string} metric a key of METRICS
 * @property {boolean} is_one_way
 * @property {boolean} higher_is_better
 * @property {number} [median] absent if no pair was measured
 * @property {Record<string, string>} hosts by rank
 * @property {string[]} verdict
 * @property {Record<string, string>} totals by the symbol of the bandwidth unit; empty unless the pairs ran concurrently
 * @property {number} bounded_count the pairs that have a verdict
 * @property {number} missed_count
 * @property {string[]} marks
 * @property {string} pairs four comma-separated numbers for each: source rank, target rank, value, and index into marks
 */

/** @typedef {{from: number, to: number, value: number, mark: string}} Pair */

const MAX_TABLE_HOSTS = 16;
const MAP_PIXELS = 640;
/** The column headings are rotated if they are longer than this together. */
const MAX_HORIZONTAL_HEADING_LENGTH = 60;

const PAIR_COLORS = {
  'median': [228, 238, 230],
  'better': [110, 160, 245],
  'worse': [250, 170, 70],
  'outlier': [240, 90, 80],
  'failed': [170, 30, 220],
  'no value': [170, 170, 170],
};

/** @type {Record<string, string>} */
const MARK_DESCRIPTIONS = {outlier: 'outlier', cleared: 'not an outlier when retested alone', unjudged: 'not evaluated'};

/**
 * @param {Matrix} matrix
 * @returns {Generator<Pair>}
 */
function* iteratePairs(matrix) {
  const numbers = JSON.parse(`[${matrix.pairs}]`);
  for (let index = 0; index < numbers.length; index += 4) {
    yield {from: numbers[index], to: numbers[index + 1], value: numbers[index + 2], mark: matrix.marks[numbers[index + 3]]};
  }
}

/**
 * Returns RGB, which is saturated at half or twice the median. An outlier has its own colour, since it may only be lossy.
 * @param {Matrix} matrix
 * @param {Pair} pair
 */
function getPairColor(matrix, pair) {
  if (pair.mark === 'failed' || pair.mark === 'outlier') {
    return PAIR_COLORS[pair.mark];
  } else if (!(pair.value > 0)) {
    return PAIR_COLORS['no value'];
  }
  const gain = Math.log2(pair.value / (matrix.median ?? pair.value)) * (matrix.higher_is_better ? 1 : -1);
  const target = gain > 0 ? PAIR_COLORS.better : PAIR_COLORS.worse;
  return PAIR_COLORS.median.map((base, channel) => Math.round(base + Math.min(1, Math.abs(gain)) * (target[channel] - base)));
}

/**
 * @param {Matrix} matrix
 * @param {Pair} pair
 * @param {Unit} unit
 */
function describePair(matrix, pair, unit) {
  const value = pair.value > 0 && unit.format(pair.value);
  const mark = MARK_DESCRIPTIONS[pair.mark] ?? (!value && pair.mark);
  return `${matrix.hosts[pair.from]} → ${matrix.hosts[pair.to]}: ${joinPresent([value, mark])}`;
}

/**
 * Removes the DNS domain from names, if all have the same one.
 * @param {string[]} names
 */
function removeCommonDomain(names) {
  const domain = DNS_DOMAIN.exec(names[0])?.[0];
  return domain && names.every((name) => name.endsWith(domain)) ? names.map((name) => name.slice(0, -domain.length)) : names;
}

/**
 * @param {Matrix} matrix
 * @param {Unit} unit
 */
function createHeatTable(matrix, unit) {
  const ranks = Object.keys(matrix.hosts).map(Number);
  const cells = ranks.map(() => ranks.map(() => createElement('td', 'absent', '–')));
  for (const pair of iteratePairs(matrix)) {
    const cell = cells[ranks.indexOf(pair.from)][ranks.indexOf(pair.to)];
    const value = pair.value * unit.factor;
    cell.textContent = value > 0 ? formatNumber(value < 1000 ? Number(value.toPrecision(3)) : value) : pair.mark === 'failed' ? '×' : '';
    cell.title = describePair(matrix, pair, unit);
    cell.style.background = `rgb(${getPairColor(matrix, pair)})`;
    cell.className = `pair-${pair.mark}`;
  }
  const names = removeCommonDomain(Object.values(matrix.hosts));
  const createHeading = (/** @type {string} */ name) => createElement('th', '', createElement('span', '', name));
  const head = createElement('tr', names.join('').length > MAX_HORIZONTAL_HEADING_LENGTH ? 'rotated' : '',
      createElement('th', '', 'from \\ to'), ...names.map(createHeading));
  const rows = names.map((name, row) => createElement('tr', '', createHeading(name), ...cells[row]));
  return createElement('div', 'scroll', createElement('table', 'heat', head, ...rows));
}

/**
 * @param {Matrix} matrix
 * @param {Unit} unit
 */
function createHeatCanvas(matrix, unit) {
  const side = Math.max(...Object.keys(matrix.hosts).map(Number)) + 1;
  const image = new ImageData(side, side);
  const values = new Float64Array(side * side);
  const marks = new Array(side * side);
  for (const pair of iteratePairs(matrix)) {
    const index = pair.from * side + pair.to;
    image.data.set([...getPairColor(matrix, pair), 255], 4 * index);
    values[index] = pair.value;
    marks[index] = pair.mark;
  }
  const canvas = Object.assign(document.createElement('canvas'), {width: side, height: side, className: 'heat'});
  // An integer number of pixels for each pair, so that none is lost.
  canvas.style.width = `${side * Math.max(1, Math.floor(MAP_PIXELS / side))}px`;
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  const tooltip = createElement('p', 'hint controls', 'Hover over a pair to see its value.');
  canvas.onmousemove = (event) => {
    const [to, from] = [event.offsetX, event.offsetY].map((offset) => Math.floor(offset * side / canvas.clientWidth));
    const index = from * side + to;
    tooltip.textContent = marks[index] ? describePair(matrix, {from, to, value: values[index], mark: marks[index]}, unit) : 'Not measured.';
  };
  return createElement('div', 'scroll', tooltip, canvas);
}

/**
 * @param {Matrix} matrix
 * @param {Units} units
 */
function createMatrixSection(matrix, units) {
  const lines = [...matrix.verdict, matrix.totals[units.mib_s.symbol]].filter(Boolean).map((line) => createElement('p', 'verdict', line));
  const section = createElement('section', '', createElement('h2', '', matrix.label), ...lines);
  if (matrix.median === undefined) {
    return section;
  }
  const metric = METRICS[matrix.metric];
  const isLatency = metric.unit === 'microseconds';
  // All cells need one unit.
  const unit = !isLatency ? units[metric.unit] : matrix.median < 1000 ? createFixedUnit('µs') : createFixedUnit('ms', 1e-3);
  const kind = isLatency ? `, ${LATENCY_KINDS[matrix.is_one_way ? 'half_rtt' : 'rtt']},` : '';
  const hint = `Each cell is the ${metric.name}${kind} in ${unit.symbol}, from its row's host to its column's. ` +
    `The median is ${unit.format(matrix.median)}.`;
  const legend = Object.entries(PAIR_COLORS).map(([name, color]) => createElement('span', '', createSwatch(`rgb(${color})`), name));
  const createMap = Object.keys(matrix.hosts).length > MAX_TABLE_HOSTS ? createHeatCanvas : createHeatTable;
  section.append(createElement('p', 'hint', hint), createElement('p', 'hint legend', ...legend), createMap(matrix, unit));
  return section;
}
