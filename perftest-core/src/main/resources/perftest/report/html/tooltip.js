// The tooltip of a chart. It is built from DOM nodes, so that a name is never parsed as markup.
'use strict';

/**
 * @param {Drawing} drawing
 * @param {Point} point
 */
function describePoint({chart, units, results}, point) {
  if (chart.kind === 'timeline') {
    return `${units[chart.x.unit].format(point.y - point.x)}, starting at ${units[chart.x.unit].format(point.x)}`;
  }
  const change = results[point.row ?? -1]?.change;
  return joinPresent([
    formatQuantity(units[chart.y.unit], point.y, point.error),
    point.note,
    change && `${METRICS[change.metric].name} ${change.text}`,
  ]);
}

/**
 * @param {Drawing} drawing
 * @param {number} x
 */
function formatX({chart, units}, x) {
  return chart.x.categories?.[x] ?? joinPresent([chart.x.unit === 'none' && chart.x.name, units[chart.x.unit].format(x)], ' ');
}

/**
 * Returns the point of series to show for the cursor at x. Intervals end at different times in each test, so a chart
 * over time shows the nearest one.
 * @param {Chart} chart
 * @param {Series} series
 * @param {number} x
 */
function findPoint(chart, {points}, x) {
  return chart.x.unit === 'seconds' ?
    points.reduce((nearest, point) => Math.abs(point.x - x) < Math.abs(nearest.x - x) ? point : nearest) :
    points.find((point) => point.x === x);
}

/**
 * Lists every visible series at the cursor, in descending order of value.
 * @param {Drawing} drawing
 * @param {any} hovered ECharts' parameters of the nearest points
 */
function createTooltip(drawing, hovered) {
  const {chart, styles} = drawing;
  const item = [hovered].flat().find((each) => each.data?.point);
  if (!item) {
    return '';
  }
  /** @type {Point} */
  const hoveredPoint = item.data.point;
  if (chart.kind === 'timeline' || chart.kind === 'heatmap') {
    const name = chart.kind === 'timeline' ? item.seriesName :
      `${chart.series_axis} ${item.data.label}, ${chart.x.name} ${formatX(drawing, hoveredPoint.x)}`;
    return createElement('div', 'tooltip', `${name}: ${describePoint(drawing, hoveredPoint)}`);
  }
  const heading = formatX(drawing, hoveredPoint.x);
  const entries = chart.series.flatMap((series, index) => {
    const point = isHidden(drawing, series.label) ? undefined : findPoint(chart, series, hoveredPoint.x);
    return point ? [{series, point, color: styles[index].color}] : [];
  });
  const lines = entries.sort((a, b) => b.point.y - a.point.y).map(({series, point, color}) => {
    const time = formatX(drawing, point.x) === heading ? '' : ` (at ${formatX(drawing, point.x)})`;
    return createElement('div', '', createSwatch(color), joinPresent([series.label, describePoint(drawing, point)], ': ') + time);
  });
  return createElement('div', 'tooltip', createElement('b', '', heading), ...lines);
}
