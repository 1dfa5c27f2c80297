package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.input.Yaml;
import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.ArmText;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Schedule;
import io.kerneltoll.internal.spec.Shared;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A description with every choice made. It holds no secret.
 *
 * @param description as it was given, from which a run is resumed
 * @param baseline the name or else the settings of the arm that others are divided by
 * @param emulatedArms the arms, the baseline among them, whose cost is modelled
 * @param emulatedMachine the server ran under software emulation, so that there is no verdict
 */
public record Design(
    String title,
    String target,
    String command,
    Description description,
    String schedule,
    String baseline,
    List<String> arms,
    List<String> emulatedArms,
    boolean emulatedMachine,
    List<Load> workloads,
    List<String> notes) {
  private static final int LONGEST_IN_TITLE = 60;

  /**
   * One workload's part.
   *
   * @param name as shown in results
   * @param metric the primary metric
   * @param rate operations a second; 0 for a closed loop, and null until capacity has been found
   * @param rounds null until the first round's duration has fixed it
   * @param phases by name, those that have a metric and a rate of their own
   */
  public record Load(
      String name,
      String metric,
      int concurrency,
      Duration duration,
      Duration slice,
      Duration warmup,
      @Nullable Double rate,
      @Nullable Integer rounds,
      Map<String, Phase> phases) {
    /** One whose phases are all judged alike. */
    public Load(
        String name,
        String metric,
        int concurrency,
        Duration duration,
        Duration slice,
        Duration warmup,
        @Nullable Double rate,
        @Nullable Integer rounds) {
      this(name, metric, concurrency, duration, slice, warmup, rate, rounds, Map.of());
    }

    public Load withRate(double value) {
      return new Load(name, metric, concurrency, duration, slice, warmup, value, rounds, phases);
    }

    public Load withMetric(String value) {
      return new Load(name, value, concurrency, duration, slice, warmup, rate, rounds, phases);
    }

    public Load withRounds(int value) {
      return new Load(name, metric, concurrency, duration, slice, warmup, rate, value, phases);
    }

    /** A copy with a metric and a rate for one phase. A workload's only phase has no name. */
    public Load with(@Nullable String phase, Phase own) {
      if (phase == null) {
        return withMetric(own.metric).withRate(own.rate);
      }
      Map<String, Phase> all = new LinkedHashMap<>(phases);
      all.put(phase, own);
      return new Load(name, metric, concurrency, duration, slice, warmup, rate, rounds, all);
    }

    /** As it holds in one phase. */
    public Load in(@Nullable String phase) {
      Phase own = phase == null ? null : phases.get(phase);
      return own == null ? this : with(null, own);
    }
  }

  /** What one phase is judged by, and at what rate. */
  public record Phase(String metric, double rate) {}

  /**
   * The design of a comparison of arms.
   *
   * @param arms the baseline first
   * @param subject what the arms are tried on, for the title
   */
  public static Design of(
      Description description,
      String command,
      String target,
      String subject,
      Schedule schedule,
      List<Arm> arms,
      boolean emulatedMachine,
      List<Load> workloads,
      List<String> notes) {
    List<String> names = arms.stream().skip(1).map(Arm::name).toList();
    String title = (names.isEmpty() ? workloads.get(0).name() : briefly(arms)) + " on " + subject;
    return new Design(
        Secrets.redact(description.find(Options.TITLE).orElse(title)),
        target,
        command,
        Shared.read(Yaml.named("the description", Shared.write(description))),
        schedule.toString(),
        arms.get(0).name(),
        names,
        IntStream.range(0, arms.size())
            .filter(arm -> arms.get(arm).emulated())
            .mapToObj(arm -> arm == 0 ? Arm.BASELINE : arms.get(arm).name())
            .toList(),
        emulatedMachine,
        workloads,
        notes.stream().map(Secrets::redact).toList());
  }

  /** The arms besides the baseline, in a line at most. */
  private static String briefly(List<Arm> arms) {
    List<Arm> others = arms.subList(1, arms.size());
    String names = others.stream().map(Arm::name).collect(Collectors.joining(", "));
    if (names.length() <= LONGEST_IN_TITLE) {
      return names;
    }
    List<Assignment> first = others.get(0).assignments();
    return others.size() > 1
        ? others.size() + " arms"
        : first.size() > 1 ? first.size() + " settings" : first.get(0).qualifiedKey();
  }

  /** The settings of each arm that was given a name, by what results call the arm. */
  public Map<String, String> namedArms() {
    Map<String, String> named = new LinkedHashMap<>();
    description
        .find(Options.BASELINE)
        .map(ArmText::of)
        .filter(text -> !text.name().isEmpty())
        .ifPresent(text -> named.put(Arm.BASELINE, text.settings()));
    description.arms().stream()
        .map(ArmText::of)
        .filter(text -> !text.name().isEmpty())
        .forEach(text -> named.put(text.name(), text.settings()));
    return named;
  }

  public long seed() {
    return description.find(Options.SEED).orElseThrow();
  }

  /** The position of a workload among {@link #workloads()}. */
  public int indexOf(String workload) {
    return workloads.stream().map(Load::name).toList().indexOf(workload);
  }

  /** A copy in which the workload of that name is replaced, with any further notes. */
  public Design with(Load load, String... more) {
    return new Design(
        title,
        target,
        command,
        description,
        schedule,
        baseline,
        arms,
        emulatedArms,
        emulatedMachine,
        workloads.stream().map(each -> each.name().equals(load.name()) ? load : each).toList(),
        Stream.concat(notes.stream(), Stream.of(more)).toList());
  }

  /**
   * Whether {@code run --resume} can complete it. The rounds of other tools are not runs of a load.
   */
  public boolean resumable() {
    return !command.startsWith("kerneltoll jmh ") && !command.startsWith("kerneltoll watch ");
  }
}
