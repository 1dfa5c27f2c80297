package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Cpus;
import io.kerneltoll.spi.Node;
import java.util.BitSet;
import java.util.Map;

/** How busy the two sides were during some load, going by what was read back from them. */
public record Usage(Sample sample, Map<String, String> state) {
  /** The share of its time above which a side is the limit. */
  public static final double SATURATED = 0.85;

  private static final double ON_TIME = 0.99;

  /** The share above which a side takes up much of each operation's time. */
  private static final double BUSY = 0.5;

  /** The share of one CPU under which a watched server only keeps house. */
  public static final double IDLE = 0.01;

  /** A JVM's timers and collectors run on without traffic. */
  private static final double IDLE_JVM = 0.06;

  /** Operations a second that monitoring alone does not reach. */
  private static final double SOME_TRAFFIC = 50;

  /** Why such a server gets no answer. */
  public static final String NO_TRAFFIC = "it had no traffic to speak of";

  /** Whether a watched server had none. Compiling and compacting are no sign of any. */
  public boolean idle() {
    if (sample.operations() > 0) {
      return 1e6 * sample.operations() < SOME_TRAFFIC * sample.wallMicros();
    }
    Counts server = sample.server();
    return server.orZero(Counts.CPU)
            - server.orZero(Counts.COMPILER)
            - server.orZero(Counts.BACKGROUND)
        < (state.containsKey(Node.COLLECTOR) ? IDLE_JVM : IDLE) * sample.wallMicros();
  }

  /** Whether the server, or its whole machine, had no CPU time to spare. */
  public boolean full() {
    Counts server = sample.server();
    return of(Assignment.Side.SERVER) > SATURATED
        || server.orZero(Counts.IDLE) < (1 - SATURATED) * server.orZero(Counts.MACHINE_TIME);
  }

  private Counts counts(Assignment.Side side) {
    return side == Assignment.Side.SERVER ? sample.server() : sample.client();
  }

  private BitSet cpus(Assignment.Side side) {
    String list = state.get(side.qualify("cpus"));
    return list == null ? new BitSet() : Cpus.parse(list);
  }

  /** Whether a side's CPU time could be read. */
  public boolean known(Assignment.Side side) {
    return counts(side).orZero(Counts.CPU) > 0 && !cpus(side).isEmpty();
  }

  /** The share of its CPUs that a side used, or of one that its busiest thread did. */
  public double of(Assignment.Side side) {
    Counts counts = counts(side);
    int members =
        side == Assignment.Side.SERVER ? sample.servers().size() : sample.loaders().size();
    return Math.max(
            counts.orZero(Counts.CPU) / Math.max(1, cpus(side).cardinality()),
            counts.orZero(Counts.BUSIEST_THREAD) / Math.max(1, members))
        / Math.max(1, sample.wallMicros());
  }

  /** The share of its CPUs, or of a smaller quota, that the server used in all. */
  public double ofServersCpus() {
    double cpus = Math.max(1, cpus(Assignment.Side.SERVER).cardinality());
    String quota = state.get("cpu-quota");
    double allowed =
        quota == null
            ? cpus
            : Math.min(cpus, Quantities.number("cpu-quota", quota) * sample.servers().size());
    return sample.server().orZero(Counts.CPU) / allowed / Math.max(1, sample.wallMicros());
  }

  /** Whether the sides, on one machine, kept each other off CPUs that they share. */
  public boolean contended() {
    BitSet all = cpus(Assignment.Side.SERVER);
    if (!all.intersects(cpus(Assignment.Side.CLIENT))) {
      return false;
    }
    all.or(cpus(Assignment.Side.CLIENT));
    return sample.server().orZero(Counts.CPU) + sample.client().orZero(Counts.CPU)
        > BUSY * all.cardinality() * sample.wallMicros();
  }

  /** Whether a sample's load came at a rate, so that no backlog is in its latency. */
  public static boolean onTime(Sample sample, double rate) {
    return keptUp(sample, rate, ON_TIME);
  }

  /** Whether a sample's load came at this share of a rate, or more. */
  static boolean keptUp(Sample sample, double rate, double share) {
    return sample.tally().throughput() >= share * rate;
  }

  /** Whether this side has time to spare because it waits for the other. */
  public boolean heldBack(Assignment.Side side) {
    double client = of(Assignment.Side.CLIENT);
    // With few operations in flight the sides take turns, and neither is busy for long.
    boolean inTurns = client > of(side) && client + of(side) > BUSY;
    return of(side) < SATURATED && (side == Assignment.Side.CLIENT || client > BUSY || inTurns);
  }
}
