package io.kerneltoll.driver.internal.tune;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.Verdict;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.base.text.Json;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.report.ConsoleReport;
import io.kerneltoll.internal.result.JudgedResult;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Summary;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tuner's answer, with the search and the confirmation behind it. */
public final class Tuning {
  private static final int FORMAT = 1;

  private final Goal goal;
  private final Search search;
  private final JudgedResult confirmation;
  private final List<Step> steps;
  private final Optional<Duration> allowance;
  private final boolean fromFile;

  /**
   * Puts the two experiments together.
   *
   * @param fromFile whether they started from the user's file, rather than the driver's defaults
   */
  Tuning(
      Goal goal,
      Search search,
      JudgedResult confirmation,
      List<Step> steps,
      Optional<Duration> allowance,
      boolean fromFile) {
    this.goal = goal;
    this.search = search;
    this.confirmation = confirmation;
    this.steps = steps;
    this.allowance = allowance;
    this.fromFile = fromFile;
  }

  /** Whether the confirmation's operations succeeded, without which there is no answer. */
  public boolean valid() {
    return confirmation.summary().arms().stream().allMatch(Summary.Arm::valid);
  }

  /** The steps up to the last that is proven to help, itself and with those before it. */
  private List<Step> adopted() {
    int count = 0;
    double margin = confirmation.summary().margin();
    for (int i = 0;
        valid() && i < steps.size() && steps.get(i).verdict(margin) != Verdict.COSTS;
        i++) {
      Step step = steps.get(i);
      if (step.verdict(margin) == Verdict.HELPS
          && step.whole().verdict() == Verdict.HELPS
          && step.within(allowance)) {
        count = i + 1;
      }
    }
    return steps.subList(0, count);
  }

  /** The step that the answer rests on. */
  private Step decisive() {
    return steps.get(Math.max(0, adopted().size() - 1));
  }

  private List<Step> byGain() {
    return adopted().stream()
        .sorted(
            Comparator.comparingDouble(
                step -> step.own() == null ? 0 : step.whole().better().loss(step.own().ratio())))
        .toList();
  }

  private String answer() {
    if (!adopted().isEmpty()) {
      return recommendation();
    }
    Step first = decisive();
    String best = "the best other candidate for " + goal + ", " + first.change() + ", ";
    if (!valid()) {
      return "There is no answer: too many operations failed while "
          + best
          + "was being confirmed.\n";
    }
    Verdict verdict = first.whole().verdict();
    String why;
    if (verdict == Verdict.HELPS) {
      why =
          "helps, but was not shown to add at most "
              + Quantities.format(allowance.orElseThrow())
              + "."
              + latency(first);
    } else if (first.whole().withheld() != null) {
      why = "has no verdict: " + first.whole().withheld() + ".";
    } else {
      why =
          verdict == null || verdict == Verdict.INCONCLUSIVE
              ? "was not shown to be better. A larger --budget may settle it."
              : "was no better on fresh rounds.";
    }
    return (fromFile ? "Keep your configuration: " : "Keep the defaults: ") + best + why + "\n";
  }

  private String recommendation() {
    List<Step> changes = byGain();
    Summary.Ratio whole = decisive().whole();
    StringBuilder text =
        new StringBuilder("Use ")
            .append(
                changes.stream()
                    .map(step -> step.change().toString())
                    .collect(Collectors.joining(", ")))
            .append(": ")
            .append(effect(requireNonNull(whole.ratio()), whole.low(), whole.high()))
            .append(whole.emulated() ? ", under an emulated cost." : ".")
            .append(latency(decisive()))
            .append(
                changes.size() > 1
                    ? " The largest gain is " + changes.get(0).change() + ".\n"
                    : "\n");
    String place = "";
    for (Step step : changes) {
      if (!place.equals(step.change().place())) {
        place = step.change().place();
        text.append('\n').append(place).append(":\n");
      }
      text.append("  ").append(step.change().line());
      Estimate own = step.own();
      if (own != null && own.interval() != null) {
        text.append("  // ")
            .append(effect(own.ratio(), own.interval().low(), own.interval().high()));
      }
      text.append('\n');
    }
    return text.toString();
  }

