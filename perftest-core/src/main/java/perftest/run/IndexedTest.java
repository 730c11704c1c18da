package perftest.run;

import perftest.plan.PlannedTest;

/** A test and its position in the whole plan, from 0. Unlike the name, the position is unique. */
record IndexedTest(long index, PlannedTest test) {}
