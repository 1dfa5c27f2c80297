package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.base.stats.Precision;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Option;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Rate;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.internal.spec.Schedule;
import io.kerneltoll.spi.Parameters;
import io.kerneltoll.spi.Protocol;
import io.kerneltoll.spi.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Makes every choice that the user left open, before anything is measured. */
final class Designer {

  private static final Duration CROSSOVER_SLICE = Duration.ofMillis(50);

  /** Longer, since a process that has been frozen comes back to cold caches. */
  private static final Duration INTERLEAVED_SLICE = Duration.ofMillis(100);

  /** Slices grow with the loaders, whose work between slices holds up each other's requests. */
  private static final int MOST_SLICE_FACTOR = 8;

  /** Long enough for the queue behind a pause of the server to form. */
  private static final Duration QUEUEING_SLICE = Duration.ofMillis(400);

  // How many rounds to aim for. A crossover round is cheap; the others start processes.
  private static final int CROSSOVER_ROUNDS = 20;
  private static final int FRESH_ROUNDS = 6;

  /**
   * In an open loop lanes only cap the backlog, and idle ones cost an asynchronous driver nothing.
   */
  private static final int OPEN_LOOP_LANES = 1024;

  // Seconds of warm-up for a node: the limit, and what it usually takes. A budget shortens neither.
  private static final int LONGEST_WARM_UP = 60;
  private static final int USUAL_WARM_UP = 10;
  private static final int LONGEST_SLOW_WARM_UP = 180;
  private static final int USUAL_SLOW_WARM_UP = 90;

  private static final int USUAL_START = 4;
  private static final int USUAL_SLOW_START = 25;

  private Designer() {}

  static Design design(
      ResolvedDescription resolved, ScheduleChoice choice, boolean emulatedMachine) {
    Description description = resolved.description();
    List<String> notes = new ArrayList<>(List.of(choice.sentence()));
    if (!resolved.baseline().assignments().isEmpty()
        && resolved.arms().stream().skip(1).anyMatch(arm -> arm.name().equals(Settings.NONE))) {
      notes.add("The control, none, repeats the baseline's settings.");
    }
    if (MetricChoice.isCapacity(description)) {
      notes.add(
          "Capacity is the highest rate at which the p99 latency holds "
              + Quantities.format(Capacity.objective(description))
              + ". The other figures are each arm's at its own.");
    }
    shortBudget(resolved, choice.schedule()).ifPresent(notes::add);
    notes.addAll(resolved.workloadNotes());
    return Design.of(
        description,
        command(description),
        resolved.targetName(),
        resolved.targetName(),
        choice.schedule(),
        resolved.arms(),
        emulatedMachine,
        resolved.loads().stream().map(load -> load(resolved, load, choice.schedule())).toList(),
        notes);
  }

  private static Optional<String> shortBudget(ResolvedDescription resolved, Schedule schedule) {
    long warmUps =
        resolved.loads().size()
            * (schedule == Schedule.CROSSOVER
                ? 1L
                : (long) Estimate.FEWEST_ROUNDS * resolved.arms().size());
    Duration needed = usualWarmUp(resolved).multipliedBy(warmUps);
    return resolved
        .description()
        .find(Options.BUDGET)
        .filter(budget -> budget.compareTo(needed) <= 0)
        .map(
            budget ->
                "A budget of "
                    + Quantities.format(budget)
                    + " is too short: warming up alone takes about "
                    + Quantities.format(needed)
                    + ". The run goes on until it has "
                    + Estimate.FEWEST_ROUNDS
                    + " warm rounds.");
  }

  private static Duration usualWarmUp(ResolvedDescription resolved) {
    Duration usual = forAll(resolved, USUAL_WARM_UP, USUAL_SLOW_WARM_UP);
    return Collections.min(
        List.of(usual, resolved.description().find(Options.WARMUP).orElse(usual)));
  }

  /** Nodes and loaders that Kerneltoll starts may share one machine, so their times add up. */
  private static Duration forAll(ResolvedDescription resolved, int seconds, int ifSlow) {
    long nodes =
        Parameters.of(resolved.description().targetOptions())
            .count("nodes", 1, 1, Integer.MAX_VALUE);
    return Duration.ofSeconds(
        nodes * (resolved.can(Target.Capability.SLOW_WARM_UP) ? ifSlow : seconds)
            + (resolved.description().loaders() - 1L) * seconds);
  }

  /** The time that a run may take, if its rounds are not fixed. */
  static Duration budget(Description description) {
    return description.find(Options.BUDGET).orElse(Precision.LONGEST);
  }