  private String effect(double ratio, @Nullable Double low, @Nullable Double high) {
    return String.format(
        Locale.ROOT, "%.3g× the %s (%.3g to %.3g)", ratio, goal.words(), low, high);
  }

  private static String latency(Step step) {
    Step.Added added = step.added();
    return added == null
        ? ""
        : String.format(
            Locale.ROOT,
            " The median latency changes by %+.0f µs (%+.0f to %+.0f).",
            added.micros(),
            added.low(),
            added.high());
  }

  /** The answer, the confirmation, then the search's table. */
  public String text() {
    StringBuilder text =
        new StringBuilder(answer()).append('\n').append(ConsoleReport.render(confirmation));
    text.append(
        "\nThe search, best first. These short trials have no intervals; * marks the frontier of CPU against p99.\n");
    text.append(
        row(
            "",
            "Candidate",
            "Ops/s",
            "Client µs",
            "Server µs",
            "p50 µs",
            "p99 µs",
            "Flush/op",
            "Delay µs"));
    List<Trial> frontier = Trial.frontier(search.trials());
    for (Trial trial : ranked()) {
      text.append(
          row(
              frontier.contains(trial) ? "*" : "",
              trial.candidate()
                  + (trial.candidate().equals(Candidate.UNCHANGED)
                      ? " (unchanged)"
                      : trial.metrics().isEmpty() ? " (invalid)" : ""),
              cell(trial, Metrics.THROUGHPUT, 0),
              cell(trial, Goal.CLIENT_CPU.metric(), 2),
              cell(trial, Trial.SERVER_CPU, 2),
              cell(trial, Metrics.P50, 0),
              cell(trial, Metrics.P99, 0),
              cell(trial, Trial.FLUSHES, 3),
              cell(trial, Trial.DELAY, 0)));
    }
    return text.toString();
  }

  /** The content of {@code tune.json}. Its field names are a public format. */
  public String json() {
    List<Trial> frontier = Trial.frontier(search.trials());
    List<Entry> entries =
        ranked().stream()
            .map(
                trial ->
                    new Entry(
                        trial.candidate().arm(),
                        trial.candidate().coalescer(),
                        trial.candidate().transport().toString(),
                        frontier.contains(trial),
                        trial.metrics()))
            .toList();
    String arm = Tuner.arm(search.nominees().subList(0, Math.max(1, adopted().size())));
    return Json.pretty(
        new Stored(
            FORMAT,
            goal.toString(),
            adopted().isEmpty() ? null : arm,
            arm,
            answer(),
            decisive().whole(),
            adopted().isEmpty() ? null : decisive().added(),
            byGain().stream().map(Line::of).toList(),
            entries));
  }

  private List<Trial> ranked() {
    Map<Boolean, List<Trial>> usable =
        search.trials().stream()
            .collect(Collectors.partitioningBy(trial -> trial.has(goal.metric())));
    return Stream.concat(
            requireNonNull(usable.get(true)).stream().sorted(goal.ranking()),
            requireNonNull(usable.get(false)).stream())
        .toList();
  }

  private static String row(Object... cells) {
    return String.format(Locale.ROOT, "%-1s %-34s %10s %10s %10s %9s %9s %8s %9s\n", cells);
  }

  private static String cell(Trial trial, String metric, int decimals) {
    return trial.has(metric)
        ? String.format(Locale.ROOT, "%." + decimals + "f", trial.value(metric))
        : "-";
  }

  record Stored(
      int format,
      String goal,
      @Nullable String winner,
      String challenger,
      String answer,
      Summary.Ratio confirmation,
      Step.@Nullable Added addedLatency,
      List<Line> changes,
      List<Entry> candidates) {}

  record Line(
      String option,
      String setting,
      String line,
      @Nullable Double ratio,
      @Nullable Double low,
      @Nullable Double high) {
    static Line of(Step step) {
      Estimate own = step.own();
      Estimate.Interval bounds = own == null ? null : own.interval();
      return new Line(
          step.change().knob().toString(),
          step.change().arm(),
          step.change().line(),
          own == null ? null : own.ratio(),
          bounds == null ? null : bounds.low(),
          bounds == null ? null : bounds.high());
    }
  }

  record Entry(
      String setting,
      String coalescer,
      String transport,
      boolean frontier,
      Map<String, Double> metrics) {}
}
