package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.profile.Sampled;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.load.Tally;
import io.kerneltoll.internal.load.Timeline;
import io.kerneltoll.internal.load.Turn;
import io.kerneltoll.internal.result.Measurement;
import io.kerneltoll.internal.result.Point;
import io.kerneltoll.internal.result.Profile;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Gathers a round's measurements as they are taken. */
final class RoundLog {
  private static final long STATISTICS_NANOS = 1_000_000_000;

  private final WorkloadRun run;
  private final int number;
  private final long startedMillis = System.currentTimeMillis();
  private final List<Measurement> earlier = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Map<String, Double>> primitives = new LinkedHashMap<>();
  private final List<Profile> profiles = new ArrayList<>();
  private double loadSeconds;
  private long untimedNanos;

  RoundLog(WorkloadRun run, int number) {
    this.run = run;
    this.number = number;
  }

  int number() {
    return number;
  }

  /** The time spent on what only the first rounds do. */
  Duration untimed() {
    return Duration.ofNanos(untimedNanos);
  }

  /** Takes up a round that an earlier start of Kerneltoll began. */
  void resume(Round partial) {
    earlier.addAll(partial.measurements());
    primitives.putAll(partial.primitiveNanos());
    profiles.addAll(partial.profiles());
    loadSeconds = partial.loadSeconds();
    run.warnings.addAll(partial.warnings());
    run.doubts.addAll(partial.doubts());
  }

  /** What was read back from an arm, if it has been measured. */
  Optional<Map<String, String>> readBack(int arm) {
    return measurements().stream()
        .filter(each -> each.arm().equals(run.resolved.nameOf(arm)))
        .map(Measurement::readBack)
        .findFirst();
  }

  /** Starts an arm's measurement of a phase. */
  Entry begin(int arm, int phase, Map<String, String> readBack) {
    Entry entry = new Entry(arm, phase, readBack);
    entries.add(entry);
    return entry;
  }

  /** Measures what kernel events cost under an arm, in the first round, while nothing else runs. */
  void measurePrimitives(int arm) throws IOException, InterruptedException {
    if (number == 1) {
      long start = run.progress.clock().nanos();
      Map<String, Double> costs = run.site.primitiveNanos(run.resolved.arms().get(arm));
      if (!costs.isEmpty()) {
        primitives.put(run.resolved.nameOf(arm), costs);
      }
      untimedNanos += run.progress.clock().nanos() - start;
    }
  }

  /** Makes an arm the active one of its station. */
  interface Stations {
    Station activate(int arm) throws IOException, InterruptedException;
  }

  /** Under {@code --profile}, gives arms further turns in this order, in which they are sampled. */
  void profile(List<Integer> order, Stations stations, Turn turn)
      throws IOException, InterruptedException {
    if (!run.resolved.description().profiled()) {
      return;
    }
    Profiling profiling =
        new Profiling(
            run.phaseName(turn.phase()),
            turn.duration().multipliedBy(2L * order.size()),
            run.progress::sayOnce);
    List<Integer> arms = order.stream().distinct().toList();
    for (int arm : arms) {
      for (Map.Entry<String, Sampled> side : stations.activate(arm).sides().entrySet()) {
        profiling.start(side.getKey(), side.getValue());
      }
    }
    for (int arm : profiling.sampling() ? order : List.<Integer>of()) {
      Station station = stations.activate(arm);
      Sample sample = station.runOrFail(turn);
      String name = run.resolved.nameOf(arm);
      profiling.add(station.server(), name, sample.server(), sample.operations());
      profiling.add(station.client(), name, sample.client(), sample.operations());
    }
    for (int arm : arms) {
      for (Sampled side : stations.activate(arm).sides().values()) {
        profiling.stop(side);
      }
    }
    profiles.addAll(profiling.profiles());
  }

  private List<Measurement> measurements() {
    return Stream.concat(earlier.stream(), entries.stream().map(Entry::measurement)).toList();
  }

  Round round() {
    return new Round(
        run.load.label(),
        number,
        startedMillis,
        loadSeconds,
        0,
        measurements(),
        List.copyOf(run.warnings),
        List.copyOf(run.doubts),
        primitives,
        List.copyOf(profiles));
  }

  /** One arm in one phase. */
  final class Entry {
    private final int arm;
    private final int phase;
    private final Map<String, String> readBack;
    private final List<Point> throughput = new ArrayList<>();
    private final Map<String, List<Point>> server = new TreeMap<>();
    private Sample timed = Sample.NONE;
    private Sample untimed = Sample.NONE;
    private JvmReading jvms = JvmReading.NONE;
    private double thoroughOperations;

