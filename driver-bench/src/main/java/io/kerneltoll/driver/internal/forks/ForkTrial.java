package io.kerneltoll.driver.internal.forks;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.base.stats.Better;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.base.stats.Precision;
import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.load.Clock;
import io.kerneltoll.internal.report.Reports;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.FolderLock;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.run.Progress;
import io.kerneltoll.internal.run.Rig;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Schedule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A randomised trial of JMH benchmarks. JMH's own error treats iterations as independent, though
 * those of one JVM share its luck in compilation and layout. Here a round is one fresh fork for
 * each arm, and each benchmark is a workload.
 */
public final class ForkTrial {
  private static final int USUAL_ROUNDS = 6;

  /** With fewer, an interval widens by more than longer forks would narrow it. */
  private static final int ENOUGH_ROUNDS = 4;

  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(60);
  private static final Duration LONGEST_SLOW_WARM_UP = Duration.ofMinutes(3);

  private static final Duration LONG_TURN = Duration.ofSeconds(1);

  private final Description description;
  private final Wish wish;
  private final Forks forks;
  private final Consumer<String> progress;
  private final long started = System.nanoTime();
  private final List<String> notes = new ArrayList<>();

  /**
   * What a description cannot say.
   *
   * @param classPath that of every arm; null for none, and so for Kerneltoll's own benchmarks
   * @param better the direction of the metric
   * @param options JMH's own, with the pattern of benchmarks
   */
  public record Wish(@Nullable String classPath, @Nullable Better better, List<String> options) {
    private List<String> words() {
      return Stream.of(
              classPath == null ? List.<String>of() : List.of("--class-path", classPath),
              better == null ? List.<String>of() : List.of("--better", better.toString()),
              options.isEmpty() ? List.<String>of() : List.of("--"),
              options)
          .flatMap(List::stream)
          .toList();
    }
  }

  private ForkTrial(Description description, Wish wish, Forks forks, Consumer<String> progress) {
    this.description = description;
    this.wish = wish;
    this.forks = forks;
    this.progress = progress;
  }

  /** Runs every round into a result folder, and writes the reports after each. */
  public static void run(Description given, Wish wish, Path out, Consumer<String> sink)
      throws IOException, InterruptedException {
    Description description = given.seeded();
    if (description.find(Options.SCHEDULE).equals(Optional.of(Schedule.CROSSOVER))) {
      throw new BadInputException(
          "Each arm of jmh has its own forks, so --schedule is interleaved or sequential.");
    }
    if (wish.better() != null && !description.has(Options.METRIC)) {
      throw new BadInputException("--better needs a --metric.");
    }
    wish.options().forEach(Secrets::learn);
    JmhOptions options = JmhOptions.parse(wish.options());
    ForkArms arms =
        new ForkArms(
            description,
            wish.classPath() == null
                ? ClassPath.NONE
                : ClassPath.parse("--class-path", wish.classPath()));
    Catalogue catalogue = new Catalogue(arms, options);
    List<Subject> subjects = catalogue.subjects();
    ResultFolder.requireUnused(out);
    Consumer<String> progress = line -> sink.accept(Secrets.redact(line));
    FolderLock lock = FolderLock.take(out);
    try (lock;
        Databases databases =
            new Databases(description, arms, apart(description, subjects), progress)) {
      ForkTrial trial =
          new ForkTrial(
              description,
              wish,
              new Forks(arms, options, databases, out.resolve("forks")),
              progress);
      catalogue.uncompared().ifPresent(trial.notes::add);
      trial.run(subjects, out);
    }
  }

  /**
   * Where the scheduler puts threads that wake each other can treble their CPU time. But fewer CPUs
   * would hide what a build gains by using more of them, or loses to their contention.
   */
  private static boolean apart(Description description, List<Subject> subjects) {
    return description.find(Options.METRIC).filter(Metrics::isCpu).isPresent()
        && subjects.stream().allMatch(Subject::singleThreaded);
  }

