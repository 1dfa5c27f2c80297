package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.load.Tally;
import io.kerneltoll.internal.setting.Assignment;
import java.util.ArrayList;
import java.util.List;

/**
 * Charges background work to the arms that caused it. On one shared node it runs on through all
 * slices, so an arm that makes it dearer gets less of it done, and the other arms catch up for it.
 * Each arm owes the round's bytes in proportion to its operations, and what it left undone is added
 * at the price of a byte so far. One round's price would not do, since bytes come in lumps.
 */
final class DeferredWork {
  /** A price from other rounds must not take all of an arm's time away. */
  private static final double LEAST_FACTOR = 0.25;

  private final Pauses pauses = new Pauses();
  private Counts soFar = Counts.NONE;

  /** The measurements of a crossover's next round, with CPU time and throughput charged. */
  List<Measurement> charged(List<Measurement> round, boolean closedLoop) {
    List<Sample> samples = round.stream().map(Measurement::timed).toList();
    double work = samples.stream().mapToDouble(Sample::work).sum();
    Counts all = samples.stream().map(Sample::server).reduce(Counts.NONE, Counts::plus);
    soFar = soFar.plus(all);
    double bytes = all.orZero(Counts.BACKGROUND_BYTES);
    double price =
        soFar.orZero(Counts.BACKGROUND) / Math.max(1, soFar.orZero(Counts.BACKGROUND_BYTES));
    double[] forPauses = pauses.factors(samples);
    List<Measurement> charged = new ArrayList<>();
    for (int arm = 0; arm < round.size(); arm++) {
      Counts own = samples.get(arm).server();
      double undone =
          work == 0
              ? 0
              : bytes * samples.get(arm).work() / work - own.orZero(Counts.BACKGROUND_BYTES);
      double factor = forPauses[arm] + undone * price / Math.max(1, own.orZero(Counts.CPU));
      charged.add(dearer(round.get(arm), Math.max(LEAST_FACTOR, factor), closedLoop));
    }
    return charged;
  }

  /** Only a server that has no time to spare takes longer for having more to do. */
  private static Measurement dearer(Measurement each, double factor, boolean closedLoop) {
    Sample timed = each.timed();
    Tally tally = timed.tally();
    if (closedLoop
        && new Usage(timed, each.readBack()).of(Assignment.Side.SERVER) >= Usage.SATURATED) {
      tally =
          new Tally(
              tally.types(),
              Math.round(tally.elapsedNanos() * factor),
              tally.timeline(),
              tally.problem(),
              tally.gaveUp(),
              tally.reported());
    }
    return new Measurement(
        each.arm(),
        each.phase(),
        each.operations(),
        new Sample(tally, timed.servers(), timed.loaders()).withServers(Counts.CPU::equals, factor),
        each.untimed(),
        each.throughput(),
        each.server(),
        each.readBack());
  }
}
