package io.kerneltoll.driver.internal.tune;

import io.kerneltoll.BadInputException;
import io.kerneltoll.coalescer.Transport;
import io.kerneltoll.driver.internal.cql.Coalescing;
import io.kerneltoll.driver.internal.cql.DriverFile;
import io.kerneltoll.internal.base.process.Scratch;
import io.kerneltoll.internal.base.text.AtomicFiles;
import io.kerneltoll.internal.result.Analysis;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.JudgedResult;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.run.Runner;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.spec.Arrivals;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Rate;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.spi.Endpoint;
import io.kerneltoll.spi.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the driver's best configuration for a goal, in two experiments. The first has an arm for
 * every single change, and only nominates. The answer comes from the second, on fresh processes, so
 * that picking the best of many cannot flatter it.
 */
public final class Tuner {
  private static final double SEARCH_SHARE = 0.4;
  private static final Duration USUAL_BUDGET = Duration.ofMinutes(4);
  private static final Duration LONGEST_ALLOWANCE = Duration.ofSeconds(1);

  private final Wish wish;
  private final Consumer<String> progress;

  /**
   * What is asked of the tuner.
   *
   * @param allowance the median latency that a change may add
   * @param rounds of the confirmation; null for as many as fit the budget
   */
  public record Wish(
      Goal goal, Set<Knob> knobs, Optional<Duration> allowance, @Nullable Long rounds) {}

  private Tuner(Wish wish, Consumer<String> progress) {
    this.wish = wish;
    this.progress = progress;
  }

  /**
   * Searches, confirms, and writes the confirmation's result folder with the search's files in it.
   *
   * @param description has no arms. Its baseline holds for every candidate
   */
  public static Tuning run(Description description, Wish wish, Path out, Consumer<String> progress)
      throws IOException {
    ResultFolder.requireUnused(out);
    return new Tuner(wish, progress).run(ResolvedDescription.of(description), out);
  }

  private Tuning run(ResolvedDescription resolved, Path out) throws IOException {
    check(resolved);
    Goal goal = wish.goal();
    if (goal == Goal.CPU && !resolved.fresh() && !resolved.description().has(Options.PID)) {
      throw new BadInputException(
          "--goal cpu counts the server's CPU too, which cannot be read here. Name its processes with --pid, or use --goal client-cpu.");
    }
    Description description = resolved.description().with(Options.METRIC, goal.metric());
    if (description.has(Options.RATE) && !description.has(Options.ARRIVALS)) {
      // Evenly spaced requests flatter a coalescer's batches, and the tail.
      description = description.with(Options.ARRIVALS, Arrivals.POISSON);
    }
    Duration budget = description.find(Options.BUDGET).orElse(USUAL_BUDGET);
    long start = System.nanoTime();
    List<Candidate> candidates = candidates(description, resolved.onlyLoad().plan());
    progress.accept("Measuring " + candidates.size() + " candidates");
    Search search;
    Design.Load load;
    try (Scratch scratch = Scratch.create()) {
      Description all =
          withArms(description, candidates.stream().skip(1).map(Candidate::arm))
              .with(Options.BUDGET, Duration.ofMillis(Math.round(budget.toMillis() * SEARCH_SHARE)))
              .with(Options.COUNT_SYSCALLS, false);
      search =
          Search.of(
              candidates,
              Runner.run(all, scratch.path(), false, progress).summary(),
              goal,
              wish.allowance());
      load = ResultFolder.open(scratch.path()).design().workloads().get(0);
    }
    AtomicFiles.write(
        Files.createDirectories(out).resolve("frontier.svg"), FrontierChart.render(search));
    Duration left =
        Duration.ofSeconds(
            Math.max(
                1 + budget.toSeconds() / 4,
                budget.minusNanos(System.nanoTime() - start).toSeconds()));
    JudgedResult confirmed =
        Runner.run(confirmation(description, load, search.nominees(), left), out, false, progress);
    Analysis rounds = ResultFolder.open(out).analysis();
    List<Step> steps =
        Step.of(
            search.nominees(),
            confirmed.summary().comparisons(),
            // Flat out, the arms' latencies are those of different loads.
            (arm, metric) ->
                metric.equals(Metrics.P50) && Objects.equals(load.rate(), 0.0)
                    ? new double[0]
                    : rounds.values(load.name(), arm, metric));
    boolean fromFile = description.targetOptions().containsKey(Endpoint.DRIVER_CONFIG);
    Tuning tuning = new Tuning(goal, search, confirmed, steps, wish.allowance(), fromFile);
    AtomicFiles.write(out.resolve("tune.json"), tuning.json());
    return tuning;
  }

