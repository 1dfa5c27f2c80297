package io.kerneltoll.internal.load;

import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.spec.Arrivals;
import java.time.Duration;

/**
 * One arm's go at the load. Counts and rates are for all loaders together.
 *
 * @param phase a position in the workload's phases
 * @param leadIn run first, and left out of counts and latencies
 * @param duration how long to measure, unless it is counted
 * @param operations how many to make, or 0 to run for the duration
 * @param rate operations a second, or 0 for a closed loop
 * @param flows whether the load runs on from the turn before and into the next. Otherwise it starts
 *     from idle, and drains at its end
 */
public record Turn(
    int phase,
    Duration leadIn,
    Duration duration,
    long operations,
    double rate,
    Arrivals arrivals,
    Meter.Kind meter,
    boolean flows) {
  /** A copy with other arrivals. */
  public Turn with(Arrivals spacing) {
    return new Turn(phase, leadIn, duration, operations, rate, spacing, meter, flows);
  }

  /** A copy whose lead-in is at least this long. */
  public Turn ledInFor(Duration least) {
    Duration longer = leadIn.compareTo(least) < 0 ? least : leadIn;
    return new Turn(phase, longer, duration, operations, rate, arrivals, meter, flows);
  }

  /** A turn that runs for a time. */
  public static Turn timed(
      int phase, Duration leadIn, Duration duration, double rate, Meter.Kind meter) {
    return new Turn(phase, leadIn, duration, 0, rate, Arrivals.EVEN, meter, /* flows= */ false);
  }

  /** A turn of so many operations. */
  public static Turn counted(int phase, long operations, double rate) {
    return new Turn(
        phase,
        Duration.ZERO,
        Duration.ZERO,
        operations,
        rate,
        Arrivals.EVEN,
        Meter.Kind.TIMED,
        /* flows= */ false);
  }

  /** A stretch of a closed loop that does not stop for it. */
  public static Turn flowing(int phase, Duration leadIn, Duration duration, Meter.Kind meter) {
    return new Turn(phase, leadIn, duration, 0, 0, Arrivals.EVEN, meter, /* flows= */ true);
  }
}
