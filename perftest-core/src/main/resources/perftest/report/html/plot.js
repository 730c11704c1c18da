// Draws charts with ECharts. A chart's title and legend are on its canvas, so that a saved image has them.
'use strict';

/**
 * @typedef {{results: Result[], units: Units, state: ChartState}} ChartContext
 * @typedef {ChartContext & {chart: Chart, styles: SeriesStyle[]}} Drawing
 */

const PLOT_PIXELS = 270;
const LEGEND_ROW_PIXELS = 24;
const HINT_LINE_PIXELS = 14;

/** @returns {any} */
function getECharts() {
  return /** @type {any} */ (window).echarts;
}

/** @param {string} text */
function measureTextWidth(text) {
  return getECharts().format.getTextRect(text, '12px sans-serif').width;
}

/**
 * @param {Drawing} drawing
 * @param {string} label
 */
function isHidden({chart, state}, label) {
  return state.hidden.has(`${chart.id}\n${label}`);
}

/**
 * Returns the chart's hint, followed by the meaning of its symbols.
 * @param {Chart} chart
 */
function describeChart(chart) {
  const points = chart.series.filter(isDecorated).flatMap((series) => series.points);
  const marks = chart.kind === 'heatmap' ? [] : Object.entries(MARKS).filter(([name]) => points.some((point) => point.mark === name));
  return joinPresent([
    chart.hint,
    chart.kind !== 'heatmap' && points.some((point) => point.error !== undefined) && 'Error bars are 95% confidence intervals.',
    ...marks.map(([, {character, meaning}]) => `${character} ${meaning}.`),
  ], ' ');
}

/**
 * Returns the legend's options, and the height that it needs.
 * @param {Drawing} drawing
 * @param {number} width
 */
function createLegend(drawing, width) {
  const {kind, series} = drawing.chart;
  const labels = kind === 'line' || kind === 'bar' ? series.map((each) => each.label).filter(Boolean) : [];
  const maxTextWidth = width - 100;
  const textWidths = labels.map(measureTextWidth);
  let rowCount = 0;
  let usedWidth = Infinity;
  for (const textWidth of textWidths) {
    const itemWidth = Math.min(textWidth, maxTextWidth) + 58;
    if (usedWidth + itemWidth > width - 10) {
      rowCount++;
      usedWidth = 0;
    }
    usedWidth += itemWidth;
    rowCount += Math.floor(textWidth / maxTextWidth);
  }
  const wrapping = textWidths.some((textWidth) => textWidth > maxTextWidth) && {width: maxTextWidth, overflow: 'break'};
  const option = {
    bottom: 0,
    data: labels,
    itemWidth: 40,
    itemHeight: kind === 'line' ? 5 : 12,
    textStyle: {color: getCssColor('--text'), ...wrapping},
    selected: Object.fromEntries(labels.map((label) => [label, !isHidden(drawing, label)])),
  };
  return {option, height: rowCount * LEGEND_ROW_PIXELS};
}

/**
 * Returns the colour scale of a heat map.
 * @param {Drawing} drawing
 */
function createVisualMap({chart, units}) {
  const {min, max} = getRange(chart.series.flatMap((series) => series.points.map((point) => point.y)));
  return {
    min,
    max,
    orient: 'horizontal',
    left: 'center',
    bottom: 0,
    text: [max, min].map(units[chart.y.unit].format),
    textStyle: {color: getCssColor('--text')},
    formatter: units[chart.y.unit].format,
    inRange: {color: ['#e4eee6', '#faaa46']},
  };
}

/**
 * @param {Drawing} drawing
 * @param {number} chartWidth
 * @returns {ScaledAxes}
 */
function createAxes({chart, units}, chartWidth) {
  const isBar = chart.kind === 'bar';
  const yValues = [...chart.series.flatMap((series) => series.points), ...chart.bounds].map((each) => each.y);
  const rowAxis = {...chart.y, name: chart.series_axis ?? '', categories: chart.series.map((series) => series.label)};
  // A bar's length must be proportional to its value.
  const yAxis = isBar ? {...chart.y, scale: /** @type {const} */ ('linear')} : chart.kind === 'line' ? chart.y : rowAxis;
  return {
    x: createAxis(chart.x, getXValues(chart.series), {units, isVertical: isBar, chartWidth}),
    y: createAxis(yAxis, yValues, {units, isVertical: !isBar, chartWidth}),
  };
}

/**
 * @param {Drawing} drawing
 * @param {HTMLElement} container
 */
