package io.kerneltoll.internal.run;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.load.Latencies;
import io.kerneltoll.internal.result.Pauses;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The two schedules that move load among the arms in slices. Crossover keeps one station and
 * switches its settings. Interleaved starts a station for every arm in every round, and freezes the
 * idle ones.
 */
final class Sliced implements TurnTaker {
  /** How many of the slowest operations fit a slice, so that its ragged ends hardly count. */
  private static final int LATENCIES_PER_SLICE = 15;

  /**
   * One slice in so many reads each of the server's threads, since a long gap between slices costs
   * precision.
   */
  private static final int THOROUGH_EVERY = 8;

  /**
   * A thawed server works off its backlog between slices too, uncounted, so those gaps must be
   * rare.
   */
  private static final Duration SLICE_BESIDE_BACKGROUND = Duration.ofMillis(750);

  private static final double NOTABLE_BACKGROUND = 0.05;

  /** A slice misses half a stall at worst, so this many keep that within a tenth of their cost. */
  private static final int STALLS_PER_SLICE = 5;

  /** The longest that stalls make a slice. */
  private static final Duration SLICE_AROUND_STALLS = Duration.ofMillis(500);

  /** A warm-up renews the sessions after so many slices, as each round will. */
  private static final int RENEW_EVERY = 40;

  /**
   * How far slices vary around their length. With equal ones, a stall that comes every so many
   * requests can keep falling into one arm's lead-in.
   */
  private static final double SPREAD = 0.3;

  private static final String LONG_QUEUES =
      "queues were still building when slices ended, so use --schedule sequential or lower --rate";

  private final WorkloadRun run;
  private final boolean crossover;
  private final List<Arm> arms;

  /** By arm. In a crossover they are all the same station. */
  private final Map<Integer, Station> stations = new TreeMap<>();

  private final List<RoundLog.Entry> entries = new ArrayList<>();
  private final List<Map<String, Double>> statistics = new ArrayList<>();
  private final int[] taken;
  private int slices = 1;
  private Duration length = Duration.ZERO;
  private Duration leastLeadIn = Duration.ZERO;
  private double[] stretches = {};
  private RoundLog log;
  private @Nullable Station active;

  Sliced(WorkloadRun run, boolean crossover) {
    this.run = run;
    this.crossover = crossover;
    arms = run.resolved.arms();
    taken = new int[arms.size()];
    log = new RoundLog(run, 0);
  }

  @Override
  public void start() throws IOException, InterruptedException {
    if (crossover) {
      run.doubts.clear();
      Station station = run.station(arms);
      IntStream.range(0, arms.size()).forEach(arm -> stations.put(arm, station));
      run.open(station, 0);
      run.rehearseProfile(station);
      readBack();
      run.progress.doing(
          "Warming up "
              + run.load.label()
              + ", for at most "
              + Quantities.format(run.design.warmup()));
      AtomicInteger next = new AtomicInteger();
      List<Integer> inTurn = IntStream.range(0, arms.size()).boxed().toList();
      warmUp(
          List.of(
              () -> {
                if (next.incrementAndGet() % RENEW_EVERY == 0) {
                  station.renewSessions(inTurn);
                }
                return activate(next.get() % arms.size());
              }));
    }
  }

  @Override
  public int beginRound(int number, Order order) throws IOException, InterruptedException {
    log = new RoundLog(run, number);
    if (crossover) {
      activate(0).renewSessions(order.shuffled());
    } else {
      run.doubts.clear();
      startAll(order.shuffled());
    }
    entries.clear();
    for (Map<String, String> state : readBack()) {
      entries.add(log.begin(entries.size(), 0, state));
    }
    if (!crossover) {
      warmUp(order.shuffled().stream().<WarmUp.Activation>map(arm -> () -> activate(arm)).toList());
      for (int arm = 0; arm < arms.size(); arm++) {
        run.stagger(activate(arm), 0);
      }
    }
    // Asking a server for its statistics disturbs it, so each node is asked only around the round.
    statistics.clear();
    for (int arm = 0; arm < (crossover ? 1 : arms.size()); arm++) {
      Station station = activate(arm);
      statistics.add(station.statistics());
      entries.get(arm).beginJvms(station);
    }
    Arrays.fill(taken, 0);
    stretches = stretches(new SplittableRandom(run.resolved.seed() + number));
    return slices;
  }

  /**
   * A factor for each of an arm's slices, alike in all arms and in mirrored turns. Their mean is 1.
   */
  private double[] stretches(SplittableRandom random) {
    double spread = run.resolved.description().has(Options.SLICE) ? 0 : SPREAD;
    double[] factors = new double[slices];
    for (int i = 0; i < slices; i++) {
      factors[i] = i % 2 == 1 ? factors[i - 1] : 1 + spread * random.nextDouble(-1, 1);
    }
    double mean = Arrays.stream(factors).sum() / slices;
    return Arrays.stream(factors).map(factor -> factor / mean).toArray();
  }

