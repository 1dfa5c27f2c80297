package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.process.Interruption;
import io.kerneltoll.internal.load.Clock;
import io.kerneltoll.internal.load.Turn;
import io.kerneltoll.internal.report.Reports;
import io.kerneltoll.internal.result.Analysis;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.JudgedResult;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.site.Site;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Rate;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.internal.spec.Schedule;
import io.kerneltoll.spi.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one workload once, under the baseline's settings, and compares nothing. */
public final class SingleLoad {
  private SingleLoad() {}

  /** What came of it. */
  public record Loaded(Design design, JudgedResult result) {}

  /**
   * Runs it for the description's duration or operations, after its warm-up.
   *
   * @param out a result folder to write, if any
   */
  public static Loaded run(Description given, @Nullable Path out, Consumer<String> sink) {
    if (given.has(Options.OPS) == given.has(Options.DURATION)) {
      throw new BadInputException("Give either --ops or --duration.");
    }
    Description description =
        given.has(Options.OPS) && !given.has(Options.WARMUP)
            ? given.with(Options.WARMUP, Duration.ZERO)
            : given;
    if (out != null) {
      ResultFolder.requireUnused(out);
    }
    return withStation(
        description,
        sink,
        (run, station, state) -> {
          if (run.design.rate() == null) {
            run.design =
                run.design.withRate(
                    Capacity.of(run, station)
                        * description.find(Options.RATE).orElseThrow().share());
          }
          RoundLog log = new RoundLog(run, 1);
          List<Plan.Phase> phases = run.load.plan().phases();
          for (int phase = 0; phase < phases.size(); phase++) {
            if (run.open(station, phase)) {
              RoundLog.Entry entry = log.begin(0, phase, state);
              if (entry.measure(station, ready(run, station, phase), false).tally().gaveUp()) {
                break;
              }
              if (description.find(Options.COUNT_SYSCALLS).orElse(run.resolved.fresh())) {
                entry.countSyscalls(station);
              }
            }
          }
          return result(run, log.round(), out);
        });
  }

  /** The highest rate that holds the description's objective. */
  public static double capacity(Description description, Consumer<String> sink) {
    if (description.has(Options.RATE)) {
      throw new BadInputException("capacity searches for the rate, so it takes no --rate.");
    }
    return withStation(
        description.with(Options.RATE, new Rate(0, 1)),
        sink,
        (run, station, state) -> {
          double capacity = Capacity.of(run, station);
          run.warnings.forEach(warning -> sink.accept("Warning: " + warning));
          return capacity;
        });
  }

  /** Settles and warms up for a phase, and returns the turn to measure. */
  private static Turn ready(WorkloadRun run, Station station, int phase)
      throws IOException, InterruptedException {
    long operations = run.resolved.description().find(Options.OPS).orElse(0L);
    if (phase > 0) {
      station.settle();
    }
    if (run.load.plan().phases().get(phase).count() > 0) {
      return run.wholeTurn(phase, run.design.duration());
    }
    if (run.design.warmup().isZero()) {
      run.markCold();
    } else if (!run.resolved.description().has(Options.WARMUP)) {
      run.progress.doing("Warming up");
      WarmUp.run(run, phase, station);
    } else {
      run.progress.doing("Warming up");
      station.run(
          Turn.timed(
              phase, Duration.ZERO, run.design.warmup(), run.rate(phase), Meter.Kind.NOTHING),
          () -> {});
    }
    if (operations == 0) {
      run.progress.expect(run.design.duration());
    }
    run.progress.doing("Running " + run.load.label());
    return operations > 0
        ? Turn.counted(phase, operations, run.rate(phase))
        : Turn.timed(
            phase, Duration.ZERO, run.design.duration(), run.rate(phase), Meter.Kind.TIMED);
  }

  private static Loaded result(WorkloadRun run, Round round, @Nullable Path out)
      throws IOException, InterruptedException {
    Design design =
        Designer.design(
                run.resolved,
                new ScheduleChoice(Schedule.SEQUENTIAL, "it is a single load"),
                run.site.emulated())
            .with(run.design.withRounds(1));
    if (out == null) {
      Analysis analysis = new Analysis(design);
      analysis.add(round);
      return new Loaded(design, analysis.result(Map.of()));
    }
    ResultFolder folder = ResultFolder.create(out, design, Runner.hosts(run.site));
    folder.add(round);
    JudgedResult result = folder.resultWithLogs();
    Reports.write(result, out);
    return new Loaded(design, result);
  }

  /** With its one arm as the baseline. */
  private static Description alone(Description description) {
    if (description.arms().size() + (description.has(Options.BASELINE) ? 1 : 0) > 1) {
      throw new BadInputException("This command runs under one arm. Join its settings with +.");
    }
    return description.arms().isEmpty()
        ? description
        : description.without(Options.SETTINGS).with(Options.BASELINE, description.arms().get(0));
  }

  private interface Work<T> {
    T run(WorkloadRun run, Station station, Map<String, String> readBack)
        throws IOException, InterruptedException;
  }

  private static <T> T withStation(Description description, Consumer<String> sink, Work<T> work) {
    MetricChoice.check(description);
    ResolvedDescription resolved = ResolvedDescription.of(alone(description));
    ResolvedDescription.Load load = resolved.onlyLoad();
    Progress progress = new Progress(Clock.SYSTEM, sink);
    return Interruption.guard(
        () -> {
          try (Site site = Sites.open(description, resolved.arms(), progress::say)) {
            ScheduleChoice.requirePossible(resolved, site);
            resolved.workloadNotes().forEach(progress::say);

            WorkloadRun run =
                new WorkloadRun(
                    resolved,
                    load,
                    Designer.load(resolved, load, Schedule.SEQUENTIAL),
                    site,
                    progress,
                    Equipment.REAL);
            progress.doing("Starting " + resolved.targetName());
            Map<String, String> state =
                new TreeMap<>(site.enter(resolved.baseline(), load.label(), 1));
            try (run;
                Station station = run.station(resolved.arms())) {
              station.activate(0);
              state.putAll(station.readBack());
              return work.run(run, station, state);
            }
          }
        });
  }
}
