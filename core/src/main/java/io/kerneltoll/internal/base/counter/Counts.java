package io.kerneltoll.internal.base.counter;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * How much counters grew. Adding and merging are exact.
 *
 * @param values by counter; system calls by name are under {@link #BY_NAME}
 * @param absent the reason for each counter that could not be read
 */
public record Counts(Map<String, Double> values, Map<String, String> absent) {
  public static final Counts NONE = new Counts(Map.of(), Map.of());

  public static final String CPU = "cpuMicros";
  public static final String USER = "userMicros";
  public static final String SYSTEM = "systemMicros";
  public static final String SWITCHES = "contextSwitches";
  public static final String FAULTS = "pageFaults";
  public static final String SYSCALLS = "syscalls";
  public static final String NETWORK = "networkBytes";

  /** The prefix of one system call's count. */
  public static final String BY_NAME = "syscall:";

  /** The prefix of counters that feed warnings and are not reported per operation. */
  public static final String GAUGE = "gauge:";

  /** The CPU time of the one thread that used most. */
  public static final String BUSIEST_THREAD = GAUGE + "busiestThreadMicros";

  /** The CPU time of a JVM's compiler threads. */
  public static final String COMPILER = GAUGE + "compilerMicros";

  /**
   * The time for which the hypervisor withheld the machine's CPUs, and their time in all, in ticks.
   */
  public static final String STEAL = GAUGE + "stealTicks";

  public static final String MACHINE_TIME = GAUGE + "machineTicks";

  /** The part of that time in which they had nothing to do. */
  public static final String IDLE = GAUGE + "idleTicks";

  /**
   * The CPU time of the threads that flush, compact or checkpoint, and the bytes that they wrote.
   */
  public static final String BACKGROUND = GAUGE + "backgroundMicros";

  public static final String BACKGROUND_BYTES = GAUGE + "backgroundBytes";

  /** The CPU time of the first of the threads that work while a JVM pauses to collect garbage. */
  public static final String COLLECTING = GAUGE + "collectingMicros";

  /** The longest time in a closed loop's turn in which a loader got no answer. */
  public static final String SILENCE = GAUGE + "silenceMicros";

  /** The time for which a CPU quota held the processes back. */
  public static final String THROTTLED = GAUGE + "throttledMicros";

  /**
   * In an open loop, from when requests were due until they left, and from then until their
   * answers.
   */
  public static final String LATE = "lateMicros";

  public static final String ANSWER = "answerMicros";

  /** How long a loader was busy with its turns, lead-in and drain included. */
  public static final String WALL = GAUGE + "wallMicros";

  /** The operations that a loader completed in that time. */
  public static final String OPERATIONS = GAUGE + "operations";

  /** The sum. A counter that is absent from either part is absent from the whole. */
  public Counts plus(Counts other) {
    Map<String, Double> sum = new TreeMap<>(values);
    other.values.forEach((name, value) -> sum.merge(name, value, Double::sum));
    Map<String, String> reasons = new TreeMap<>(other.absent);
    reasons.putAll(absent);
    sum.keySet().removeAll(reasons.keySet());
    return new Counts(sum, reasons);
  }

  /** With the counters that pass a test multiplied. */
  public Counts scaled(Predicate<String> counters, double factor) {
    Map<String, Double> changed = new TreeMap<>(values);
    changed.replaceAll((name, value) -> counters.test(name) ? value * factor : value);
    return new Counts(changed, absent);
  }

  /** A counter's growth, for arithmetic in which an unknown one may count as none. */
  public double orZero(String counter) {
    return values.getOrDefault(counter, 0.0);
  }

  /** The growth of running totals. */
  public static Counts between(Map<String, Double> before, Map<String, Double> after) {
    Map<String, Double> growth = new TreeMap<>();
    after.forEach(
        (name, value) -> growth.put(name, Math.max(0, value - before.getOrDefault(name, 0.0))));
    return new Counts(growth, Map.of());
  }
}