  @Override
  public void take(int arm) throws IOException, InterruptedException {
    Duration own = Duration.ofNanos(Math.round(length.toNanos() * stretches[taken[arm]]));
    Meter.Kind kind = taken[arm]++ % THOROUGH_EVERY == 0 ? Meter.Kind.TIMED : Meter.Kind.BRIEF;
    Sample sample = activate(arm).runOrFail(run.slice(0, own, kind).ledInFor(leastLeadIn));
    entries.get(arm).add(run.flows() ? Pauses.counted(sample) : sample);
  }

  @Override
  public List<Round> endRound(Order order) throws IOException, InterruptedException {
    double seconds =
        entries.stream().mapToDouble(each -> each.timed().wallMicros()).sum()
            / 1e6
            / statistics.size();
    run.doubts.remove(LONG_QUEUES);
    if (run.rate(0) > 0 && entries.stream().anyMatch(each -> queuesOutlastSlices(each.timed()))) {
      run.doubts.add(LONG_QUEUES);
    }
    for (int arm = 0; arm < statistics.size(); arm++) {
      Station station = activate(arm);
      entries.get(arm).endJvms(station);
      entries.get(arm).addStatistics(statistics.get(arm), station.statistics(), seconds);
    }
    log.profile(order.turns(slices), this::activate, run.slice(0, length, Meter.Kind.BRIEF));
    if (log.countsSyscalls()) {
      for (int arm : order.shuffled()) {
        entries.get(arm).countSyscalls(activate(arm));
      }
    }
    if (!crossover) {
      close();
    } else if (log.number() == 1) {
      activate(0).halt();
    }
    for (int arm = 0; arm < arms.size(); arm++) {
      log.measurePrimitives(arm);
    }
    return List.of(log.round());
  }

  /** An arm that cannot keep up has a latency that grows with the length of its slice. */
  private boolean queuesOutlastSlices(Sample timed) {
    Latencies latencies = timed.tally().total().successes();
    return latencies.count() > 0
        && latencies.meanNanos() * LATENCIES_PER_SLICE / 2 > length.toNanos();
  }

  @Override
  public Duration extra() {
    return log.untimed();
  }

  /** Warms the nodes, and fits the slices to the latency that this shows. */
  private void warmUp(List<WarmUp.Activation> nodes) throws IOException, InterruptedException {
    Duration slice = run.design.slice();
    WarmUp.Warmed warmed = WarmUp.run(run, 0, slice, nodes);
    Duration needed = warmed.latency().multipliedBy(LATENCIES_PER_SLICE);
    if (run.rate(0) > 0) {
      needed =
          Collections.max(
              List.of(needed, Duration.ofNanos((long) (LATENCIES_PER_SLICE * 1e9 / run.rate(0)))));
    }
    boolean asked = run.resolved.description().has(Options.SLICE);
    if (asked && slice.compareTo(needed) < 0) {
      run.doubts.add("the operations are too slow for such short slices, so leave out --slice");
    }
    // A slice waits for a stall to end, so what is discarded next holds too few of them.
    Duration forStalls =
        run.rate(0) > 0
            ? Duration.ZERO
            : Collections.min(
                List.of(warmed.stall().multipliedBy(STALLS_PER_SLICE), SLICE_AROUND_STALLS));
    Duration forBackground =
        !crossover && warmed.background() > NOTABLE_BACKGROUND
            ? SLICE_BESIDE_BACKGROUND
            : Duration.ZERO;
    Duration least =
        asked ? Duration.ZERO : Collections.max(List.of(needed, forStalls, forBackground));
    Duration whole =
        Collections.max(
            List.of(run.measuredAfter(crossover ? Duration.ZERO : warmed.spent()), least));
    double fit = (double) whole.toNanos() / Collections.max(List.of(slice, least)).toNanos();
    slices = (int) Math.max(1, Math.round(fit));
    length = whole.dividedBy(slices);
    // A slice's first operation finds the server rested, or already at work, so it must not count.
    leastLeadIn = run.flows() || run.rate(0) > 0 ? Duration.ZERO : warmed.latency();
  }

  private void startAll(List<Integer> order) throws IOException, InterruptedException {
    for (int arm : order) {
      Station station = run.twin(arms.get(arm));
      stations.put(arm, station);
      run.open(station, 0);
      run.rehearseProfile(station);
      station.setFrozen(true);
    }
  }

  private List<Map<String, String>> readBack() throws IOException, InterruptedException {
    List<Map<String, String>> states = new ArrayList<>();
    for (int arm = 0; arm < arms.size(); arm++) {
      states.add(activate(arm).readBack());
      run.warnings.addAll(
          ArmCheck.against(arms.get(0), states.get(0), arms.get(arm), states.get(arm)));
    }
    return states;
  }

  /**
   * An arm that has two slices in a row is frozen between them too, so that all slices start alike.
   */
  private Station activate(int arm) throws IOException, InterruptedException {
    if (active != null && !crossover) {
      active.setFrozen(true);
    }
    Station station = requireNonNull(stations.get(arm));
    station.activate(crossover ? arm : 0);
    active = station;
    return station;
  }

  @Override
  public void close() {
    stations.values().stream().distinct().forEach(Station::close);
    stations.clear();
    active = null;
  }
}
