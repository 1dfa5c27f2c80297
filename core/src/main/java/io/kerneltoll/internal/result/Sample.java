package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.load.Tally;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stretches of load, with what the kernel counted on each node and loader meanwhile. The counters
 * cover whole stretches, so they are divided by {@link #operations()}, which does too.
 */
public record Sample(Tally tally, Map<String, Counts> servers, Map<String, Counts> loaders) {
  public static final Sample NONE = new Sample(Tally.NONE, Map.of(), Map.of());

  /** Takes a loader's place where a server is watched, with the time and any operations. */
  private static final String TRAFFIC = "traffic";

  /** A stretch of a server's own traffic. The operations are 0 if they are unknown. */
  public static Sample watched(Counts server, double wallMicros, double operations) {
    return new Sample(
        Tally.NONE,
        Map.of(Metrics.SERVER, server),
        Map.of(
            TRAFFIC,
            new Counts(Map.of(Counts.WALL, wallMicros, Counts.OPERATIONS, operations), Map.of())));
  }

  /** Whether the load was a server's own traffic. */
  boolean watched() {
    return loaders.containsKey(TRAFFIC);
  }

  /** What its CPU time is spread over: the operations, or for lack of them the time. */
  double work() {
    return watched() && operations() == 0 ? wallMicros() : operations();
  }

  /** This followed by another. */
  public Sample then(Sample next) {
    return new Sample(
        tally.then(next.tally), sum(servers, next.servers), sum(loaders, next.loaders));
  }

  /** Successes, lead-in included. */
  public double operations() {
    return loaders.values().stream().mapToDouble(counts -> counts.orZero(Counts.OPERATIONS)).sum();
  }

  /**
   * With the thorough counters, which were read during so many of its operations, extended to all.
   */
  public Sample extendedFrom(double counted) {
    if (counted == 0) {
      return this;
    }
    double factor = operations() / counted;
    return new Sample(
        tally,
        scaled(servers, Meter.THOROUGH::contains, factor),
        scaled(loaders, Meter.THOROUGH::contains, factor));
  }

  /** With these counters of the servers multiplied. */
  public Sample withServers(Predicate<String> counters, double factor) {
    return new Sample(tally, scaled(servers, counters, factor), loaders);
  }

  private static Map<String, Counts> scaled(
      Map<String, Counts> members, Predicate<String> counters, double factor) {
    Map<String, Counts> changed = new LinkedHashMap<>(members);
    changed.replaceAll((name, counts) -> counts.scaled(counters, factor));
    return changed;
  }

  /** How long the loaders were busy with it, lead-in and drain included. */
  public double wallMicros() {
    return client().orZero(Counts.WALL) / Math.max(1, loaders.size());
  }

  /** For a single turn of a closed loop, the longest time for which no loader got an answer. */
  public double silenceMicros() {
    return loaders.values().stream()
        .mapToDouble(counts -> counts.orZero(Counts.SILENCE))
        .min()
        .orElse(0);
  }

  /** All servers together. */
  public Counts server() {
    return servers.values().stream().reduce(Counts.NONE, Counts::plus);
  }

  /** All loaders together. */
  public Counts client() {
    return loaders.values().stream().reduce(Counts.NONE, Counts::plus);
  }

  private static Map<String, Counts> sum(Map<String, Counts> a, Map<String, Counts> b) {
    Map<String, Counts> sum = new LinkedHashMap<>(a);
    b.forEach((name, counts) -> sum.merge(name, counts, Counts::plus));
    return sum;
  }
}