  /** The sentence that says how long a new run will take. */
  static String forecast(ResolvedDescription resolved, Design design) {
    Description description = resolved.description();
    if (description.has(Options.PRECISION)) {
      return "It runs until the interval is within ±"
          + Quantities.formatPercentage(description.find(Options.PRECISION).orElseThrow())
          + ", for at most "
          + Progress.time(budget(description))
          + ".";
    }
    Duration warm = usualWarmUp(resolved);
    Duration start = forAll(resolved, USUAL_START, USUAL_SLOW_START);
    boolean crossover = design.schedule().equals(Schedule.CROSSOVER.toString());
    Duration needed = Duration.ZERO;
    for (int i = 0; i < design.workloads().size(); i++) {
      Design.Load load = design.workloads().get(i);
      Duration measured =
          crossover || description.has(Options.DURATION)
              ? load.duration()
              : Collections.max(List.of(load.duration(), warm));
      long turns =
          (long) Objects.requireNonNullElse(load.rounds(), Estimate.FEWEST_ROUNDS)
              * resolved.arms().size()
              * resolved.loads().get(i).plan().phases().size();
      needed =
          needed
              .plus(
                  (MetricChoice.isCapacity(description)
                          ? load.duration().multipliedBy(Capacity.USUAL_TRIALS)
                          : measured)
                      .multipliedBy(description.profiled() ? 2 * turns : turns))
              .plus(warm.plus(start).multipliedBy(crossover ? 1 : turns));
    }
    return "It will take about "
        + Progress.time(
            Collections.max(List.of(needed, description.find(Options.BUDGET).orElse(needed))))
        + (resolved.uses(Setting.Applier.BOOT) ? ", and the reboots." : ".");
  }

  /** A single load names the arm that it runs under with {@code --setting}. */
  private static String command(Description description) {
    if (!description.arms().isEmpty()) {
      return description.commandLine("run", List.of());
    }
    Description load = description;
    for (Option<?> option : description.options()) {
      load = option.topic() == Option.Topic.COMPARISON ? load.without(option) : load;
    }
    return load.with(Options.SETTINGS, description.find(Options.BASELINE).stream().toList())
        .commandLine("load", List.of());
  }

  static Design.Load load(
      ResolvedDescription resolved, ResolvedDescription.Load load, Schedule schedule) {
    Description description = resolved.description();
    Rate rate = description.find(Options.RATE).orElse(new Rate(0, 0));
    boolean crossover = schedule == Schedule.CROSSOVER;

    double duration = crossover ? 1.6 : schedule == Schedule.INTERLEAVED ? 4 : 5;
    Integer rounds = description.find(Options.ROUNDS).map(Long::intValue).orElse(null);
    if (description.has(Options.BUDGET) && !description.has(Options.PRECISION)) {
      double budget =
          description.find(Options.BUDGET).orElseThrow().toMillis() / 1e3 / resolved.loads().size();
      double turn =
          budget
              / resolved.arms().size()
              / load.plan().phases().size()
              / (crossover ? CROSSOVER_ROUNDS : FRESH_ROUNDS);

      duration =
          crossover
              ? Math.max(0.4, Math.min(4, 0.3 * turn))
              : Math.max(0.8, Math.min(120, 0.35 * turn));
    } else if (rounds == null && !description.has(Options.PRECISION)) {
      rounds = crossover ? CROSSOVER_ROUNDS : FRESH_ROUNDS;
    }
    if (MetricChoice.isCapacity(description)) {
      duration = Capacity.TRIAL_SECONDS;
    }
    if (rate.perSecond() > 0) {
      // Enough operations for a p99 in every round.
      duration = Math.max(duration, Math.min(60, 600 / rate.perSecond()));
    }
    String metric = MetricChoice.of(description, load);
    return new Design.Load(
        load.label(),
        metric,
        concurrency(resolved, load),
        description.find(Options.DURATION).orElse(tenths(duration)),
        description
            .find(Options.SLICE)
            .orElse(
                description.paced() && Metrics.isLatency(metric)
                    ? QUEUEING_SLICE
                    : (crossover ? CROSSOVER_SLICE : INTERLEAVED_SLICE)
                        .multipliedBy(Math.min(description.loaders(), MOST_SLICE_FACTOR))),
        description
            .find(Options.WARMUP)
            .orElse(forAll(resolved, LONGEST_WARM_UP, LONGEST_SLOW_WARM_UP)),
        rate.share() > 0 || description.has(Options.FLEET) ? null : rate.perSecond(),
        rounds);
  }

  private static int concurrency(ResolvedDescription resolved, ResolvedDescription.Load load) {
    Integer asked =
        resolved.description().find(Options.CONCURRENCY).map(Long::intValue).orElse(null);
    if (asked != null && asked < resolved.description().loaders()) {
      throw new BadInputException(
          "--concurrency is for all loaders together, so it must be at least --loaders.");
    }
    int usual = load.plan().concurrency();
    boolean asynchronous = resolved.target().protocol() == Protocol.CQL && usual >= 32;
    return asked != null
        ? asked
        : Math.max(
            resolved.description().loaders(),
            (resolved.description().paced() || MetricChoice.isCapacity(resolved.description()))
                    && asynchronous
                ? Math.max(usual, OPEN_LOOP_LANES)
                : usual);
  }

  private static Duration tenths(double seconds) {
    return Duration.ofMillis(100 * Math.round(seconds * 10));
  }
}
