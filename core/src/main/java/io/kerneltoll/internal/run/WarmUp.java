package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.load.Clock;
import io.kerneltoll.internal.load.Turn;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.result.Usage;
import io.kerneltoll.spi.Plan;
import io.kerneltoll.spi.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells when a node is warm: its throughput has stopped climbing, and its JIT compilers and the
 * loader's have gone quiet. Throughput alone plateaus for seconds while a compiler works.
 */
final class WarmUp {
  private static final int FEWEST_WINDOWS = 6;
  private static final double FLAT = 1.02;

  /**
   * The windows in each of the two stretches that are compared, once there are three times as many.
   */
  private static final int LONGEST_STRETCH = 6;

  /** A climb that a noisy machine does not feign. */
  private static final double STEEP = 1.1;

  private static final double QUIET_COMPILER = 0.2;
  private static final Duration REST = Duration.ofMillis(100);

  /** The share of a CPU above which a compiler still has a backlog. */
  private static final double BUSY_COMPILER = 0.5;

  /** A rarer stall cannot keep step with the slices. */
  private static final double FREQUENT = 0.8;

  private final List<Sample> windows = new ArrayList<>();
  private final List<Double> silences = new ArrayList<>();
  private boolean levelledOff;

  /** Gives one node the machine. */
  interface Activation {
    Station take() throws IOException, InterruptedException;
  }

  /**
   * What a warm-up showed.
   *
   * @param spent on each node
   * @param latency the mean of the slowest type of operation, towards the end
   * @param stall the longest time without an answer, as one slice in five had it then
   * @param background the share of a server's CPU time that went to work which it had put off
   */
  record Warmed(Duration spent, Duration latency, Duration stall, double background) {
    static final Warmed NOT = new Warmed(Duration.ZERO, Duration.ZERO, Duration.ZERO, 0);
  }

  /** Warms a node whose measured turn is not sliced, and returns how long that took. */
  static Duration run(WorkloadRun run, int phase, Station station)
      throws IOException, InterruptedException {
    return run(run, phase, run.design.warmup(), List.of(() -> station)).spent();
  }

  /**
   * Warms the nodes in turns and for the same time, until all are warm or the limit is reached. The
   * load comes in slices with a lead-in, as it will be measured: a path that the warm-up left out
   * would have the JIT start over in the first round.
   */
  static Warmed run(WorkloadRun run, int phase, Duration slice, List<Activation> nodes)
      throws IOException, InterruptedException {
    Duration limit = run.design.warmup();
    if (limit.isZero()) {
      run.markCold();
      return Warmed.NOT;
    }
    if (run.load.plan().has(Plan.Trait.SLOW_OPERATIONS)) {
      // Windows of a few slow operations are too coarse to show a trend.
      Duration once = Collections.min(List.of(limit, run.design.duration()));
      for (Activation node : nodes) {
        node.take()
            .runOrFail(Turn.timed(phase, Duration.ZERO, once, run.rate(phase), Meter.Kind.TIMED));
      }
      return Warmed.NOT;
    }
    Duration usual =
        run.resolved.can(Target.Capability.SLOW_WARM_UP)
            ? Duration.ofSeconds(2)
            : Duration.ofMillis(500);
    Duration window = Collections.min(List.of(usual, limit.dividedBy(FEWEST_WINDOWS)));
    Turn turn = run.slice(phase, Collections.min(List.of(slice, window)), Meter.Kind.TIMED);
    List<WarmUp> histories = nodes.stream().map(node -> new WarmUp()).toList();
    Duration spent = Duration.ZERO;
    while (spent.plus(window).compareTo(limit) <= 0 && !histories.stream().allMatch(WarmUp::warm)) {
      spent = spent.plus(window);
      Duration rested = Duration.ZERO;
      Duration longestRest = Collections.min(List.of(window.multipliedBy(2), limit.minus(spent)));
      for (int i = 0; i < nodes.size(); i++) {
        Station station = histories.get(i).load(nodes.get(i), turn, window, run.progress.clock());
        rested = rested.plus(histories.get(i).rest(station::rest, longestRest));
      }
      spent = spent.plus(rested.dividedBy(nodes.size()));
      run.progress.remind();
    }
    Station first = nodes.get(0).take();
    if (run.pilot.redesigns(phase, new Usage(sum(histories.get(0).stretch(0)), first.readBack()))) {
      Warmed again = run(run, phase, slice, nodes);
      return new Warmed(
          spent.plus(again.spent()), again.latency(), again.stall(), again.background());
    }
    if (histories.stream().anyMatch(WarmUp::cold)) {
      run.warnings.add(
          "The warm-up of "
              + run.load.label()
              + " reached its limit of "
              + Quantities.format(limit)
              + " while throughput was still climbing or code was still being compiled.");
      run.doubts.add("the warm-up was unfinished, so raise --warmup");
    }
    return new Warmed(
        spent,
        Collections.max(histories.stream().map(WarmUp::slowestLatency).toList()),
        Collections.max(histories.stream().map(WarmUp::stall).toList()),
        Collections.max(histories.stream().map(WarmUp::background).toList()));
  }

