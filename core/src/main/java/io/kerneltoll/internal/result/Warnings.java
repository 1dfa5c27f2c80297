package io.kerneltoll.internal.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.stats.Drift;
import io.kerneltoll.internal.load.Outcomes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reasons to doubt an answer that show in its measurements. */
final class Warnings {
  private static final double SATURATED = 0.9;
  private static final double NOTABLE_STEAL = 0.02;
  private static final double NOTABLE_DRIFT = 0.1;
  private static final double SLOW_LOADER = 0.7;
  private static final Set<String> SLOW_CLOCKS =
      Set.of("hpet", "acpi_pm", "xen", "jiffies", "refined-jiffies", "pit");

  private Warnings() {}

  /** About the arms of one workload and phase, the baseline first. */
  static List<String> of(Design.Load load, List<Series> arms) {
    List<String> warnings = new ArrayList<>();
    for (Series series : arms) {
      if (series.timed().tally().types().isEmpty()) {
        continue;
      }
      warnings.addAll(
          of(series.label(), series.timed(), requireNonNull(load.rate()), arms.size() == 1));
      if (series.lossyRound() && series.timed().tally().total().valid()) {
        warnings.add(
            series.label()
                + " lost over 1% of its operations in some round, whose high percentiles are only lower bounds.");
      }
    }
    Series baseline = arms.get(0);
    Counts machine = baseline.timed().server().plus(baseline.timed().client());
    double steal = machine.orZero(Counts.STEAL) / Math.max(1, machine.orZero(Counts.MACHINE_TIME));
    if (steal > NOTABLE_STEAL) {
      warnings.add(
          "The hypervisor withheld "
              + percent(steal)
              + " of the CPU time (steal) during "
              + load.name()
              + ".");
    }
    // Live traffic comes and goes as it will.
    Drift.of(baseline.timed().watched() ? new double[0] : baseline.values(load.metric()))
        .ifPresent(
            change -> {
              if (Math.abs(change) > NOTABLE_DRIFT) {
                warnings.add(
                    "The "
                        + load.metric()
                        + " of "
                        + baseline.label()
                        + " drifted "
                        + (change > 0 ? "up " : "down ")
                        + percent(Math.abs(change))
                        + " over the run. Pairing within rounds protects the ratio, but the absolute figures are not a steady state.");
              }
            });
    return warnings;
  }

  /**
   * About one arm's load, at a rate or (0) flat out. In a comparison, {@link Doubts} weighs the
   * loader.
   */
  private static List<String> of(String label, Sample sample, double rate, boolean alone) {
    List<String> warnings = new ArrayList<>();
    Outcomes total = sample.tally().total();
    if (total.ok() < total.attempted() || total.ok() == 0) {
      warnings.add(
          label
              + (total.valid() && !sample.tally().gaveUp() ? ": " : " is invalid: ")
              + total.failed()
              + " of "
              + total.attempted()
              + " operations failed and "
              + total.unsent()
              + " were never sent."
              + (sample.tally().problem() == null
                  ? ""
                  : " The first problem: " + sample.tally().problem()));
    }
    if (!Usage.onTime(sample, rate)) {
      warnings.add(
          label
              + " missed its rate: "
              + Math.round(sample.tally().throughput())
              + " operations a second of "
              + Math.round(rate)
              + ". Its latency includes the backlog. Lower --rate, or raise --concurrency.");
    }
    double mean = sample.operations() / Math.max(1, sample.loaders().size());
    sample
        .loaders()
        .forEach(
            (name, counts) -> {
              String who = sample.loaders().size() > 1 ? name : "the loader";
              double busy =
                  counts.orZero(Counts.BUSIEST_THREAD) / Math.max(1, counts.orZero(Counts.WALL));
              if (alone && busy > SATURATED) {
                warnings.add(
                    "In "
                        + label
                        + ", "
                        + who
                        + " was saturated: one of its threads ran "
                        + percent(Math.min(1, busy))
                        + " of the time, so it may hide what the server can do. Add --loaders.");
              }
              if (mean > 100 && counts.orZero(Counts.OPERATIONS) < SLOW_LOADER * mean) {
                warnings.add(
                    "In "
                        + label
                        + ", "
                        + who
                        + " was slow: it made "
                        + percent(counts.orZero(Counts.OPERATIONS) / mean)
                        + " of the average loader's operations.");
              }
            });
    return warnings;
  }

  /** About the whole experiment. */
  static List<String> of(Design design, Map<String, JsonNode> hosts) {
    List<String> warnings = new ArrayList<>();
    if (design.emulatedMachine()) {
      warnings.add(
          "The server ran on an emulated machine. Its figures show that the experiment works, and nothing about real hardware.");
    }

    hosts.forEach(
        (role, host) -> {
          String clock = host.path("clockSource").asText();
          if (SLOW_CLOCKS.contains(clock)) {
            warnings.add(
                "The "
                    + role
                    + " machine's clock source is "
                    + clock
                    + ", which is slow to read and may take a system call each time.");
          }
        });
    return warnings;
  }

  private static String percent(double share) {
    return Math.round(100 * share) + "%";
  }
}
