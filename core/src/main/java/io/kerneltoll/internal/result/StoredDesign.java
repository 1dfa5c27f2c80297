package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.input.Place;
import io.kerneltoll.internal.base.input.Yaml;
import io.kerneltoll.internal.spec.Shared;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code experiment.json}. These names are the format: a change to one needs a step
 * in {@link Migration}.
 */
record StoredDesign(
    int format,
    String title,
    String target,
    String command,
    Map<String, Object> options,
    String schedule,
    String baseline,
    List<String> arms,
    List<String> emulatedArms,
    boolean emulatedMachine,
    List<Load> workloads,
    List<String> notes) {
  record Load(
      String name,
      String metric,
      int concurrency,
      Duration duration,
      Duration slice,
      Duration warmup,
      @Nullable Double rate,
      @Nullable Integer rounds,
      List<Phase> phases) {}

  record Phase(String name, String metric, double rate) {}

  static StoredDesign of(Design design) {
    return new StoredDesign(
        Migration.FORMAT,
        design.title(),
        design.target(),
        design.command(),
        Shared.write(design.description()),
        design.schedule(),
        design.baseline(),
        design.arms(),
        design.emulatedArms(),
        design.emulatedMachine(),
        design.workloads().stream()
            .map(
                each ->
                    new Load(
                        each.name(),
                        each.metric(),
                        each.concurrency(),
                        each.duration(),
                        each.slice(),
                        each.warmup(),
                        each.rate(),
                        each.rounds(),
                        each.phases().entrySet().stream()
                            .map(
                                phase ->
                                    new Phase(
                                        phase.getKey(),
                                        phase.getValue().metric(),
                                        phase.getValue().rate()))
                            .toList()))
            .toList(),
        design.notes());
  }

  Design design(Path file) {
    return new Design(
        title,
        target,
        command,
        Shared.read(Yaml.of(new Place(file.toString(), 0), options)),
        schedule,
        baseline,
        arms,
        emulatedArms,
        emulatedMachine,
        workloads.stream()
            .map(
                each ->
                    new Design.Load(
                        each.name,
                        each.metric,
                        each.concurrency,
                        each.duration,
                        each.slice,
                        each.warmup,
                        each.rate,
                        each.rounds,
                        each.phases.stream()
                            .collect(
                                Collectors.toMap(
                                    Phase::name,
                                    phase -> new Design.Phase(phase.metric, phase.rate)))))
            .toList(),
        notes);
  }
}