  /** Adds a window of such turns, and returns the station that took them. */
  private Station load(Activation node, Turn turn, Duration window, Clock clock)
      throws IOException, InterruptedException {
    long end = clock.nanos() + window.toNanos();
    Sample sum = Sample.NONE;
    Station station;
    do {
      station = node.take();
      Sample sample = station.runOrFail(turn);
      silences.add(sample.silenceMicros());
      sum = sum.then(sample);
    } while (clock.nanos() < end);
    // Each round asks for them, and the first asking makes a JVM throw compiled code away.
    station.statistics();
    add(sum);
    return station;
  }

  void add(Sample window) {
    windows.add(window);
  }

  /** Leaves a node idle for a time. */
  interface Idle {
    Sample rest(Duration length) throws IOException, InterruptedException;
  }

  /**
   * Leaves the node idle until its compiler has caught up, and returns how long that took. Under
   * load the compiler is one of a hundred runnable threads, so it gets too little CPU to finish,
   * and would even seem quiet.
   */
  Duration rest(Idle node, Duration longest) throws IOException, InterruptedException {
    int last = windows.size() - 1;
    Duration rested = Duration.ZERO;
    boolean busy = windows.get(last).server().orZero(Counts.COMPILER) > 0;
    while (busy && rested.plus(REST).compareTo(longest) <= 0) {
      Sample idle = node.rest(REST);
      windows.set(last, windows.get(last).then(idle));
      rested = rested.plus(REST);
      busy = idle.server().orZero(Counts.COMPILER) > BUSY_COMPILER * REST.toNanos() / 1e3;
    }
    return rested;
  }

  /** Once level, it stays so: several noisy nodes are seldom level at the same moment. */
  boolean warm() {
    if (!quiet()) {
      return false;
    }
    levelledOff |= throughput(0).getAverage() <= FLAT * throughput(1).getAverage() + noise();
    return levelledOff;
  }

  /** The standard error of the step between two stretches, from the later one's ups and downs. */
  private double noise() {
    double[] last = stretch(0).stream().mapToDouble(each -> each.tally().throughput()).toArray();
    return Math.sqrt(
        IntStream.range(1, last.length)
                .mapToDouble(i -> Math.pow(last[i] - last[i - 1], 2))
                .average()
                .orElse(0)
            / last.length);
  }

  /** Whether there is evidence that it is not warm, beyond what noise gives. */
  boolean cold() {
    return !quiet()
        || (!warm()
            && throughput(0).getMin() > throughput(1).getMax()
            && throughput(0).getAverage() > STEEP * throughput(1).getAverage());
  }

  private boolean quiet() {
    if (windows.size() < FEWEST_WINDOWS) {
      return false;
    }
    Sample last = sum(stretch(0));
    return last.server().orZero(Counts.COMPILER) + last.client().orZero(Counts.COMPILER)
        < QUIET_COMPILER * last.tally().elapsedNanos() / 1e3;
  }

  private Duration stall() {
    List<Double> last = silences.stream().skip(silences.size() * 2L / 3).sorted().toList();
    return Duration.ofNanos(Math.round(1e3 * last.get((int) (FREQUENT * last.size()))));
  }

  private double background() {
    Counts server = sum(windows).server();
    return server.orZero(Counts.BACKGROUND) / Math.max(1, server.orZero(Counts.CPU));
  }

  private Duration slowestLatency() {
    return Duration.ofNanos(
        (long)
            sum(stretch(0)).tally().types().stream()
                .filter(type -> type.successes().count() > 0)
                .mapToDouble(type -> type.successes().meanNanos())
                .max()
                .orElse(0));
  }

  private DoubleSummaryStatistics throughput(int back) {
    return stretch(back).stream()
        .mapToDouble(each -> each.tally().throughput())
        .summaryStatistics();
  }

  private List<Sample> stretch(int back) {
    int size = Math.max(1, Math.min(LONGEST_STRETCH, windows.size() / 3));
    return windows.subList(windows.size() - (back + 1) * size, windows.size() - back * size);
  }

  private static Sample sum(List<Sample> samples) {
    return samples.stream().reduce(Sample.NONE, Sample::then);
  }
}
