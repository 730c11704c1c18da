// Reads the JSON blocks that HtmlReport.java writes.
'use strict';

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {string} started
 * @property {string} command_line
 * @property {Record<string, string>} client
 * @property {Record<string, string>} server
 * @property {Record<string, string>[]} hosts empty unless it is a cluster run
 * @property {string[]} differences the machine facts that differ from the first run's
 */

/**
 * The change of a result from the same test in the first run.
 * @typedef {object} Change
 * @property {string} metric a column key
 * @property {number} before
 * @property {number} percent
 * @property {string} text the percentage and its confidence interval
 * @property {'same' | 'within noise' | 'worse' | 'better'} word
 * @property {string[]} caveats
 * @property {string[]} differences the settings that differ
 */

/**
 * @typedef {object} ResultFields
 * @property {Run} run
 * @property {string} title the name and the host pair
 * @property {string} label the title, after the run's name if there are several runs
 * @property {Record<string, string>} options
 * @property {string[]} misses a message for each missed bound
 * @property {string[]} warnings
 * @property {boolean} is_load whether it is a flow of --load, whose options are those of the test that it ran beside
 * @property {boolean} has_charts
 * @property {string} [client_interface] the name and the hardware
 * @property {string} [server_interface]
 * @property {Change} [change]
 * @property {string} [uncompared_reason] why a later run's result has no change
 * @property {() => {facts: Record<string, string>, charts: Chart[]}} readDetails
 */

/** @typedef {ResultFields & Record<string, any>} Result The other keys are the columns that were measured. */

/** Matches nothing in an IPv4 address. */
const DNS_DOMAIN = /\.[a-z].*$/i;

/** @type {Record<string, string>} */
const LATENCY_KINDS = {half_rtt: 'one way', rtt: 'round trip', send_overhead: 'to send', device: 'on device'};

/**
 * The values of trial_metric.
 * @type {Record<string, {name: string, unit: UnitName}>}
 */
const METRICS = {
  mean_us: {name: 'mean latency', unit: 'microseconds'},
  bandwidth_mib_s: {name: 'bandwidth', unit: 'mib_s'},
  rate_msg_s: {name: 'rate', unit: 'msg_s'},
};

/** @param {Element} block */
function parseBlock(block) {
  return JSON.parse(block.textContent ?? '');
}

/** Only the blocks that the first screen needs are parsed. A result's details are parsed on demand. */
function readData() {
  /** @type {{runs: Run[], results: Result[], matrices: Matrix[], charts: Chart[]}} */
  const data = {runs: [], results: [], matrices: [], charts: []};
  let chartsBlock;
  // A truncated page may end in an incomplete block, which no newline follows.
  for (const block of [...document.querySelectorAll('script[data-type]')].filter((each) => each.nextSibling)) {
    const run = data.runs[data.runs.length - 1];
    const type = block.getAttribute('data-type');
    if (type === 'run') {
      data.runs.push(parseBlock(block));
    } else if (type === 'details') {
      const result = parseBlock(/** @type {Element} */ (block.previousElementSibling));
      data.results.push(Object.assign(result, {run, readDetails: () => parseBlock(block)}));
    } else if (type === 'matrix') {
      data.matrices.push({...parseBlock(block), run});
    } else if (type === 'charts') {
      chartsBlock = block;
    }
  }
  data.charts = chartsBlock ? parseBlock(chartsBlock) : [];
  for (const item of [...data.results, ...data.matrices]) {
    item.label = data.runs.length > 1 ? `${item.run.name}: ${item.title}` : item.title;
  }
  for (const result of data.results) {
    result.kind = LATENCY_KINDS[result.latency_kind];
  }
  return data;
}

/** @param {Result} result */
function isPair(result) {
  return 'client_rank' in result && 'server_rank' in result;
}

/**
 * Returns the half-width of the 95% confidence interval of the column key, if it was measured.
 * @param {Result} result
 * @param {string} key
 * @returns {number | undefined}
 */
function getError(result, key) {
  return key === result.trial_metric ? result.trial_ci95 : result[`${key.replace(/_us$/, '')}_ci95_us`];
}

/** @param {Result} result */
function getStatusText(result) {
  const isOk = result.status === 'ok';
  return joinPresent([
    result.outlier === 'yes' && 'outlier',
    isOk ? result.verdict ?? (result.outlier !== 'yes' && 'ok') : result.status,
    isOk && result.partial === 'yes' && 'partial',
    result.disturbed && `disturbed (${result.disturbed})`,
    result.warnings.length > 0 && 'warning',
    result.cached === 'yes' && 'from cache',
  ]);
}
