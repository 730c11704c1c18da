// Holds the UI state, and renders the page from it.
'use strict';

const INITIAL_ROW_COUNT = 300;
const INITIAL_SELECTION_COUNT = 6;

/**
 * Selects a few tests, in every run: a cluster's outliers, or else tests that are spread over the plan.
 * @param {Result[]} results
 * @param {number} runCount
 */
function getInitialSelection(results, runCount) {
  const drawable = results.filter((result) => result.has_charts);
  const outliers = drawable.filter((result) => result.outlier === 'yes');
  const tests = groupBy(outliers.length > 0 ? outliers : drawable, (result) => result.title);
  const stride = Math.ceil(tests.length / Math.ceil(INITIAL_SELECTION_COUNT / runCount));
  return new Set(tests.filter((_, index) => index % stride === 0).flat());
}

class ReportPage {
  constructor() {
    this.data = readData();
    const {runs, results, matrices} = this.data;
    this.filter = createFilter(runs, results, matrices);
    this.matching = {results, matrices};
    this.showsBits = /--units[ =]bits/i.test(runs[0]?.command_line);
    this.rowLimit = INITIAL_ROW_COUNT;
    /** @type {TableState} */
    this.tableState = {order: {key: '', direction: 1}, selected: getInitialSelection(results, runs.length), opened: new Set()};
    /** @type {ChartState} */
    this.chartState = {colors: new Map(), hidden: new Set()};
  }

  get units() {
    return createUnits(this.showsBits);
  }

  /**
   * @param {string} id
   * @param {Chart[]} charts
   */
  drawChartsInto(id, charts) {
    drawCharts(getElement(id), charts, {results: this.data.results, units: this.units, state: this.chartState});
  }

  drawRowCharts() {
    // Fewer charts must not shorten the page to less than the viewport, which would scroll the table.
    const area = getElement('selection');
    area.style.minHeight = `${Math.max(0, Math.min(area.offsetHeight, innerHeight - area.getBoundingClientRect().top))}px`;
    this.drawChartsInto('row-charts', mergeRowCharts(this.matching.results.filter((result) => this.tableState.selected.has(result))));
  }

  drawAllCharts() {
    this.drawChartsInto('charts', selectOverviewCharts(this.data.charts, this.matching.results, this.units));
    this.drawRowCharts();
  }

  drawTable() {
    const {results} = this.matching;
    /** @type {TableContext} */
    const context = {
      columns: getColumns(this.data.results, this.units),
      units: this.units,
      state: this.tableState,
      onSort: () => this.drawTable(),
      onSelect: () => this.drawRowCharts(),
    };
    const body = createElement('tbody', '');
    for (const result of sortResults(results, this.tableState.order).slice(0, this.rowLimit)) {
      body.append(...createTableRows(result, context));
    }
    getElement('results').replaceChildren(createTableHead(context), body);
    getElement('table').hidden = results.length === 0;
    getElement('more').hidden = this.rowLimit >= results.length;
    getElement('more').textContent = `Show more (${formatNumber(this.rowLimit)} of ${formatNumber(results.length)})`;
  }

  draw() {
    const query = getElement('filter').value.trim();
    const {results, matrices} = this.matching = this.filter(query);
    const isEmpty = results.length + matrices.length === 0;
    const count = isEmpty ? 'Nothing matches' : `${results.length} of ${this.data.results.length} results match`;
    getElement('matches').textContent = query && `${count} "${query}".`;
    getElement('matrices').replaceChildren(...matrices.map((matrix) => createMatrixSection(matrix, this.units)));
    getElement('overview').replaceChildren(...createOverview(results, this.data.runs, this.units));
    this.drawTable();
    this.drawAllCharts();
  }

  /** The filter is stored in the URL fragment, so that Back, a reload and a link restore it. */
  applyUrlFilter() {
    getElement('filter').value = new URLSearchParams(location.hash.slice(1)).get('filter') ?? '';
    this.draw();
  }

  /** Paper is white, and narrower than the canvases, so each chart is printed as an image in the light theme. */
  preparePrint() {
    const theme = document.documentElement.classList;
    const wasDark = theme.contains('dark');
    const previousRowLimit = this.rowLimit;
    theme.remove('dark');
    this.rowLimit = this.data.results.length;
    this.drawTable();
    this.drawAllCharts();
    for (const instance of getChartInstances(document.body)) {
      instance.getDom().append(instance.getZr().painter.getRenderedCanvas({pixelRatio: 2}));
    }
    window.onafterprint = () => {
      theme.toggle('dark', wasDark);
      this.rowLimit = previousRowLimit;
      this.drawTable();
      this.drawAllCharts();
    };
  }

  addEventHandlers() {
    getElement('filter').oninput = () => {
      history.replaceState(null, '', `#${new URLSearchParams({filter: getElement('filter').value})}`);
      this.draw();
    };
    getElement('more').onclick = () => {
      this.rowLimit *= 4;
      this.drawTable();
    };
    getElement('units').onclick = () => {
      this.showsBits = !this.showsBits;
      this.draw();
    };
    getElement('theme').onclick = () => {
      document.documentElement.classList.toggle('dark');
      this.drawAllCharts();
    };
    let drawnWidth = innerWidth;
    window.onresize = () => {
      if (innerWidth !== drawnWidth && !matchMedia('print').matches) {
        drawnWidth = innerWidth;
        this.drawAllCharts();
      }
    };
    window.onhashchange = () => this.applyUrlFilter();
    window.onbeforeprint = () => this.preparePrint();
  }

  start() {
    const {runs, results, matrices} = this.data;
    document.documentElement.classList.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
    document.title = getElement('hosts').textContent = describeHosts(runs);
    getElement('summary').append(...createSummary(results, matrices));
    getElement('machines').append(...runs.map((run) => createMachineSection(run, results.filter((result) => result.run === run))));
    this.addEventHandlers();
    this.applyUrlFilter();
  }
}

document.addEventListener('DOMContentLoaded', () => new ReportPage().start());
