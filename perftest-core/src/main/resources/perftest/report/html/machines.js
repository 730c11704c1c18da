// Describes the machines of each run.
'use strict';

const HOST_FACTS = ['cpu', 'cpus', 'kernel', 'jvm', 'governor', 'clock_source', 'isolated_cpus'];

/** @param {Run[]} runs */
function describeHosts(runs) {
  const texts = runs.map(({client, server, hosts}) =>
    hosts.length > 0 ? `${hosts.length} hosts` : joinPresent(getDistinct([client.host, server.host]), ' → '));
  return `perftest: ${getDistinct(texts).join(', ')}`;
}

/** @param {string} key */
function formatFactName(key) {
  return key.replace(/_/g, ' ').replace(/\b(cpu|jvm|numa|mtu)(?=s?\b)/g, (acronym) => acronym.toUpperCase());
}

/**
 * Returns the distinct interfaces that one side of results used.
 * @param {Result[]} results
 * @param {string} side
 * @returns {string[]}
 */
function listInterfaces(results, side) {
  return getDistinct(results.map((result) => result[`${side}_interface`]));
}

/**
 * Returns one row per distinct host configuration, so that a mismatched host is visible.
 * @param {Run} run
 * @param {Result[]} results
 */
function createHostRows(run, results) {
  const facts = HOST_FACTS.filter((fact) => run.hosts.some((host) => fact in host));
  const getFacts = (/** @type {Record<string, string>} */ host) => facts.map((fact) => host[fact] ?? '');
  const rows = groupBy(run.hosts, (host) => getFacts(host).join('\n')).map((hosts) => {
    const names = hosts.map((host) => host.name);
    const omitted = names.length > MAX_TABLE_HOSTS ? ` and ${names.length - MAX_TABLE_HOSTS} more` : '';
    const interfaces = ['client', 'server'].flatMap((side) =>
      listInterfaces(results.filter((result) => names.includes(result[`${side}_host`])), side));
    const hostList = names.slice(0, MAX_TABLE_HOSTS).join(', ') + omitted;
    return createTextRow('td', [hostList, ...getFacts(hosts[0]), joinPresent(getDistinct(interfaces), '; ')]);
  });
  return [createTextRow('th', ['hosts', ...facts.map(formatFactName), 'interface']), ...rows];
}

/**
 * @param {Run} run
 * @param {Result[]} results
 */
function createPeerRows(run, results) {
  /** @type {Record<string, string>[]} */
  const peers = /** @type {const} */ (['client', 'server']).map((side) =>
    ({...run[side], interface: joinPresent(listInterfaces(results, side), '; ')}));
  const facts = getDistinct(peers.flatMap(Object.keys)).filter((fact) => peers.some((peer) => peer[fact]));
  const rows = facts.map((fact) => {
    const row = createTextRow('td', peers.map((peer) => peer[fact] ?? ''));
    row.prepend(createElement('th', '', formatFactName(fact)));
    return row;
  });
  return [createTextRow('th', ['', 'client', 'server']), ...rows];
}

/**
 * @param {Run} run
 * @param {Result[]} results of run
 */
function createMachineSection(run, results) {
  const rows = run.hosts.length > 0 ? createHostRows(run, results) : createPeerRows(run, results);
  return createElement('section', '',
      createElement('h2', '', `Machines of ${run.name}, ${run.started.replace('T', ' ').slice(0, 19)} UTC`),
      createElement('p', '', createElement('code', '', run.command_line)),
      createElement('div', 'scroll', createElement('table', '', ...rows)));
}
