package io.kerneltoll.driver.internal.forks;

import io.kerneltoll.internal.result.Metrics;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;

/**
 * One benchmark in one mode, with one value of each parameter that no arm sets. It is a workload of
 * the trial. How it is run comes from the baseline's build, so that every arm does the same work.
 *
 * @param variants by arm
 */
record Subject(
    String name,
    String benchmark,
    Mode mode,
    Iterations iterations,
    Shape shape,
    List<Variant> variants) {
  /** JMH's threads, those that one group of them takes, and the sizes of its batches. */
  record Shape(int threads, int inGroup, int warmupBatch, int batch) implements Serializable {}

  /**
   * What one arm's build is given.
   *
   * @param parameters a value for each of its {@code @Param}s
   * @param jvmFlags its {@code jvmArgs}
   */
  record Variant(Map<String, String> parameters, List<String> jvmFlags) {}

  boolean singleThreaded() {
    return shape.threads == 1 && shape.inGroup == 1;
  }

  Subject with(Iterations others) {
    return new Subject(name, benchmark, mode, others, shape, variants);
  }

  /** The metric that JMH's score is. */
  String score() {
    return mode == Mode.Throughput ? Metrics.THROUGHPUT : Metrics.MEAN;
  }
}
