package io.kerneltoll.driver.internal.forks;

import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.TimeValue;

/** How long a fork runs. The times of single shots are zero. */
record Iterations(int warmups, Duration warmupTime, int measured, Duration time)
    implements Serializable {
  /** Enough for a count: two without set-up or tear-down to compare, and one more. */
  static final Iterations BRIEF =
      new Iterations(2, Duration.ofMillis(200), 4, Duration.ofMillis(200));

  /** No JVM that is still compiling will have finished before this. */
  private static final Duration LEAST_EXTENDED = Duration.ofSeconds(4);

  /** As JMH would choose them: from the options, else the annotations, else its defaults. */
  static Iterations of(CommandLineOptions given, BenchmarkListEntry entry) {
    boolean once = entry.getMode() == Mode.SingleShotTime;
    return new Iterations(
        given
            .getWarmupIterations()
            .orElse(
                entry
                    .getWarmupIterations()
                    .orElse(
                        once ? Defaults.WARMUP_ITERATIONS_SINGLESHOT : Defaults.WARMUP_ITERATIONS)),
        once
            ? Duration.ZERO
            : duration(
                given.getWarmupTime().orElse(entry.getWarmupTime().orElse(Defaults.WARMUP_TIME))),
        given
            .getMeasurementIterations()
            .orElse(
                entry
                    .getMeasurementIterations()
                    .orElse(
                        once
                            ? Defaults.MEASUREMENT_ITERATIONS_SINGLESHOT
                            : Defaults.MEASUREMENT_ITERATIONS)),
        once
            ? Duration.ZERO
            : duration(
                given
                    .getMeasurementTime()
                    .orElse(entry.getMeasurementTime().orElse(Defaults.MEASUREMENT_TIME))));
  }

  private static Duration duration(TimeValue time) {
    return Duration.ofNanos(time.convertTo(TimeUnit.NANOSECONDS));
  }

  Duration warmup() {
    return warmupTime.multipliedBy(warmups);
  }

  Duration length() {
    return warmup().plus(time.multipliedBy(measured));
  }

  /**
   * With a warm-up that takes in all of this one's length, and is at most the limit or what it was.
   */
  Iterations warmer(Duration limit) {
    Duration wanted =
        Collections.max(List.of(length(), warmup().multipliedBy(3).dividedBy(2), LEAST_EXTENDED));
    long count =
        Math.min(
            wanted.plus(warmupTime).minusNanos(1).dividedBy(warmupTime),
            limit.dividedBy(warmupTime));
    return new Iterations((int) Math.max(warmups, count), warmupTime, measured, time);
  }

  /**
   * With more measured iterations, until they last as long as the warm-up or a fork would take more
   * than it may. They are added in pairs, as turns are balanced.
   *
   * @param took what a fork of these iterations took, with its start and the gaps between them
   */
  Iterations extended(Duration took, Duration allowed) {
    if (time.isZero()) {
      return this;
    }
    Duration gap =
        Collections.max(List.of(Duration.ZERO, took.minus(length()).dividedBy(warmups + measured)));
    long fit = allowed.minus(took).dividedBy(time.plus(gap));
    int more = (int) Math.max(0, Math.min(fit, warmup().dividedBy(time) - measured) / 2 * 2);
    return new Iterations(warmups, warmupTime, measured + more, time);
  }
}
