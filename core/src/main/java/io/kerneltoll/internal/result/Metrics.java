package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.stats.Better;
import io.kerneltoll.internal.setting.Assignment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names of metrics. A counter's metric is its side, its name and {@code PerOp}, as in {@code
 * serverCpuMicrosPerOp}; the counters are {@code cpuMicros}, {@code userMicros}, {@code
 * systemMicros}, {@code syscalls}, {@code contextSwitches}, {@code pageFaults}, {@code
 * diskReadBytes}, {@code diskWriteBytes}, {@code networkBytes}, and a client's own statistics.
 */
public final class Metrics {
  public static final String THROUGHPUT = "throughput";

  /** The highest rate at which the p99 latency holds an objective. */
  public static final String CAPACITY = "capacity";

  public static final String MEGABYTES = "megabytesPerSecond";
  public static final String MEAN = "meanMicros";
  public static final String P50 = "p50Micros";
  public static final String P99 = "p99Micros";
  public static final String P999 = "p999Micros";
  public static final String MAX = "maxMicros";
  public static final String GEOMETRIC_MEAN = "geometricMeanMicros";

  /** The CPU time of the client and the server together. */
  public static final String TOTAL_CPU = "totalCpuMicrosPerOp";

  /** The seconds of CPU time that a watched server uses in a second. */
  public static final String CPU_PER_SECOND = "serverCpuPerSecond";

  public static final String SERVER = "server";
  public static final String CLIENT = "client";

  /**
   * In an arm's read-back state, starts the key that says which way another tool's metric is
   * better.
   */
  public static final String DIRECTION = "better:";

  /** Those of each operation type that can get the verdict. */
  public static final List<String> OF_AN_OPERATION = List.of(THROUGHPUT, MEAN, P50, P99, P999);

  private Metrics() {}

  /** The name without the operation type that may come before it. */
  public static String plain(String metric) {
    return metric.substring(metric.lastIndexOf('.') + 1);
  }

  /** Whether it is one of the latency's percentiles, in any letter case. */
  public static boolean isPercentile(String metric) {
    return Stream.of(P50, P99, P999).anyMatch(plain(metric)::equalsIgnoreCase);
  }

  /** Whether it is a time that operations took. */
  public static boolean isLatency(String metric) {
    return metric.endsWith("Micros");
  }

  /** Whether it is the CPU time per operation of one side or of both, in any letter case. */
  public static boolean isCpu(String metric) {
    return Stream.of(TOTAL_CPU, cpu(Assignment.Side.SERVER), cpu(Assignment.Side.CLIENT))
        .anyMatch(metric::equalsIgnoreCase);
  }

  /** A side's CPU time per operation. */
  public static String cpu(Assignment.Side side) {
    return perOperation(side == Assignment.Side.SERVER ? SERVER : CLIENT, Counts.CPU);
  }

  /** The metric for a counter on one side. */
  public static String perOperation(String side, String counter) {
    return of(side, counter) + "PerOp";
  }

  /** The metric for a watched server's counter, in each second of its CPU time. */
  static String perCpuSecond(String counter) {
    return of(SERVER, counter) + "PerCpuSecond";
  }

  /** The metric for a figure of one side that is not per operation. */
  static String of(String side, String figure) {
    return side + Character.toUpperCase(figure.charAt(0)) + figure.substring(1);
  }

  /** Throughput should rise. Times and costs should fall. */
  public static Better better(String metric) {
    return plain(metric).equals(THROUGHPUT) || metric.equals(CAPACITY) || metric.equals(MEGABYTES)
        ? Better.HIGHER
        : Better.LOWER;
  }

  /** The same for an arm, whose read-back state may say otherwise. */
  public static Better better(String metric, Map<String, String> state) {
    return Better.HIGHER.toString().equals(state.get(DIRECTION + metric))
        ? Better.HIGHER
        : better(metric);
  }
}
