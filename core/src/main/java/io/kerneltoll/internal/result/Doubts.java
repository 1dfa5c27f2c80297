package io.kerneltoll.internal.result;

import io.kerneltoll.Verdict;
import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.stats.Better;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.SyscallTax;
import io.kerneltoll.internal.spec.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The doubts that show in the measurements of two arms. */
final class Doubts {
  /** The share of the time for which a CPU quota may hold a side back. */
  private static final double NOTABLE_THROTTLING = 0.01;

  /** The share of the server's work that may escape a tax, which then reads as much too low. */
  private static final double UNTAXED = 0.15;

  /** The share of an offered rate below which the load is no longer that of other arms. */
  private static final double KEPT_UP = 0.95;

  /** How much dearer a setting may well make background work. */
  private static final double PLAUSIBLE_RISE = 0.5;

  /** Widens an interval, so that chance alone raises a doubt in one run of 200. */
  private static final int RARELY = 10;

  private Doubts() {}

  static List<Doubt> of(Design design, Design.Load load, Series baseline, Series arm) {
    List<Doubt> doubts = new ArrayList<>();
    boolean watched = baseline.timed().watched();
    if (watched) {
      doubts.addAll(ofWatched(design, load, baseline, arm));
    }
    // A benchmark of JMH's has no lanes.
    if (Metrics.isPercentile(load.metric())
        && load.concurrency() > 0
        && Objects.equals(load.rate(), 0.0)) {
      doubts.add(Doubt.of("a closed loop offers a slower arm less load, so give a --rate"));
    }
    double rate = Objects.requireNonNullElse(load.rate(), 0.0);
    if (Metrics.isCpu(load.metric())
        && !(Usage.keptUp(baseline.usage().sample(), rate, KEPT_UP)
            && Usage.keptUp(arm.usage().sample(), rate, KEPT_UP))) {
      doubts.add(
          Doubt.of(
              "the rate was missed, and an arm that falls behind works in larger batches, so lower --rate"));
    }
    if (throttled(baseline.timed()) || throttled(arm.timed())) {
      doubts.add(
          Doubt.of("a CPU quota held the processes back, so lift it or stay under it with --rate"));
    }
    Counts server = baseline.timed().server();
    double background = server.orZero(Counts.BACKGROUND) / Math.max(1, server.orZero(Counts.CPU));
    boolean charged =
        server.orZero(Counts.BACKGROUND_BYTES) > 0 && !Metrics.isLatency(load.metric());
    boolean onServer = !baseline.serverState().equals(arm.serverState());
    Usage usage = baseline.usage();
    if (onServer
        && load.concurrency() > 0
        && load.metric().equals(Metrics.THROUGHPUT)
        && Objects.equals(load.rate(), 0.0)
        && usage.of(Assignment.Side.CLIENT) >= Usage.SATURATED
        && usage.heldBack(Assignment.Side.SERVER)) {
      doubts.add(
          Doubt.of(
              "the loader was the limit, which hides what the server can do, so add --loaders or judge serverCpuMicrosPerOp",
              Verdict.COSTS,
              Verdict.HELPS));
    }
    if (design.schedule().equals(Schedule.CROSSOVER.toString())
        && onServer
        && !charged
        && background * PLAUSIBLE_RISE > design.description().margin()) {
      doubts.add(
          Doubt.of(
              Math.round(100 * background)
                  + "% of the server's CPU went to flushing, compacting or checkpoints, whose price a crossover cannot see here, so "
                  + (watched
                      ? "run as root, which sees their progress"
                      : "use --schedule interleaved"),
              // Put-off work adds its whole price to a CPU time or a throughput, and little to a
              // latency.
              Metrics.isLatency(load.metric()) ? new Verdict[] {Verdict.COSTS} : new Verdict[0]));
    }
    if (arm.serverState().containsKey(SyscallTax.REACH) && background > UNTAXED) {
      doubts.add(
          Doubt.of(
              Math.round(100 * background)
                  + "% of the server's CPU went to processes that the tax did not reach, so run as root or use --schedule interleaved"));
    }
    return doubts;
  }

  /** CPU time per second shows a cost only for as long as the traffic does not give way. */
  private static List<Doubt> ofWatched(
      Design design, Design.Load load, Series baseline, Series arm) {
    if (baseline.usage().idle()) {
      return List.of(Doubt.of(Usage.NO_TRAFFIC));
    }
    if (!load.metric().equals(Metrics.CPU_PER_SECOND)) {
      return List.of();
    }
    double[] before = baseline.values(Metrics.THROUGHPUT);
    double[] after = arm.values(Metrics.THROUGHPUT);
    boolean counted =
        before.length == after.length && before.length == baseline.values(load.metric()).length;
    String remedy =
        counted
            ? "judge --metric throughput or serverCpuMicrosPerOp"
            : "give a --target that counts its statements";
    if (baseline.usage().full() || arm.usage().full()) {
      return List.of(
          Doubt.of("the CPUs were full, so that a cost shows as less traffic: " + remedy));
    }
    if (!counted) {
      return List.of(
          Doubt.of(
              "less CPU may only mean less traffic, so " + remedy,
              Verdict.COSTS,
              Verdict.NEGLIGIBLE,
              Verdict.INCONCLUSIVE));
    }
    Verdict traffic =
        Estimate.paired(before, after, RARELY)
            .verdict(Better.HIGHER, design.description().margin() / 2);
    return traffic == Verdict.COSTS || traffic == Verdict.HELPS
        ? List.of(
            Doubt.of(
                "its clients wait for their answers, and their traffic changed with the setting, so "
                    + remedy))
        : List.of();
  }

  private static boolean throttled(Sample sample) {
    return Stream.concat(sample.servers().values().stream(), sample.loaders().values().stream())
        .anyMatch(
            counts ->
                counts.orZero(Counts.THROTTLED)
                    > NOTABLE_THROTTLING * sample.tally().elapsedNanos() / 1e3);
  }
}
