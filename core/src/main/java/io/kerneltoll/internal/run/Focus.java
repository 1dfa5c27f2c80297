package io.kerneltoll.internal.run;

import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Usage;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Concurrency;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.spec.Options;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Keeps the answer on the side that the settings act on. Throughput shows that side's cost only
 * while it is the limit and has its CPUs to itself. Otherwise its CPU time per operation is judged,
 * at one rate for all arms: flat out, a slower arm makes larger batches and can seem cheaper.
 */
final class Focus {
  /** The rate's share of what a closed loop reached, which leaves room for a dearer arm. */
  private static final double SHARE = 0.4;

  /**
   * A loader that wakes for each request spends several times the CPU of a closed loop. Beyond this
   * rate it falls behind now and then, and the bursts that follow make the server seem cheaper.
   */
  private static final double MOST_FOR_A_LOADER = 15_000;

  /** They change what is asked of both sides. */
  private static final List<String> OF_THE_LOAD =
      List.of(Concurrency.NAME, "sql", "consistency", "param.", "driver.");

  private Focus() {}

  /** A new design, and the sentence that says why. */
  record Change(Design.Load design, String note) {}

  static boolean changesCpus(Assignment assignment) {
    return assignment.key().matches("cpus|smt|boot:(nosmt|maxcpus|nr_cpus|isolcpus|mitigations)")
        && (!assignment.key().equals("boot:mitigations") || assignment.value().contains("nosmt"));
  }

  /** What a phase's closed loop calls for; empty if the design is right as it is. */
  static Optional<Change> of(WorkloadRun run, int phase, Usage usage) {
    String name = run.phaseName(phase);
    String where = run.load.label() + (name == null ? "" : ", phase " + name + ",");
    String metric = run.design.in(name).metric();
    boolean paced = EqualLoad.possible(run.load.plan(), phase);
    // A counted phase gives no rate beforehand, but it is the same work in every arm.
    if (run.rate(phase) > 0 || !(paced || run.load.plan().phases().get(phase).count() > 0)) {
      return Optional.empty();
    }
    long rate = paced ? rate(run, usage) : 0;
    String how =
        " is compared "
            + (paced ? "at " + rate + " operations a second" : "for the same work")
            + " in every arm.";
    if (run.resolved.description().has(Options.METRIC)) {
      return paced && Metrics.isCpu(metric)
          ? Optional.of(
              new Change(
                  run.design.with(name, new Design.Phase(metric, (double) rate)),
                  "The CPU time of " + where + how))
          : Optional.empty();
    }
    boolean shared = !run.site.remote() && usage.contended();
    return side(run.resolved.arms())
        .filter(side -> metric.equals(Metrics.THROUGHPUT) && usage.known(side))
        .filter(side -> shared || usage.heldBack(side))
        .map(
            side ->
                new Change(
                    run.design.with(name, new Design.Phase(Metrics.cpu(side), (double) rate)),
                    "In "
                        + where
                        + " the "
                        + side.toString().toLowerCase(Locale.ROOT)
                        + (shared ? " shares its CPUs" : " is not the limit")
                        + ", so throughput would not show its cost. Its CPU time per operation"
                        + how));
  }

  /** Half the rate that was chosen for a phase, if its warm-up shows that to be too high. */
  static Optional<Change> eased(WorkloadRun run, int phase, Usage usage) {
    if (usage.of(Assignment.Side.CLIENT) < Usage.SATURATED
        && Usage.onTime(usage.sample(), run.rate(phase))) {
      return Optional.empty();
    }
    String name = run.phaseName(phase);
    long rate = Math.max(1, Math.round(run.rate(phase) / 2));
    return Optional.of(
        new Change(
            run.design.with(name, new Design.Phase(run.design.in(name).metric(), (double) rate)),
            "That rate left no time to spare, so it is lowered to " + rate + "."));
  }

  private static long rate(WorkloadRun run, Usage usage) {
    return Math.max(
        1,
        Math.round(
            Math.min(
                SHARE * usage.sample().tally().throughput(),
                MOST_FOR_A_LOADER * run.resolved.description().loaders())));
  }

  private static Optional<Assignment.Side> side(List<Arm> arms) {
    List<Assignment> varied = Arm.varied(arms);
    boolean oneSide =
        varied.stream().map(Assignment::side).distinct().count() == 1
            && varied.stream()
                .noneMatch(
                    each ->
                        changesCpus(each)
                            || OF_THE_LOAD.stream()
                                .anyMatch(name -> Settings.covers(name, each.key())));
    return oneSide ? Optional.of(varied.get(0).side()) : Optional.empty();
  }
}
