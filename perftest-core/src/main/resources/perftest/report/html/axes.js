// Converts an axis of the chart model to an ECharts axis.
'use strict';

/**
 * @typedef {object} ScaledAxis
 * @property {Record<string, any>} option for ECharts
 * @property {(value: number) => number} toCoordinate converts a stored value to a value on the ECharts axis
 * @property {{coordinate: number, text: string}[]} ticks to be drawn as mark lines, since ECharts 5.3 has only evenly spaced ticks
 */

/** An axis is logarithmic only if its maximum is this many times its minimum. A linear axis has rounder ticks. */
const MIN_LOG_RATIO = 20;
const MIN_SWEPT_LOG_RATIO = 8;
const GRID_MARGINS = {left: 84, right: 28};
const TICK_GAP_PIXELS = 6;
const CHARACTER_PIXELS = 7;

/**
 * Keeps the ticks whose labels do not overlap, which always include the first and the last.
 * @param {ScaledAxis['ticks']} ticks in ascending order
 * @param {number} pixelsPerCoordinate
 */
function selectTicks(ticks, pixelsPerCoordinate) {
  // Measuring thousands of labels would be slow.
  const getEdge = (/** @type {ScaledAxis['ticks'][0]} */ tick, /** @type {number} */ side) =>
    tick.coordinate * pixelsPerCoordinate + side * (CHARACTER_PIXELS * tick.text.length + TICK_GAP_PIXELS) / 2;
  const last = ticks[ticks.length - 1];
  const selected = [ticks[0]];
  for (const tick of ticks.slice(1)) {
    const fits = getEdge(tick, -1) >= getEdge(selected[selected.length - 1], 1) && getEdge(tick, 1) <= getEdge(last, -1);
    if (fits || tick === last) {
      selected.push(tick);
    }
  }
  return selected;
}

/**
 * Returns an axis whose ticks are the measured values.
 * @param {Unit} unit
 * @param {number[]} values distinct, in ascending order
 * @param {number} lengthPixels
 * @returns {ScaledAxis}
 */
function createSweptAxis(unit, values, lengthPixels) {
  const {min, max} = getRange(values.filter((value) => value > 0));
  const isLogarithmic = max >= MIN_SWEPT_LOG_RATIO * min;
  // On a logarithmic axis, 0 is drawn below the minimum, by a tenth of the range.
  const zeroCoordinate = Math.log2(min) - Math.log2(max / min) / 10;
  const toCoordinate = (/** @type {number} */ value) => !isLogarithmic ? value : value > 0 ? Math.log2(value) : zeroCoordinate;
  const ticks = values.map((value) => ({coordinate: toCoordinate(value), text: unit.formatTick(value * unit.factor)}));
  const [first, last] = [ticks[0].coordinate, ticks[ticks.length - 1].coordinate];
  const padding = (last - first) / 40;
  const hidden = {show: false};
  return {
    option: {min: first - padding, max: last + padding, axisLabel: {formatter: ''}, axisTick: hidden, splitLine: hidden},
    toCoordinate,
    ticks: selectTicks(ticks, lengthPixels / (last - first + 2 * padding)),
  };
}

/**
 * @param {Axis} axis
 * @param {Unit} unit
 * @param {number[]} values
 * @returns {ScaledAxis}
 */
function createNumericAxis({scale, unit: unitName}, unit, values) {
  const {min, max} = getRange(values);
  // Ticks that are round in a binary unit.
  const divisor = unitName === 'bytes' ? 1024 ** Math.max(0, Math.floor(Math.log2(max / 4) / 10)) : 1;
  const option = {
    type: scale === 'log' && min > 0 && max >= MIN_LOG_RATIO * min ? 'log' : 'value',
    scale: scale === 'fitted' || scale === 'integer',
    minInterval: scale === 'integer' || unitName === 'bytes' || unitName === 'none' ? 1 : undefined,
    axisLabel: {formatter: (/** @type {number} */ value) => unit.formatTick(value * divisor), hideOverlap: true},
  };
  return {option, toCoordinate: (value) => value * unit.factor / divisor, ticks: []};
}

/**
 * @param {string[]} categories
 * @param {boolean} isVertical
 * @param {number} chartWidth
 * @returns {ScaledAxis}
 */
function createCategoryAxis(categories, isVertical, chartWidth) {
  const axisLabel = isVertical ? {width: Math.min(220, chartWidth / 3), overflow: 'break', interval: 0} : {};
  return {option: {type: 'category', inverse: isVertical, data: categories, axisLabel}, toCoordinate: (index) => index, ticks: []};
}

/**
 * @param {Axis} axis
 * @param {number[]} values the stored values that are drawn on axis
 * @param {{units: Units, isVertical: boolean, chartWidth: number}} layout
 * @returns {ScaledAxis}
 */
function createAxis(axis, values, {units, isVertical, chartWidth}) {
  const unit = units[axis.unit];
  const gridWidth = chartWidth - GRID_MARGINS.left - GRID_MARGINS.right;
  const scaled = axis.categories ? createCategoryAxis(axis.categories, isVertical, chartWidth) :
    axis.scale === 'swept' ? createSweptAxis(unit, values, gridWidth) : createNumericAxis(axis, unit, values);
  const muted = {color: getCssColor('--muted')};
  const line = {lineStyle: {color: getCssColor('--line')}};
  const option = {
    type: 'value',
    name: unit.symbol && !axis.categories ? `${axis.name} (${unit.symbol})` : axis.name,
    nameLocation: 'middle',
    nameGap: isVertical ? GRID_MARGINS.left - 18 : 28,
    nameTextStyle: muted,
    axisLine: {...line, onZero: false},
    splitLine: line,
    ...scaled.option,
    axisLabel: {...muted, ...scaled.option.axisLabel},
  };
  return {...scaled, option};
}
