package io.kerneltoll.internal.tools.watch;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.stats.Precision;
import io.kerneltoll.internal.base.text.Names;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.SyscallTax;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Option;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.internal.spec.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a watch is to do, once it has been found sound.
 *
 * @param arms the baseline first, and alone if the server is only counted
 * @param limit how much worse an arm may make it
 */
record WatchPlan(Description description, List<Arm> arms, double limit) {
  static final String WORKLOAD = "live traffic";

  private static final String NEEDS_COUNTS =
      "takes a --target that counts its statements as they end: PostgreSQL with pg_stat_statements, or Cassandra since 4.1.";
  private static final Duration USUAL_BUDGET = Duration.ofMinutes(2);
  private static final Duration CENSUS_BUDGET = Duration.ofSeconds(10);

  private static final List<String> METRICS =
      List.of(Metrics.CPU_PER_SECOND, Metrics.cpu(Assignment.Side.SERVER), Metrics.THROUGHPUT);

  /** Refuses what cannot be watched, before anything is touched. */
  static WatchPlan of(Description given, double limit) {
    Description description = given.seeded();
    if (!description.has(Options.PID)) {
      throw new BadInputException("watch needs --pid, the server's first process on this machine.");
    }
    if (description.has(Options.TARGET) && !description.target().contains("://")) {
      throw new BadInputException(
          "watch starts no server. Its --target is the URL of the one that --pid names.");
    }
    for (Option<?> option : description.options()) {
      if (description.arms().isEmpty()
          && List.of(
                  Options.BASELINE,
                  Options.PRECISION,
                  Options.FLEET,
                  Options.PROFILE,
                  Options.METRIC,
                  Options.SLICE)
              .contains(option)) {
        throw new BadInputException(
            option.flag() + " is for a comparison. Name a --setting, or leave it out.");
      }
      if (!description.has(Options.TARGET)
          && option.topic() == Option.Topic.TARGET
          && !List.of(Options.PID, Options.ALLOW_ATTACH).contains(option)) {
        throw new BadInputException(option.flag() + " is for a --target, and none was named.");
      }
    }
    WatchPlan plan = new WatchPlan(description, ResolvedDescription.arms(description), limit);
    plan.metric();
    for (Assignment each : plan.assignments()) {
      if (each.side() != Assignment.Side.SERVER || each.applier() != Setting.Applier.THREADS) {
        throw new BadInputException(
            "watch switches only the server's live settings, and "
                + each.qualifiedKey()
                + " is none. 'kerneltoll host' lists them.");
      }
    }
    if ((description.profiled() || !plan.assignments().isEmpty())
        && !description.find(Options.ALLOW_ATTACH).orElse(false)) {
      throw new BadInputException(
          "That acts on a process which Kerneltoll did not start, so it needs --allow-attach.");
    }
    return plan;
  }

  List<Assignment> assignments() {
    return arms.stream().flatMap(arm -> arm.assignments().stream()).distinct().toList();
  }

  boolean compares() {
    return arms.size() > 1;
  }

  String metric() {
    return Names.oneOf(
        "metric of watch",
        description.find(Options.METRIC).orElse(Metrics.CPU_PER_SECOND),
        METRICS);
  }

  Duration budget() {
    return description
        .find(Options.BUDGET)
        .orElse(
            !compares()
                ? CENSUS_BUDGET
                : description.has(Options.PRECISION) ? Precision.LONGEST : USUAL_BUDGET);
  }

  /** What the user is told before anything is done. */
  List<String> announcement(String server) {
    List<String> lines = new ArrayList<>();
    String time =
        (description.has(Options.PRECISION) ? "at most " : "") + Quantities.format(budget());
    lines.add(
        "Watching "
            + server
            + " and its children for "
            + time
            + ". No load is sent, and nothing is written to the database.");
    if (!compares()) {
      lines.add("Its system calls are counted for half of that time, which slows each a little.");
    } else if (!assignments().isEmpty()) {
      lines.add(
          "Its threads will be switched among "
              + arms.stream().map(Arm::name).collect(Collectors.joining(", "))
              + " several times a second. If an arm is over "
              + Quantities.formatPercentage(limit)
              + " worse, the watch ends. However it ends, every setting is put back.");
    }
    if (assignments().stream().anyMatch(each -> each.key().equals(SyscallTax.NAME))) {
      lines.add(SyscallTax.ANNOUNCEMENT);
    }
    if (description.profiled()) {
      lines.add(
          "Its stacks are sampled for half of the time, which costs it some CPU. A JVM keeps async-profiler's library, idle, until it ends.");
    }
    return lines;
  }

  Design design(String program, boolean countsOperations) {
    if (!countsOperations && !metric().equals(Metrics.CPU_PER_SECOND)) {
      throw new BadInputException("--metric " + metric() + " " + NEEDS_COUNTS);
    }
    List<String> notes = new ArrayList<>();
    if (compares() && !countsOperations) {
      notes.add(
          "If clients wait for their answers, a dearer server gets less traffic, and CPU per second shows only part of the cost. A figure per operation "
              + NEEDS_COUNTS);
    }
    String subject = description.find(Options.TARGET).map(Secrets::redact).orElse(program);
    return Design.of(
        description,
        description.commandLine(
            "watch",
            limit == Watch.USUAL_LIMIT
                ? List.of()
                : List.of("--abort-if-worse", Quantities.formatPercentage(limit))),
        subject,
        subject,
        compares() ? Schedule.CROSSOVER : Schedule.SEQUENTIAL,
        arms,
        false,
        List.of(
            new Design.Load(
                WORKLOAD, metric(), 0, Duration.ZERO, Duration.ZERO, Duration.ZERO, 0.0, null)),
        notes);
  }
}