  /** It offers the load that the search settled on, and adds one nominee with each arm. */
  private Description confirmation(
      Description description, Design.Load searched, List<Candidate> nominees, Duration left) {
    progress.accept(
        "Confirming "
            + nominees.stream().map(Candidate::toString).collect(Collectors.joining(", "))
            + " on fresh processes");
    Description next =
        withArms(
            description,
            IntStream.rangeClosed(1, nominees.size())
                .mapToObj(count -> arm(nominees.subList(0, count))));
    double rate = Objects.requireNonNullElse(searched.rate(), 0.0);
    if (rate > 0) {
      next =
          next.with(Options.RATE, new Rate(rate, 0))
              .with(Options.CONCURRENCY, (long) searched.concurrency());
    }
    Long rounds = wish.rounds();
    return rounds != null ? next.with(Options.ROUNDS, rounds) : next.with(Options.BUDGET, left);
  }

  private void check(ResolvedDescription resolved) {
    for (Assignment each : resolved.assignments()) {
      if (each.side() == Assignment.Side.CLIENT
          && wish.knobs().stream().anyMatch(knob -> knob.keys().contains(each.key()))) {
        throw new BadInputException(
            "tune chooses "
                + each.qualifiedKey()
                + " itself. To test one value, use kerneltoll run --setting "
                + each
                + ".");
      }
      if (each.applier().wholeMachine()) {
        throw new BadInputException(
            "tune does not change the host. Apply " + each + " yourself, and tune without it.");
      }
    }
    ResolvedDescription.Load load = resolved.onlyLoad();
    if (!load.plan().optionSettings().contains(Coalescing.COALESCER)) {
      throw new BadInputException(
          "Workload "
              + load.label()
              + " does not use the Cassandra Java driver, whose options tune searches.");
    }
    if (load.phased() || load.plan().has(Plan.Trait.SLOW_OPERATIONS)) {
      throw new BadInputException(
          "Workload "
              + load.label()
              + " has phases or slow operations, and tune needs a steady stream of quick ones, such as mixed-50-50.");
    }
    if (wish.allowance().isPresent() && !resolved.description().has(Options.RATE)) {
      throw new BadInputException(
          "--added-latency needs a --rate: flat out, a slower client offers less load and so looks quicker.");
    }
  }

  /** The unchanged configuration, then every change. */
  private List<Candidate> candidates(Description description, Plan plan) {
    List<Candidate> all = new ArrayList<>(List.of(Candidate.UNCHANGED));
    DriverFile start = DriverFile.of(description.targetOptions());
    for (Knob knob : wish.knobs()) {
      all.addAll(
          knob == Knob.COALESCER ? coalescers(description, plan) : Candidate.options(knob, start));
    }
    all.removeIf(candidate -> candidate.repeats(start));
    if (all.size() == 1) {
      throw new BadInputException(
          "There is nothing to try: tune only raises the page size, and yours is as large as any that it knows. Name other options in --vary.");
    }
    return all;
  }

  private List<Candidate> coalescers(Description description, Plan plan) {
    List<Transport> transports = new ArrayList<>();
    for (Transport transport : Transport.values()) {
      transport.whyUnavailable().ifPresentOrElse(progress, () -> transports.add(transport));
    }
    long inFlight =
        description
            .find(Options.CONCURRENCY)
            .orElse(description.has(Options.RATE) ? Integer.MAX_VALUE : (long) plan.concurrency());
    return Candidate.coalescers(
        (int) inFlight,
        transports,
        wish.allowance().filter(limit -> limit.compareTo(LONGEST_ALLOWANCE) <= 0));
  }

  /** The arm that makes all these changes. */
  static String arm(List<Candidate> changes) {
    return changes.stream().map(Candidate::arm).collect(Collectors.joining("+"));
  }

  private static Description withArms(Description description, Stream<String> arms) {
    String under = description.find(Options.BASELINE).map(settings -> settings + "+").orElse("");
    return description.with(Options.SETTINGS, arms.map(arm -> under + arm).toList());
  }
}
