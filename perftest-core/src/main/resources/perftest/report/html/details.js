// The details of one result, as labelled values with units.
'use strict';

/** @typedef {[key: string, label: string, unit?: UnitName]} Field A text has no unit. */

/** @type {Record<string, Field[]>} */
const DETAIL_FIELDS = {
  Test: [
    ['test', 'test'], ['transport', 'transport'], ['io', 'I/O path'],  ['device', 'device'],
    ['protocol', 'protocol'], ['tls', 'TLS'], ['direction', 'direction'], ['client_host', 'client'], ['server_host', 'server'],
    ['size', 'size', 'bytes'], ['reply_size', 'reply size', 'bytes'], ['window', 'window', 'none'], ['threads', 'threads', 'none'],
    ['connections', 'connections', 'none'], ['wait', 'wait mode'], ['timing', 'timed by'], ['jvm', 'JVM options'],
  ],
  Measurement: [
    ['started_at', 'started at'], ['elapsed_s', 'duration', 'seconds'], ['iterations', 'iterations', 'none'],
    ['trials', 'trials', 'none'], ['attempts', 'attempts', 'none'], ['core_distance_ns', 'core distance (ns)', 'none'],
  ],
  Latency: [
    ['kind', 'measured'], ['mean_us', 'mean', 'microseconds'], ['min_us', 'min', 'microseconds'], ['p50_us', 'p50', 'microseconds'],
    ['p90_us', 'p90', 'microseconds'], ['p99_us', 'p99', 'microseconds'], ['p99_9_us', 'p99.9', 'microseconds'],
    ['p99_99_us', 'p99.99', 'microseconds'], ['max_us', 'max', 'microseconds'], ['messages_per_sample', 'messages per sample', 'none'],
  ],
  Throughput: [
    ['bandwidth_mib_s', 'bandwidth', 'mib_s'], ['rate_msg_s', 'rate', 'msg_s'], ['target_rate_msg_s', 'target rate', 'msg_s'],
    ['connection_min_percent', 'lowest share of a connection', 'percent'], ['connection_max_percent', 'highest share', 'percent'],
    ['fairness', 'fairness', 'none'],
  ],
  Delivery: [
    ['sent', 'sent', 'none'], ['received', 'received', 'none'], ['lost', 'lost', 'none'], ['lost_percent', 'loss', 'percent'],
    ['receiver_drops', 'dropped by the receiver', 'none'], ['reordered', 'reordered', 'none'], ['duplicated', 'duplicated', 'none'],
    ['longest_gap_us', 'longest gap', 'microseconds'], ['jitter_us', 'jitter', 'microseconds'],
  ],
  Path: [
    ['tcp_rtt_us', 'TCP round trip', 'microseconds'], ['tcp_min_rtt_us', 'minimum', 'microseconds'],
    ['cwnd_bytes', 'congestion window', 'bytes'], ['path_mtu', 'MTU', 'bytes'],
  ],
  Device: [
    ['bandwidth_mean_mib_s', 'mean bandwidth of an event', 'mib_s'], ['bandwidth_stddev_mib_s', 'standard deviation', 'mib_s'],
    ['gap_mean_us', 'mean gap', 'microseconds'], ['gap_stddev_us', 'standard deviation', 'microseconds'],
    ['device_elapsed_s', 'device time', 'seconds'],
  ],
};

/**
 * Keys of columns and facts, without the prefix "client_" or "server_".
 * @type {Field[]}
 */
const PEER_FIELDS = [
  ['interface', 'interface'], ['cpu_percent', 'CPU use of the host', 'percent'], ['pinned', 'pinned to CPU'],
  ['jit_ms', 'JIT time (ms)', 'none'],
  ['sndbuf', 'send buffer', 'bytes'], ['rcvbuf', 'receive buffer', 'bytes'],
  ['congestion', 'congestion control'], ['nagle', 'Nagle'], ['gso', 'GSO'],
];

/** @type {Field[]} */
const COUNTER_FIELDS = [
  ['instructions', 'instructions', 'none'], ['cycles', 'cycles', 'none'], ['branches', 'branches', 'none'],
  ['cpu_ns', 'CPU time (ns)', 'none'], ['context_switches', 'context switches', 'none'], ['page_faults', 'page faults', 'none'],
  ['allocated_bytes', 'allocated', 'bytes'], ['gc_pauses', 'GC pauses', 'none'],
];

/**
 * @param {Result} result with its facts among its columns
 * @param {Field[]} fields
 * @param {Units} units
 * @param {string} prefix of each key
 */
function formatFields(result, fields, units, prefix = '') {
  return fields.flatMap(([name, label, unit]) => {
    const key = prefix + name;
    if (result[key] === undefined || (name === 'pinned' && result[key] === 'no')) {
      return [];
    }
    const isNumber = unit && Number.isFinite(Number(result[key]));
    return [`${label} ${isNumber ? formatQuantity(units[unit], Number(result[key]), getError(result, key)) : result[key]}`];
  });
}

/**
 * The two columns cover different times and directions, so each is shown with its scope.
 * @param {Result} result
 * @param {Units} units
 */
function describeRetransmits({retransmits, retransmit_percent: percent}, units) {
  return [
    percent === 0 && 'none in the measurement window',
    percent > 0 && `${units.percent.format(percent)} of the bytes sent in the measurement window`,
    (retransmits > 0 || (retransmits === 0 && percent === undefined)) &&
      `${formatNumber(retransmits)} segments by both ends, warm-up included`,
  ];
}

/**
 * @param {Result} result
 * @param {Units} units
 */
function describeTrials(result, units) {
  const {name, unit} = METRICS[result.trial_metric] ?? {};
  /** @type {Field[]} */
  const fields = [
    ['trial_min', `lowest ${name}`, unit], ['trial_median', 'median', unit], ['trial_max', 'highest', unit],
    ['trial_stddev', 'standard deviation', unit], ['trial_mad', 'median absolute deviation', unit],
  ];
  return formatFields(result, fields, units);
}

/** @param {Result} result */
function describeOptions(result) {
  return result.is_load ? [result.options.load] : Object.entries(result.options).map(([name, value]) => `${name}=${value}`);
}

/**
 * @param {Result} result
 * @param {Units} units
 */
function createDetails(result, units) {
  const values = {...result.readDetails().facts, ...result};
  const groups = [
    ['Bottleneck', [result.limited_by && `${result.limited_by}: ${result.limit_evidence}`]],
    ['Change', [result.change && describeChange(result, result.change, units), ...listChangeNotes(result.change)]],
    ['Not compared', [result.uncompared_reason]],
    ...Object.entries(DETAIL_FIELDS).map(([title, fields]) => [title, formatFields(values, fields, units)]),
    ['Retransmits', describeRetransmits(result, units)],
    ['Trials', describeTrials(result, units)],
    ...['Client', 'Server'].flatMap((side) => [
      [side, formatFields(values, PEER_FIELDS, units, `${side.toLowerCase()}_`)],
      [`${side}, per message`, formatFields(values, COUNTER_FIELDS, units, `${side.toLowerCase()}_`)],
    ]),
    ['Options', describeOptions(result)],
  ];
  const entries = /** @type {[string, unknown[]][]} */ (groups).flatMap(([title, parts]) => {
    const text = joinPresent(parts, ' · ');
    return text ? [createElement('dt', '', title), createElement('dd', '', text)] : [];
  });
  return [
    ...result.misses.map((miss) => createElement('div', 'failed', miss)),
    ...result.warnings.map((warning) => createElement('div', 'warning', warning)),
    createElement('dl', '', ...entries),
  ];
}
