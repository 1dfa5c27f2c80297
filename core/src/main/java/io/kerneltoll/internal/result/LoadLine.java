package io.kerneltoll.internal.result;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.kerneltoll.internal.spec.WorkloadChoice;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A line of {@code load --json}: an arm, with all that {@code compare} must know to judge it. Its
 * field names are a public format: add, never rename.
 *
 * @param rate the operations offered a second; 0 for a closed loop
 * @param settings those that the arm ran under
 * @param cold there was no warm-up
 */
public record LoadLine(
    @JsonUnwrapped Summary.Arm arm,
    String primaryMetric,
    double rate,
    int concurrency,
    Map<String, String> parameters,
    String target,
    String settings,
    boolean emulatedMachine,
    boolean cold) {

  /** An arm of that design. */
  public static LoadLine of(Design design, Summary.Arm arm) {
    int index = design.indexOf(arm.workload());
    Design.Load load = design.workloads().get(index).in(arm.phase());
    // The description lists the workloads in the order of the design, unless they are benchmarks.
    List<WorkloadChoice> asked = design.description().workloads();
    Map<String, String> parameters =
        index < asked.size() ? design.description().parametersOf(asked.get(index)) : Map.of();
    return new LoadLine(
        arm,
        load.metric(),
        Objects.requireNonNullElse(load.rate(), 0.0),
        load.concurrency(),
        parameters,
        design.target(),
        design
            .namedArms()
            .getOrDefault(
                arm.setting(),
                arm.setting().equals(Summary.BASELINE) ? design.baseline() : arm.setting()),
        design.emulatedMachine(),
        load.concurrency() > 0 && load.warmup().isZero());
  }
}