  private void run(List<Subject> subjects, Path out) throws IOException, InterruptedException {
    Duration limit =
        description
            .find(Options.WARMUP)
            .orElse(forks.arms().slowToWarm() ? LONGEST_SLOW_WARM_UP : LONGEST_WARM_UP);
    List<Pilot> pilots = new ArrayList<>();
    for (Subject subject : subjects) {
      Question question =
          new Question(description.find(Options.METRIC).orElse(subject.score()), wish.better());
      pilots.add(
          Pilot.fly(
              forks,
              subject,
              question,
              limit,
              prefix(pilots.size(), subjects.size()) + "pilot",
              progress));
    }
    if (!description.targetOptions().isEmpty() && forks.databases().target().isEmpty()) {
      throw new BadInputException(
          "--"
              + description.targetOptions().keySet().iterator().next()
              + " would change nothing: no benchmark connects through Database.session() or Database.dataSource().");
    }
    if (!counted() && !forks.options().parsed().getMeasurementIterations().hasValue()) {
      Duration each = left().dividedBy((long) pilots.size() * forks.arms().size() * ENOUGH_ROUNDS);
      pilots.replaceAll(pilot -> pilot.allowed(each));
    }
    Schedule schedule = schedule(pilots);
    ResultFolder folder =
        ResultFolder.create(
            out, design(pilots, schedule), Map.of("local", Host.read(LocalMachine.THIS)));
    folder.design().notes().forEach(progress);
    // The pilots' time is booked to the first benchmark.
    long since = started;
    for (int index = 0; index < pilots.size(); index++) {
      Design.Load load = folder.design().workloads().get(index);
      int later = pilots.size() - index - 1;
      long now = System.nanoTime();
      new Rig(
              load.name(),
              folder.design().seed(),
              forks.arms().size(),
              new Progress(Clock.SYSTEM, progress),
              since)
          .run(
              new ForkTurns(
                  forks,
                  pilots.get(index),
                  schedule,
                  description.profiled(),
                  prefix(index, pilots.size())),
              new Rig.Length(
                  0, load.rounds(), left().dividedBy(later + 1L).plusNanos(now - since), later),
              new Ledger(folder, load));
      since = System.nanoTime();
    }
  }

  /** Whether the rounds are a number, and not what a budget or a precision asks for. */
  private boolean counted() {
    return !description.has(Options.BUDGET) && !description.has(Options.PRECISION);
  }

  private Duration left() {
    return description
        .find(Options.BUDGET)
        .orElse(Precision.LONGEST)
        .minusNanos(System.nanoTime() - started);
  }

  private static String prefix(int index, int subjects) {
    return subjects == 1 ? "" : "benchmark-" + (index + 1) + "-";
  }

  private Schedule schedule(List<Pilot> pilots) {
    Optional<String> solitary =
        pilots.stream().flatMap(pilot -> pilot.solitary().stream()).findFirst();
    Schedule schedule =
        description
            .find(Options.SCHEDULE)
            .orElse(solitary.isEmpty() ? Schedule.INTERLEAVED : Schedule.SEQUENTIAL);
    String round = "A round is one fresh JMH fork for each arm";
    if (schedule == Schedule.INTERLEAVED) {
      boolean slow =
          pilots.stream()
              .anyMatch(pilot -> pilot.subject().iterations().time().compareTo(LONG_TURN) >= 0);
      notes.add(
          round
              + ", and they take turns by iteration."
              + (slow
                  ? " Many short iterations are sharper than a few long ones: try -r 100ms -i 40."
                  : ""));
    } else {
      notes.add(
          round
              + ", one after another"
              + solitary
                  .filter(reason -> !description.has(Options.SCHEDULE))
                  .map(
                      reason ->
                          ", because "
                              + reason
                              + ". If that cannot be, --schedule interleaved is sharper.")
                  .orElse("."));
    }
    return schedule;
  }

  private Design design(List<Pilot> pilots, Schedule schedule) {
    notes.addAll(forks.arms().twins());
    forks.databases().placement().ifPresent(notes::add);
    pilots.forEach(pilot -> notes.addAll(pilot.notes()));
    List<String> patterns = forks.options().parsed().getIncludes();
    return Design.of(
        description,
        description.commandLine("jmh", wish.words()),
        forks.databases().target().map(name -> "JMH on " + name).orElse("JMH"),
        patterns.isEmpty() ? "every benchmark" : String.join(", ", patterns),
        schedule,
        forks.arms().all(),
        false,
        pilots.stream()
            .map(
                pilot ->
                    new Design.Load(
                        pilot.subject().name(),
                        pilot.question().metric(),
                        0,
                        Duration.ZERO,
                        Duration.ZERO,
                        Duration.ZERO,
                        0.0,
                        rounds(pilot)))
            .toList(),
        notes);
  }

  /** Null where the budget decides. */
  private @Nullable Integer rounds(Pilot pilot) {
    if (!counted()) {
      return null;
    }
    return description
        .find(Options.ROUNDS)
        .map(Long::intValue)
        .orElse(pilot.fixedCount() ? Estimate.FEWEST_ROUNDS : USUAL_ROUNDS);
  }

  /** Keeps one benchmark's rounds. */
  private record Ledger(ResultFolder folder, Design.Load load) implements Rig.Ledger {
    @Override
    public void planned(int rounds) throws IOException {
      folder.update(folder.design().with(load.withRounds(rounds)));
      Reports.write(folder.result(), folder.path());
    }

    @Override
    public void add(List<Round> rounds) throws IOException {
      for (Round round : rounds) {
        folder.add(round);
      }
      Reports.write(folder.result(), folder.path());
    }

    @Override
    public int needed(int done) {
      return folder.design().description().has(Options.PRECISION)
          ? folder.analysis().roundsNeeded(load.name(), done)
          : Integer.MAX_VALUE;
    }
  }
}
