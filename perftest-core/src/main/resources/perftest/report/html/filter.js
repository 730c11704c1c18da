// Filters results and heat maps by a query.
'use strict';

/**
 * @typedef {object} Query
 * @property {Run[]} runs from terms such as "before:"; empty for any run
 * @property {string[][]} pairs [client, server] from terms such as "node2->node5"; an empty host matches any
 * @property {((token: string) => boolean)[]} words a predicate for each other term
 */

/**
 * Splits text into tokens. Sizes are normalized: "64 KiB", "64kb" and "64K" give the same token.
 * @param {string} text
 */
function tokenize(text) {
  return text.toLowerCase()
      .replace(/(\d) ?(?:([kmg])i?b|b)\b/g, (_, digit, prefix) => digit + (prefix ?? ''))
      .replace(/(\d),(?=\d{3}\b)/g, '$1')
      .split(/[\s/:,()]+|->/)
      .filter(Boolean);
}

/**
 * Returns each of hosts in lower case, with and without its DNS domain.
 * @param {(string | undefined)[]} hosts
 */
function listHostNames(...hosts) {
  return hosts.flatMap((host) => host ? [host, host.replace(DNS_DOMAIN, '')] : []).map((name) => name.toLowerCase());
}

/** @param {Result} result */
function getResultTokens(result) {
  return tokenize(joinPresent([
    result.label,
    getStatusText(result),
    'size' in result && `${result.size} ${formatBytes(result.size)}`,
    ...['test', 'transport', 'io', 'direction', 'kind', 'limited_by'].map((key) => result[key]),
    !result.is_load && result.options.memory,
    result.change?.word,
    ...isPair(result) ? listHostNames(result.client_host, result.server_host) : [],
  ], '/'));
}

/**
 * A word that is a whole token somewhere on the page matches only that token, so that "host" does not match HOST2DEV,
 * nor "node1" node10. So does a number. Any other word matches a part of a token.
 * @param {string} text
 * @param {Run[]} runs
 * @param {Set<string>} knownTokens
 * @returns {Query}
 */
function parseQuery(text, runs, knownTokens) {
  /** @type {Query} */
  const query = {runs: [], pairs: [], words: []};
  let remaining = ` ${text.toLowerCase()}`;
  for (const run of [...runs].sort((a, b) => b.name.length - a.name.length)) {
    const term = ` ${run.name.toLowerCase()}:`;
    if (remaining.includes(term)) {
      query.runs.push(run);
      remaining = remaining.replace(term, ' ');
    }
  }
  remaining = remaining.replace(/(\S*?) ?(?:->|→) ?(\S*)/g, (_, client, server) => {
    query.pairs.push([client, server]);
    return ' ';
  });
  query.words = tokenize(remaining).map((word) =>
    knownTokens.has(word) || /^\d/.test(word) ? (token) => token === word : (token) => token.includes(word));
  return query;
}

/**
 * @param {Query} query
 * @param {Run} run
 * @param {string[]} tokens
 * @param {string[][]} hosts the clients, and the servers
 */
function matchesQuery(query, run, tokens, hosts) {
  return (query.runs.length === 0 || query.runs.includes(run)) &&
    query.pairs.every((pair) => pair.every((name, side) => name === '' || hosts[side].includes(name))) &&
    query.words.every((matches) => tokens.some(matches));
}

/**
 * Returns a function that selects what matches a query. A heat map is kept if it or any of its rows matches.
 * @param {Run[]} runs
 * @param {Result[]} results
 * @param {Matrix[]} matrices
 * @returns {(text: string) => {results: Result[], matrices: Matrix[]}}
 */
function createFilter(runs, results, matrices) {
  /** @type {string[][] | undefined} */
  let resultTokens;
  const matrixHosts = matrices.map((matrix) => listHostNames(...Object.values(matrix.hosts)));
  const matrixTokens = matrices.map((matrix, index) => tokenize([matrix.label, ...matrixHosts[index]].join('/')));
  return (text) => {
    if (text.trim() === '') {
      return {results, matrices};
    }
    const tokens = resultTokens = resultTokens ?? results.map(getResultTokens);
    const query = parseQuery(text, runs, new Set([...tokens, ...matrixTokens].flat()));
    const matching = results.filter((result, index) =>
      matchesQuery(query, result.run, tokens[index], [listHostNames(result.client_host), listHostNames(result.server_host)]));
    const pairs = matching.filter(isPair);
    return {
      results: matching,
      matrices: matrices.filter((matrix, index) =>
        matchesQuery(query, matrix.run, matrixTokens[index], [matrixHosts[index], matrixHosts[index]]) ||
        pairs.some((result) => result.run === matrix.run && result.name === matrix.title)),
    };
  };
}
