/** Runs a plan and writes its reports. Start with {@link perftest.run.PlanRunner}. */
@NullMarked
package perftest.run;

import org.jspecify.annotations.NullMarked;