    private Entry(int arm, int phase, Map<String, String> readBack) {
      this.arm = arm;
      this.phase = phase;
      this.readBack = readBack;
    }

    /** Runs a turn on an active station, and follows the server's statistics through a long one. */
    Sample measure(Station station, Turn turn, boolean failFast)
        throws IOException, InterruptedException {
      beginJvms(station);
      Statistics statistics = new Statistics(station, turn.duration().toNanos() / 100);
      Sample sample =
          failFast
              ? station.runOrFail(turn, statistics::poll)
              : station.run(turn, statistics::poll);
      statistics.take();
      add(sample);
      endJvms(station);
      return sample;
    }

    /** Reads an active station's JVMs before the arm's first turn. */
    void beginJvms(Station station) throws IOException, InterruptedException {
      jvms = station.jvms();
    }

    /** And after its last. */
    void endJvms(Station station) throws IOException, InterruptedException {
      timed = timed.then(station.jvms().since(jvms));
    }

    Sample timed() {
      return timed;
    }

    /** Adds a turn that has been run. */
    void add(Sample sample) {
      timed = timed.then(sample);
      if (sample.server().plus(sample.client()).orZero(Counts.BUSIEST_THREAD) > 0) {
        thoroughOperations += sample.operations();
      }
      double seconds = sample.tally().elapsedNanos() / 1e9;
      Timeline.Buckets buckets = sample.tally().timeline();
      double width = buckets.widthNanos() / 1e9;
      int whole = buckets.counts().isEmpty() ? 0 : (int) (seconds / width);
      for (int i = 0; whole > 1 && i < whole; i++) {
        throughput.add(
            new Point(
                loadSeconds + (i + 0.5) * width,
                i < buckets.counts().size() ? buckets.counts().get(i) / width : 0));
      }
      if (whole <= 1) {
        throughput.add(new Point(loadSeconds + seconds / 2, sample.tally().throughput()));
      }
      loadSeconds += seconds;
    }

    /** Notes how the server's statistics grew over so many seconds of load, up to now. */
    void addStatistics(Map<String, Double> before, Map<String, Double> after, double seconds) {
      addStatistics(before, after, seconds, loadSeconds);
    }

    private void addStatistics(
        Map<String, Double> before, Map<String, Double> after, double seconds, double end) {
      Counts.between(before, after)
          .values()
          .forEach(
              (name, growth) ->
                  server
                      .computeIfAbsent(name, key -> new ArrayList<>())
                      .add(new Point(end - seconds / 2, growth / seconds)));
    }

    /** Counts system calls on an active station, in as many rounds as an interval needs. */
    void countSyscalls(Station station) throws IOException, InterruptedException {
      Optional<Turn> turn = run.syscallTurn(phase);
      if (turn.isPresent() && countsSyscalls()) {
        long start = run.progress.clock().nanos();
        untimed = run.uncountable != null ? run.uncountable : station.run(turn.get(), () -> {});
        if (Stream.of(untimed.server(), untimed.client())
            .allMatch(counts -> counts.absent().containsKey(Counts.SYSCALLS))) {
          run.uncountable = new Sample(Tally.NONE, untimed.servers(), untimed.loaders());
        }
        untimedNanos += run.progress.clock().nanos() - start;
      }
    }

    Measurement measurement() {
      return new Measurement(
          run.resolved.nameOf(arm),
          run.phaseName(phase),
          run.load.plan().phases().get(phase).operations(),
          timed.extendedFrom(thoroughOperations),
          untimed,
          throughput,
          server,
          readBack);
    }

    private final class Statistics {
      private final Station station;
      private final long everyNanos;
      private final long start = run.progress.clock().nanos();
      private long lastNanos = start;
      private Map<String, Double> last;

      Statistics(Station station, long everyNanos) throws IOException, InterruptedException {
        this.station = station;
        this.everyNanos = Math.max(STATISTICS_NANOS, everyNanos);
        last = station.statistics();
      }

      void poll() throws IOException, InterruptedException {
        if (run.progress.clock().nanos() - lastNanos
            >= Math.max(everyNanos, (lastNanos - start) / 100)) {
          take();
        }
      }

      void take() throws IOException, InterruptedException {
        Map<String, Double> now = station.statistics();
        long nanos = run.progress.clock().nanos();
        addStatistics(last, now, (nanos - lastNanos) / 1e9, loadSeconds + (nanos - start) / 1e9);
        last = now;
        lastNanos = nanos;
      }
    }
  }

  boolean countsSyscalls() {
    return number <= Estimate.FEWEST_ROUNDS
        && run.resolved.description().find(Options.COUNT_SYSCALLS).orElse(true);
  }
}
