package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Rate;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.spi.Plan;

/**
 * In a closed loop a slower arm is offered less load, and a stall delays only the few requests in
 * flight. So percentiles are compared at one rate.
 */
final class EqualLoad {
  private static final Rate HALF_OF_CAPACITY = new Rate(0, 0.5);

  private EqualLoad() {}

  /** Adds a rate to a description that asks for a percentile, if its workloads have a capacity. */
  static Description of(Description description) {
    boolean wanted =
        !description.paced()
            && description.find(Options.METRIC).filter(Metrics::isPercentile).isPresent()
            && ResolvedDescription.of(description).loads().stream().allMatch(EqualLoad::possible);
    return wanted ? description.with(Options.RATE, HALF_OF_CAPACITY) : description;
  }

  /** Refuses a workload for which something cannot search for a rate. */
  static void require(ResolvedDescription.Load load, String what) {
    if (!possible(load)) {
      throw new BadInputException(
          what
              + " searches for a rate, which it cannot do for "
              + load.label()
              + ": that runs in phases, has slow operations, or is another program.");
    }
  }

  /** Whether a workload has a capacity, and can be offered a share of it. */
  private static boolean possible(ResolvedDescription.Load load) {
    return !load.phased() && possible(load.plan(), 0);
  }

  /** The same for one of its phases. */
  static boolean possible(Plan plan, int phase) {
    return plan.phases().get(phase).count() == 0
        && !plan.has(Plan.Trait.SLOW_OPERATIONS)
        && !plan.has(Plan.Trait.OTHER_PROGRAM);
  }
}
