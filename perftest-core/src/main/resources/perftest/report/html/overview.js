// The page's summary: counts, missed bounds, failures, warnings and changes.
'use strict';

const INITIAL_FINDING_COUNT = 8;

/**
 * @param {Result[]} results
 * @param {Matrix[]} matrices a large cluster has rows for only some of its pairs
 */
function createSummary(results, matrices) {
  /** @type {Record<string, number>} */
  const counts = {ok: 0, failed: 0, skipped: 0};
  let isComplete = !results.some((result) => result.status === 'ok' && result.partial === 'yes');
  const outsideMatrices = results.filter((result) => !('client_rank' in result || 'server_rank' in result));
  outsideMatrices.forEach((result) => counts[result.status]++);
  let boundedCount = outsideMatrices.filter((result) => result.verdict).length;
  let missedCount = outsideMatrices.filter((result) => result.missed).length;
  for (const matrix of matrices) {
    boundedCount += matrix.bounded_count;
    missedCount += matrix.missed_count;
    for (const {mark} of iteratePairs(matrix)) {
      counts[mark in counts ? mark : 'ok']++;
      isComplete = isComplete && mark !== 'unjudged';
    }
  }
  const verdict = missedCount > 0 ? createElement('span', 'failed', `FAIL: ${missedCount} of ${boundedCount} missed a bound; `) :
    isComplete ? createElement('span', 'passed', 'Every bound is met; ') : 'No bound is missed by the results so far; ';
  const failures = `${formatNumber(counts.failed)} ${missedCount > 0 ? 'could not run' : 'failed'}`;
  return [
    boundedCount > 0 ? verdict : '',
    `${formatNumber(counts.ok)} measured, `,
    createElement('span', counts.failed > 0 ? 'failed' : '', failures),
    `, ${formatNumber(counts.skipped)} skipped`,
  ];
}

/**
 * Returns a section that lists the first findings, with a button for the others; or no section if there is none.
 * @template T
 * @param {string} title
 * @param {string} className
 * @param {T[]} findings
 * @param {(finding: T) => HTMLElement} createItem
 */
function createFindingsSection(title, className, findings, createItem) {
  const list = createElement('ul', '', ...findings.slice(0, INITIAL_FINDING_COUNT).map(createItem));
  const section = createElement('section', className, createElement('h2', '', title), list);
  if (findings.length > INITIAL_FINDING_COUNT) {
    const button = createElement('button', 'more', `${formatNumber(findings.length - INITIAL_FINDING_COUNT)} more`);
    button.onclick = () => {
      findings.slice(INITIAL_FINDING_COUNT).forEach((finding) => list.append(createItem(finding)));
      button.remove();
    };
    section.append(button);
  }
  return findings.length > 0 ? [section] : [];
}

/**
 * @param {string} title
 * @param {string} className
 * @param {Result[]} results
 * @param {(result: Result) => string[]} getMessages
 */
function createMessageSection(title, className, results, getMessages) {
  const findings = results.flatMap((result) => getMessages(result).map((message) => ({result, message})));
  return createFindingsSection(title, className, findings, ({result, message}) =>
    createElement('li', '', createElement('b', '', result.label), `: ${message}`));
}

/**
 * @param {Result} result
 * @param {Change} change
 * @param {Units} units
 */
function describeChange(result, change, units) {
  const {name, unit} = METRICS[change.metric];
  return `${name} ${units[unit].format(change.before)} → ${units[unit].format(result[change.metric])}, ${change.text}, ${change.word}`;
}

/** @param {Change | undefined} change */
function listChangeNotes(change) {
  return [...change?.caveats ?? [], ...change?.differences.map((difference) => `differs: ${difference}`) ?? []];
}

/**
 * Lists every change by its ratio, so that a halving and a doubling rank equally.
 * @param {Result[]} results
 * @param {Run[]} runs
 * @param {Units} units
 */
function createChangeSection(results, runs, units) {
  const findings = results
      .flatMap((result) => result.change && result.change.word !== 'same' ? [{result, change: result.change}] : [])
      .map((finding) => ({...finding, distance: Math.abs(Math.log1p(finding.change.percent / 100))}))
      .sort((a, b) => b.distance - a.distance);
  const sections = createFindingsSection(`The largest changes from ${runs[0]?.name}`, 'changes', findings, ({result, change}) =>
    createElement('li', '', createElement('b', '', result.label), ': ',
        createElement('span', change.word, describeChange(result, change, units)),
        createElement('div', 'hint', listChangeNotes(change).join(' · '))));
  const machineNotes = runs.flatMap((run) => run.differences.map((difference) => createElement('p', 'hint', `${run.name}: ${difference}`)));
  sections[0]?.querySelector('h2')?.after(...machineNotes);
  return sections;
}

/**
 * The failures of host pairs are in their heat map's verdict.
 * @param {Result[]} results those that pass the filter
 * @param {Run[]} runs
 * @param {Units} units
 */
function createOverview(results, runs, units) {
  const failed = results.filter((result) => result.status === 'failed' && !isPair(result));
  return [
    ...createMessageSection('Missed bounds', 'failed', results, (result) => result.misses),
    ...createMessageSection('Failures', 'failed', failed, (result) => [result.reason]),
    ...createMessageSection('Warnings', 'warning', results, (result) => result.warnings),
    ...createChangeSection(results, runs, units),
  ];
}