function drawChart(drawing, container) {
  const {chart, state} = drawing;
  const width = container.clientWidth;
  const isBar = chart.kind === 'bar';
  const axes = createAxes(drawing, width);
  const legend = createLegend(drawing, width);
  const hint = describeChart(chart);
  const titleWidth = width - 40;
  const titleLineCount = Math.ceil(1.4 * measureTextWidth(chart.title) / titleWidth);
  // The label of a vertical bound takes one more line.
  const hintLineCount = Math.ceil(measureTextWidth(hint) / (titleWidth - 20)) + Number(isBar && chart.bounds.length > 0);
  const top = 32 + 18 * titleLineCount + HINT_LINE_PIXELS * hintLineCount;
  const bottom = 30 + (chart.kind === 'heatmap' ? 2 * LEGEND_ROW_PIXELS : legend.height);
  const plotHeight = isBar ? 30 + (chart.x.categories?.length ?? 0) * (14 + (BAR_PIXELS + 4) * chart.series.length) : PLOT_PIXELS;
  const height = top + plotHeight + bottom;
  container.style.height = `${height}px`;
  const [muted, text] = [getCssColor('--muted'), getCssColor('--text')];
  const instance = getECharts().init(container, null, {width, height});
  instance.setOption({
    animation: false,
    backgroundColor: getCssColor('--card'),
    title: {
      text: chart.title,
      subtext: hint,
      textStyle: {color: text, fontSize: 15, width: titleWidth, overflow: 'break', lineHeight: 18},
      subtextStyle: {color: muted, width: titleWidth, overflow: 'break', lineHeight: HINT_LINE_PIXELS},
    },
    grid: isBar ? {left: 10, right: 100, top, bottom, containLabel: true} : {...GRID_MARGINS, top, bottom: bottom + 20},
    xAxis: (isBar ? axes.y : axes.x).option,
    yAxis: (isBar ? axes.x : axes.y).option,
    series: createEChartsSeries(drawing, axes),
    legend: legend.option,
    visualMap: chart.kind === 'heatmap' ? createVisualMap(drawing) : undefined,
    tooltip: {
      trigger: isBar || chart.kind === 'line' ? 'axis' : 'item',
      confine: true,
      backgroundColor: getCssColor('--card'),
      borderColor: getCssColor('--line'),
      formatter: (/** @type {any} */ hovered) => createTooltip(drawing, hovered),
    },
    toolbox: {
      iconStyle: {borderColor: muted},
      feature: {saveAsImage: {name: chart.title.replace(/\W+/g, '-').toLowerCase(), pixelRatio: 2}},
    },
  });
  instance.on('legendselectchanged', (/** @type {any} */ event) =>
    state.hidden[event.selected[event.name] ? 'delete' : 'add'](`${chart.id}\n${event.name}`));
}

/**
 * Returns whether chart counts events, such as retransmits, of which there were none.
 * @param {Chart} chart
 */
function hasNoEvents(chart) {
  return chart.x.unit === 'seconds' && chart.series.every((series) => series.points.every((point) => point.y <= 0));
}

/** @param {Chart} chart */
function createChartSection(chart) {
  if (hasNoEvents(chart)) {
    const note = `None in the measurement window of ${chart.series.map((series) => series.label).join(', ')}.`;
    return createElement('section', 'no-events', createElement('h2', '', chart.title), createElement('p', 'hint', note));
  }
  return createElement('section', '', createElement('h2', 'visually-hidden', chart.title), createElement('div', 'chart'));
}

/**
 * Returns the ECharts instances within parent.
 * @param {Element} parent
 * @returns {any[]}
 */
function getChartInstances(parent) {
  return [...parent.querySelectorAll('.chart')].map(getECharts().getInstanceByDom);
}

/**
 * Replaces the contents of parent with charts.
 * @param {HTMLElement} parent
 * @param {Chart[]} charts
 * @param {ChartContext} context
 */
function drawCharts(parent, charts, context) {
  const ordered = [...charts].sort((a, b) => Number(hasNoEvents(a)) - Number(hasNoEvents(b)));
  const sections = ordered.map(createChartSection);
  // The height is kept during the redraw, to preserve the scroll position.
  parent.style.minHeight = `${parent.offsetHeight}px`;
  getChartInstances(parent).forEach((instance) => instance.dispose());
  parent.replaceChildren(...sections);
  ordered.forEach((chart, index) => {
    const container = sections[index].querySelector('div');
    if (container) {
      drawChart({...context, chart, styles: chart.kind === 'heatmap' ? [] : assignStyles(chart, context.state)}, container);
    }
  });
  parent.style.minHeight = '';
}
