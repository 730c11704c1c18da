// Converts the series of the chart model to ECharts series.
'use strict';

/** @typedef {{x: ScaledAxis, y: ScaledAxis}} ScaledAxes */

const BAR_PIXELS = 16;
const TIMELINE_BAR_PIXELS = 36;

/** Translucent, because ECharts draws mark lines over the data. */
const TICK_LINE_COLOR = '#8a93a638';

/** A longer line has no symbols and no error bars, which would hide it and be slow to draw. */
const MAX_DECORATED_POINTS = 120;

/** @param {Series} series */
function isDecorated(series) {
  return series.points.length <= MAX_DECORATED_POINTS;
}

/**
 * Returns the ends of each error bar, as [x, y] coordinates. An interval that reaches below the y axis is cut off there.
 * @param {Chart} chart
 * @param {Series} series
 * @param {ScaledAxes} axes
 * @returns {{point: Point, ends: number[][]}[]}
 */
function getErrorBars(chart, series, {x, y}) {
  const points = isDecorated(series) ? series.points.filter((point) => point.error !== undefined) : [];
  const getMinimum = () => getRange(chart.series.flatMap((each) => each.points.map((point) => y.toCoordinate(point.y)))).min;
  const axisMinimum = points.length > 0 && y.option.type === 'log' ? 10 ** Math.floor(Math.log10(getMinimum())) : 0;
  return points.map((point) => ({
    point,
    ends: [-1, 1].map((sign) => [x.toCoordinate(point.x), Math.max(axisMinimum, y.toCoordinate(point.y + sign * (point.error ?? 0)))]),
  }));
}

/**
 * Bars are horizontal, so their x and y are swapped.
 * @param {Chart} chart
 * @param {number[]} coordinates [x, y]
 */
function orientCoordinates(chart, [x, y]) {
  return chart.kind === 'bar' ? [y, x] : [x, y];
}

/**
 * Converts one series of a line chart or a bar chart.
 * @param {Drawing} drawing
 * @param {number} index
 * @param {ScaledAxes} axes
 */
function createValueSeries({chart, styles, units}, index, axes) {
  const series = chart.series[index];
  const {color, dash} = styles[index];
  const isBar = chart.kind === 'bar';
  const textColor = getCssColor('--text');
  const createLabel = (/** @type {Point} */ point, /** @type {string} */ position) => ({
    show: isBar,
    position,
    color: textColor,
    formatter: () => joinPresent([units[chart.y.unit].format(point.y), point.mark && MARKS[point.mark].character], ' '),
  });
  const data = series.points.map((point) => ({
    point,
    value: orientCoordinates(chart, [axes.x.toCoordinate(point.x), axes.y.toCoordinate(point.y)]),
    ...isBar && point.error === undefined && {label: createLabel(point, 'right')},
    ...!isBar && point.mark && {symbol: MARKS[point.mark].symbol, symbolSize: 11},
  }));
  const markLine = {
    silent: true,
    precision: -1,
    symbol: 'rect',
    symbolSize: [7, 1],
    lineStyle: {type: 'solid', color: isBar ? textColor : color},
    data: getErrorBars(chart, series, axes).map(({point, ends}) =>
      ends.map((end) => ({coord: orientCoordinates(chart, end), label: createLabel(point, 'end')}))),
  };
  const common = {name: series.label, color, data, markLine};
  if (isBar) {
    const decal = {color: getCssColor('--card'), dashArrayX: [1, 0], dashArrayY: [2, 5], rotation: series.run * 0.8};
    return {...common, type: 'bar', barMaxWidth: BAR_PIXELS, itemStyle: series.run > 0 ? {decal} : {}};
  }
  return {
    ...common,
    type: 'line',
    // An item without a y value interrupts the line. A point between two gaps is then visible only as a symbol.
    data: data.flatMap((item) => item.point.gap ? [[item.value[0], NaN], item] : [item]),
    showSymbol: isDecorated(series) || series.points.some((point) => point.gap),
    symbol: 'circle',
    symbolSize: data.length > 30 ? 2 : 5,
    lineStyle: {type: dash},
  };
}

/**
 * Returns an invisible series that carries the bounds and the custom ticks. Its points extend the axes to the bounds
 * and the error bars, since ECharts drops a mark line that is outside them.
 * @param {Chart} chart
 * @param {ScaledAxes} axes
 */
function createGuideSeries(chart, axes) {
  const firstX = axes.x.toCoordinate(chart.series[0].points[0].x);
  const extentPoints = [
    ...chart.bounds.map((bound) => [firstX, axes.y.toCoordinate(bound.y)]),
    ...chart.series.flatMap((series) => getErrorBars(chart, series, axes)).flatMap((bar) => bar.ends),
  ];
  const boundColor = getCssColor('--bad');
  const bounds = chart.bounds.map((bound) => ({
    [chart.kind === 'bar' ? 'xAxis' : 'yAxis']: axes.y.toCoordinate(bound.y),
    label: {position: chart.kind === 'bar' ? 'start' : 'insideStartTop', color: boundColor, formatter: () => bound.label},
    lineStyle: {type: 'dashed', width: 1.5, color: boundColor},
  }));
  const ticks = axes.x.ticks.map((tick) => ({
    xAxis: tick.coordinate,
    label: {position: 'start', distance: 8, color: getCssColor('--muted'), formatter: () => tick.text},
    lineStyle: {type: 'solid', color: TICK_LINE_COLOR},
  }));
  return {
    id: 'guides',
    type: 'scatter',
    silent: true,
    symbol: 'none',
    tooltip: {show: false},
    data: extentPoints.map((point) => orientCoordinates(chart, point)),
    markLine: {silent: true, precision: -1, symbol: 'none', data: [...ticks, ...bounds]},
  };
}

/**
 * @param {Drawing} drawing
 * @param {number} index
 */
function createTimelineSeries({chart, styles}, index) {
  const {label, points} = chart.series[index];
  const {color} = styles[index];
  const renderItem = (/** @type {unknown} */ _, /** @type {any} */ api) => {
    const [[start, y], [end]] = [0, 1].map((dimension) => api.coord([api.value(dimension), index]));
    const shape = {x: start, y: y - TIMELINE_BAR_PIXELS / 2, width: Math.max(1, end - start), height: TIMELINE_BAR_PIXELS};
    return {type: 'rect', shape, style: {fill: color}};
  };
  const data = points.map((point) => ({point, value: [point.x, point.y]}));
  return {name: label, color, type: 'custom', encode: {x: [0, 1]}, data, renderItem};
}

/** @param {Drawing} drawing */
function createHeatmapSeries({chart, units}) {
  const data = chart.series.flatMap(({label, points}, row) => points.map((point) => ({point, label, value: [point.x, row, point.y]})));
  const formatter = (/** @type {any} */ cell) => units[chart.y.unit].format(cell.data.point.y);
  const label = {show: (chart.x.categories?.length ?? 0) <= 8, color: '#1c2330', formatter};
  return {type: 'heatmap', data, label, itemStyle: {borderColor: getCssColor('--card'), borderWidth: 1}};
}

/**
 * @param {Drawing} drawing
 * @param {ScaledAxes} axes
 * @returns {object[]}
 */
function createEChartsSeries(drawing, axes) {
  const {chart} = drawing;
  switch (chart.kind) {
    case 'heatmap':
      return [createHeatmapSeries(drawing)];
    case 'timeline':
      return chart.series.map((_, index) => createTimelineSeries(drawing, index));
    default:
      return [...chart.series.map((_, index) => createValueSeries(drawing, index, axes)), createGuideSeries(chart, axes)];
  }
}
