// Assigns colours, dash patterns and symbols to series.
'use strict';

/**
 * What persists when the charts are drawn again.
 * @typedef {object} ChartState
 * @property {Map<string, string>} colors by colour key
 * @property {Set<string>} hidden the chart id and label of each series that was switched off in a legend
 */

/** @typedef {{color: string, dash: 'solid' | number[]}} SeriesStyle */

const COLORS = [
  '#3b82f6', '#f97316', '#10b981', '#e0457b', '#a366f0', '#c9a100', '#06b6d4', '#ef4444', '#84a816', '#8a93a6', '#b0703c', '#d946ef',
];

const MARKS = {
  missed: {symbol: 'triangle', character: '▲', meaning: 'missed its rate'},
  disturbed: {symbol: 'rect', character: '■', meaning: 'is disturbed or partial, and not comparable'},
  warning: {symbol: 'diamond', character: '◆', meaning: 'has a warning, or missed a bound'},
};

/**
 * The dash pattern identifies the run. If there is only one, it can identify the statistic of several tests.
 * @param {Chart} chart
 */
function isDashedByStatistic({series}) {
  return series.every((each) => each.run === series[0].run) && series.some((each) => each.test !== series[0].test);
}

/**
 * Returns a function that gives series the same key if they must have the same colour.
 * @param {Chart} chart
 * @returns {(series: Series) => string}
 */
function createColorKeyFunction(chart) {
  const isByTest = isDashedByStatistic(chart);
  return ({test, statistic}) => isByTest || statistic === chart.series[0].statistic ? test : `${test}\n${statistic}`;
}

/**
 * Returns solid, dashed, dotted, and then a dash with more and more dots.
 * @param {number} index
 * @returns {SeriesStyle['dash']}
 */
function getDashPattern(index) {
  return index === 0 ? 'solid' : index === 2 ? [2, 3] : [8, 4, ...Array(Math.max(0, index - 2)).fill([2, 3]).flat()];
}

/**
 * Returns a style for each series. A key keeps its previous colour, unless another key of chart has that colour.
 * @param {Chart} chart with at most COLORS.length colour keys
 * @param {ChartState} state
 * @returns {SeriesStyle[]}
 */
function assignStyles(chart, {colors}) {
  const getColorKey = createColorKeyFunction(chart);
  const unusedColors = new Set(COLORS);
  const unassignedKeys = getDistinct(chart.series.map(getColorKey)).filter((key) => !unusedColors.delete(colors.get(key) ?? ''));
  const availableColors = [...unusedColors];
  unassignedKeys.forEach((key, index) => colors.set(key, availableColors[index]));
  const statistics = isDashedByStatistic(chart) ? getDistinct(chart.series.map((each) => each.statistic)) : [];
  return chart.series.map((each) => ({
    color: colors.get(getColorKey(each)) ?? COLORS[0],
    dash: getDashPattern(statistics.length > 1 ? statistics.indexOf(each.statistic) : each.run),
  }));
}
