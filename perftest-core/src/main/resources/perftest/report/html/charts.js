// Selects the parts of the chart model to draw. The Java package perftest.report.plot defines the model.
'use strict';

/**
 * @typedef {object} Point
 * @property {number} x an index into the categories, if the x axis has them; in a timeline, the start
 * @property {number} y in a timeline, the end
 * @property {number} [row] the index of the result
 * @property {number} [error] the half-width of the 95% confidence interval
 * @property {'missed' | 'disturbed' | 'warning'} [mark]
 * @property {string} [note]
 * @property {boolean} [gap] whether it follows an interval without a value
 */

/**
 * @typedef {{label: string, test: string, run: number, statistic: string, points: Point[]}} Series
 * @typedef {{name: string, unit: UnitName, scale: 'linear' | 'fitted' | 'integer' | 'log' | 'swept', categories?: string[]}} Axis
 * @typedef {{label: string, y: number}} Bound
 */

/**
 * @typedef {object} Chart
 * @property {string} id
 * @property {string} title
 * @property {string} hint
 * @property {'line' | 'bar' | 'timeline' | 'heatmap'} kind
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {Bound[]} bounds
 * @property {string} [series_axis] the name of a heat map's rows
 */

const MAX_BAR_GROUPS = 24;

/**
 * @param {Chart} chart
 * @param {(point: Point) => boolean} isKept
 * @returns {Chart} without the series and categories that have no point left
 */
function filterPoints(chart, isKept) {
  const series = chart.series.map((each) => ({...each, points: each.points.filter(isKept)})).filter((each) => each.points.length > 0);
  const categories = chart.x.categories;
  if (!categories) {
    return {...chart, series};
  }
  const keptIndexes = getXValues(series);
  const newIndexes = new Map(keptIndexes.map((oldIndex, newIndex) => [oldIndex, newIndex]));
  return {
    ...chart,
    x: {...chart.x, categories: keptIndexes.map((index) => categories[index])},
    series: series.map((each) => ({...each, points: each.points.map((point) => ({...point, x: newIndexes.get(point.x) ?? 0}))})),
  };
}

/**
 * Returns the distinct x values, in ascending order.
 * @param {Series[]} series
 */
function getXValues(series) {
  return getDistinct(series.flatMap((each) => each.points.map((point) => point.x))).sort((a, b) => a - b);
}

/**
 * Keeps as many bars as are readable, and as many series as there are colours.
 * @param {Chart} chart
 * @returns {Chart}
 */
function truncateChart(chart) {
  if (chart.kind !== 'line' && chart.kind !== 'bar') {
    return chart;
  }
  const colorGroups = groupBy(chart.series, createColorKeyFunction(chart));
  const series = colorGroups.slice(0, COLORS.length).flat();
  const barGroupCount = chart.x.categories?.length ?? 0;
  const hint = joinPresent([
    chart.hint,
    series.length < chart.series.length && `Only ${series.length} of ${chart.series.length} series are shown; filter to see others.`,
    barGroupCount > MAX_BAR_GROUPS && `The first ${MAX_BAR_GROUPS} of ${barGroupCount} tests are shown; filter to see others.`,
  ], ' ');
  return filterPoints({...chart, hint, series}, (point) => chart.kind === 'line' || point.x < MAX_BAR_GROUPS);
}

/**
 * A filter can leave one value of a sweep, which is then drawn as one bar for each test.
 * @param {Chart} chart
 * @param {Units} units
 * @returns {Chart}
 */
function convertToBars(chart, units) {
  const categories = getDistinct(chart.series.map((each) => each.test));
  const series = groupBy(chart.series, (each) => `${each.run} ${each.statistic}`).map((group) => ({
    ...group[0],
    test: '',
    label: group[0].label.replace(group[0].test, '').replace(/: *$/, '').trim(),
    points: group.map((each) => ({...each.points[0], x: categories.indexOf(each.test)})),
  }));
  const title = `${chart.title}, at ${units[chart.x.unit].format(chart.series[0].points[0].x)}`;
  return {...chart, title, kind: 'bar', x: {name: '', unit: 'none', scale: 'linear', categories}, series};
}

/**
 * @param {Chart[]} charts the charts of all results
 * @param {Result[]} matching the results that pass the filter
 * @param {Units} units
 */
function selectOverviewCharts(charts, matching, units) {
  const rows = new Set(matching.map((result) => result.row));
  return charts
      .map((chart) => filterPoints(chart, (point) => rows.has(point.row)))
      .filter((chart) => chart.series.length > 0)
      .map((chart) => truncateChart(chart.kind === 'line' && getXValues(chart.series).length === 1 ? convertToBars(chart, units) : chart));
}

/**
 * Merges the charts of the selected results that have the same id.
 * @param {Result[]} selected
 */
function mergeRowCharts(selected) {
  return groupBy(selected.flatMap((result) => result.readDetails().charts), (chart) => chart.id).map((group) => {
    const series = group.flatMap((chart) => chart.series);
    const bounds = groupBy(group.flatMap((chart) => chart.bounds), (bound) => bound.label).map(([first]) => first);
    return truncateChart({...group[0], series, bounds});
  });
}
