// The table of results. Its headings and names are buttons, so that a keyboard can sort it and open its rows.
'use strict';

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(value: any, result: Result) => string} [format] present if the column holds numbers
 */

/**
 * @typedef {{key: string, direction: number}} Order An empty key is the default order.
 * @typedef {{order: Order, selected: Set<Result>, opened: Set<Result>}} TableState
 * @typedef {{columns: Column[], units: Units, state: TableState, onSort: () => void, onSelect: () => void}} TableContext
 */

/**
 * @param {string} key
 * @param {string} title
 * @param {number} factor
 * @returns {Column}
 */
function createNumberColumn(key, title, factor = 1) {
  const formatValue = (/** @type {number} */ value) => formatNumber(value * factor);
  return {key, title, format: (value, result) => formatValue(value) + formatError(getError(result, key), factor, formatValue)};
}

/**
 * Returns the columns in which at least one result has a value other than the default.
 * @param {Result[]} results
 * @param {Units} units
 * @returns {Column[]}
 */
function getColumns(results, units) {
  /** @type {Column[]} */
  const columns = [
    {key: 'test', title: 'test'},
    {key: 'transport', title: 'transport'},
    {key: 'direction', title: 'direction'},
    {key: 'size', title: 'size', format: formatBytes},
    {key: 'reply_size', title: 'reply', format: formatBytes},
    {key: 'change', title: 'change', format: (change) => change.text},
    {key: 'kind', title: 'time'},
    ...['p50', 'mean', 'p99', 'max'].map((statistic) => createNumberColumn(`${statistic}_us`, `${statistic} µs`)),
    createNumberColumn('bandwidth_mib_s', units.mib_s.symbol, units.mib_s.factor),
    {key: 'alone_figure', title: 'retested alone', format: (value, result) => units[METRICS[result.trial_metric].unit].format(value)},
    createNumberColumn('rate_msg_s', 'msg/s'),
    createNumberColumn('target_rate_msg_s', 'target msg/s'),
    createNumberColumn('lost_percent', 'lost %'),
    {key: 'limited_by', title: 'limited by'},
  ];
  return columns.filter(({key}) => results.some((result) => result[key] && result[key] !== 'forward'));
}

/**
 * By default a cluster's outliers come first, and then its failures. Other rows keep the order in which they ran.
 * @param {Result} result
 */
function getDefaultSortKey(result) {
  return result.outlier === 'yes' ? 0 : isPair(result) && (result.status === 'failed' || result.missed) ? 1 : 2;
}

/**
 * Absent values go last, in either sort direction. Times are sorted within their kind.
 * @param {Result[]} results
 * @param {Order} order
 */
function sortResults(results, {key, direction}) {
  const collator = new Intl.Collator('en', {numeric: true});
  /** @type {Record<string, (result: Result) => any>} */
  const getters = {'': getDefaultSortKey, 'status': getStatusText, 'change': (result) => result.change?.percent};
  const getValue = getters[key] ?? ((result) => result[key]);
  return [...results].sort((a, b) => {
    const [one, other] = [getValue(a), getValue(b)];
    if (one === undefined || other === undefined) {
      return Number(one === undefined) - Number(other === undefined);
    }
    const byKind = key.endsWith('_us') ? collator.compare(a.latency_kind, b.latency_kind) : 0;
    return byKind || direction * (typeof one === 'number' ? one - other : collator.compare(one, other));
  });
}

/** @param {TableContext} context */
function createTableHead({columns, state, onSort}) {
  /** @type {Column[]} */
  const allColumns = [{key: 'label', title: 'name'}, {key: 'status', title: 'status'}, ...columns];
  const cells = allColumns.map(({key, title, format}) => {
    const cell = createElement('th', format ? 'number' : '', Object.assign(createElement('button', '', title), {id: `sort-${key}`}));
    if (key === state.order.key) {
      cell.setAttribute('aria-sort', state.order.direction > 0 ? 'ascending' : 'descending');
    }
    cell.onclick = () => {
      state.order = {key, direction: key === state.order.key ? -state.order.direction : 1};
      onSort();
      getElement(`sort-${key}`).focus();
    };
    return cell;
  });
  return createElement('thead', '', createElement('tr', '', createElement('th', 'select'), ...cells));
}

/**
 * @param {number} colSpan
 * @param {(Node | string)[]} children
 */
function createWideCell(colSpan, ...children) {
  return Object.assign(createElement('td', 'wide', ...children), {colSpan});
}

/**
 * @param {Result} result
 * @param {Column[]} columns
 */
function createValueCells(result, columns) {
  if (result.status !== 'ok') {
    return [createWideCell(columns.length, result.reason ?? '')];
  }
  return columns.map(({key, format}) => {
    const className = key === 'change' ? result.change?.word : key === 'lost_percent' && result.lost > 0 && 'failed';
    const text = result[key] === undefined ? '' : format?.(result[key], result) ?? result[key];
    // A narrow column may break only before a confidence interval.
    const parts = String(text).split(/(?= [±[])/).flatMap((part) => [createElement('span', '', part), createElement('wbr', '')]);
    return createElement('td', joinPresent([format && 'number', className], ' '), ...parts);
  });
}

/**
 * Only a result that has a chart of its own gets a checkbox.
 * @param {Result} result
 * @param {TableContext} context
 */
function createSelectCell(result, {state, onSelect}) {
  if (!result.has_charts) {
    return createElement('td', 'select');
  }
  const checkbox = Object.assign(document.createElement('input'), {type: 'checkbox', checked: state.selected.has(result)});
  checkbox.setAttribute('aria-label', `Draw ${result.label}`);
  checkbox.onclick = (event) => {
    event.stopPropagation();
    state.selected[checkbox.checked ? 'add' : 'delete'](result);
    onSelect();
  };
  return createElement('td', 'select', checkbox);
}

/** @param {Result} result */
function createStatusCell(result) {
  const isBad = result.missed || result.outlier === 'yes';
  const className = isBad ? 'failed' : result.warnings.length > 0 ? 'warning' : result.verdict ? 'passed' : '';
  return createElement('td', `status ${className}`, getStatusText(result));
}

/**
 * Returns the row of result, followed by its details if they are open.
 * @param {Result} result
 * @param {TableContext} context
 */
function createTableRows(result, context) {
  const {columns, units, state: {opened}} = context;
  const createDetailsRow = () =>
    createElement('tr', 'details', createElement('td', 'select'), createWideCell(columns.length + 2, ...createDetails(result, units)));
  // A long name may break after each slash.
  const name = createElement('button', '', ...result.label.split(/(?<=\/)/).flatMap((part) => [part, createElement('wbr', '')]));
  name.setAttribute('aria-expanded', `${opened.has(result)}`);
  const row = createElement('tr', joinPresent([result.status, result.outlier === 'yes' && 'outlier'], ' '),
      createSelectCell(result, context), createElement('td', 'name', name), createStatusCell(result), ...createValueCells(result, columns));
  row.onclick = () => {
    if (opened.delete(result)) {
      row.nextElementSibling?.remove();
    } else {
      opened.add(result);
      row.after(createDetailsRow());
    }
    name.setAttribute('aria-expanded', `${opened.has(result)}`);
  };
  return opened.has(result) ? [row, createDetailsRow()] : [row];
}
