// Helpers for the DOM and for collections.
'use strict';

/**
 * Creates an element. Strings become text nodes, so data is never parsed as markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Creates a table row with one tag element for each of texts.
 * @param {'th' | 'td'} tag
 * @param {string[]} texts
 */
function createTextRow(tag, texts) {
  return createElement('tr', '', ...texts.map((text) => createElement(tag, '', text)));
}

/** @param {string} color */
function createSwatch(color) {
  const swatch = createElement('span', 'swatch');
  swatch.style.background = color;
  return swatch;
}

/** @param {string} id */
function getElement(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {string} name a custom property of page.css */
function getCssColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} getKey
 * @returns {T[][]} in the order of each key's first occurrence
 */
function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return [...groups.values()];
}

/**
 * @template T
 * @param {T[]} items
 */
function getDistinct(items) {
  return [...new Set(items)];
}

/**
 * Math.min(...values) would overflow the stack for a large array.
 * @param {number[]} values
 */
function getRange(values) {
  return {min: values.reduce((a, b) => Math.min(a, b), Infinity), max: values.reduce((a, b) => Math.max(a, b), -Infinity)};
}

/**
 * Joins the parts that are non-empty strings.
 * @param {unknown[]} parts
 * @param {string} separator
 */
function joinPresent(parts, separator = ', ') {
  return parts.filter((part) => part && typeof part === 'string').join(separator);
}
