// Formats numbers and their units.
'use strict';

/**
 * @typedef {object} Unit
 * @property {number} factor converts a stored value to the displayed unit
 * @property {string} symbol for a heading; empty if each tick has its own unit
 * @property {(value: number) => string} format formats a stored value, with its unit
 * @property {(value: number) => string} formatTick formats a value that was multiplied by factor
 */

/**
 * @typedef {'none' | 'bytes' | 'microseconds' | 'seconds' | 'mib_s' | 'msg_s' | 'bit_s' | 'percent' | 'nines'} UnitName
 * @typedef {Record<UnitName, Unit>} Units
 */

const BITS_PER_MIB = 2 ** 23;

// Number.toLocaleString would construct a formatter in each call, which is slow.
const INTEGER_FORMAT = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const DECIMAL_FORMAT = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 4});
const COMPACT_FORMAT = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 4});

/** @param {number} value */
function formatNumber(value) {
  return (Math.abs(value) >= 1000 ? INTEGER_FORMAT : DECIMAL_FORMAT).format(value);
}

/**
 * Formats bytes exactly, in the largest unit that divides it.
 * @param {number} bytes
 */
function formatBytes(bytes) {
  const power = [3, 2, 1].find((each) => bytes > 0 && bytes % 1024 ** each === 0) ?? 0;
  return `${formatNumber(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** @param {number} microseconds */
function formatDuration(microseconds) {
  const power = [2, 1].find((each) => Math.abs(microseconds) >= 1000 ** each) ?? 0;
  return `${formatNumber(microseconds / 1000 ** power)} ${['µs', 'ms', 's'][power]}`;
}

/** @param {number} nines 1 for 90%, 2 for 99%, and so on */
function formatPercentile(nines) {
  return `${Number((100 - 100 / 10 ** nines).toFixed(5))}%`;
}

/**
 * Returns " ± " and error to two significant digits, or an empty string if error is undefined.
 * @param {number | undefined} error
 * @param {number} factor converts error to the displayed unit
 * @param {(value: number) => string} format formats a stored value
 */
function formatError(error, factor, format) {
  return error === undefined ? '' : ` ± ${format(Number((error * factor).toPrecision(2)) / factor)}`;
}

/**
 * @param {Unit} unit
 * @param {number} value
 * @param {number} [error] the half-width of a confidence interval
 */
function formatQuantity(unit, value, error) {
  return unit.format(value) + formatError(error, unit.factor, unit.format);
}

/**
 * @param {string} symbol
 * @param {number} factor
 * @param {(value: number) => string} formatTick
 * @returns {Unit}
 */
function createFixedUnit(symbol, factor = 1, formatTick = formatNumber) {
  const suffix = symbol === '' || symbol === '%' ? symbol : ` ${symbol}`;
  return {factor, symbol, formatTick, format: (value) => formatNumber(value * factor) + suffix};
}

/**
 * @param {(value: number) => string} format chooses a unit for each value
 * @returns {Unit}
 */
function createScaledUnit(format) {
  return {factor: 1, symbol: '', format, formatTick: format};
}

/**
 * @param {boolean} showsBits whether bandwidths are in Mbit/s, and not in MiB/s
 * @returns {Units}
 */
function createUnits(showsBits) {
  const bandwidth = showsBits ? createFixedUnit('Mbit/s', BITS_PER_MIB / 1e6) : createFixedUnit('MiB/s');
  return {
    none: createFixedUnit(''),
    bytes: createScaledUnit(formatBytes),
    microseconds: createScaledUnit(formatDuration),
    seconds: createFixedUnit('s'),
    mib_s: bandwidth,
    bit_s: createFixedUnit(bandwidth.symbol, bandwidth.factor / BITS_PER_MIB),
    msg_s: createFixedUnit('msg/s', 1, COMPACT_FORMAT.format),
    percent: createFixedUnit('%'),
    nines: createScaledUnit(formatPercentile),
  };
}
