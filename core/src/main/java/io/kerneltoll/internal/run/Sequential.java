package io.kerneltoll.internal.run;

import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.result.Usage;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.spi.Plan;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * The schedule in which each arm has the machine to itself, from the start of its processes to
 * their end.
 */
final class Sequential implements TurnTaker {
  private final WorkloadRun run;
  private final ResultFolder folder;

  /** Any other round that is cut short is void: its arms would not be neighbours in time. */
  private final boolean spansBoots;

  private RoundLog log;

  Sequential(WorkloadRun run, ResultFolder folder) {
    this.run = run;
    this.folder = folder;
    spansBoots = run.resolved.uses(Setting.Applier.BOOT);
    log = new RoundLog(run, 0);
  }

  @Override
  public int beginRound(int number, Order order) {
    log = new RoundLog(run, number);
    run.doubts.clear();
    if (spansBoots) {
      folder.partial(run.load.label(), number).ifPresent(log::resume);
    }
    return 1;
  }

  @Override
  public void take(int arm) throws IOException, InterruptedException {
    if (log.readBack(arm).isEmpty()) {
      measure(arm, run.resolved.arms().get(arm));
      if (spansBoots) {
        folder.savePartial(log.round());
      }
    }
  }

  @Override
  public List<Round> endRound(Order order) {
    return List.of(log.round());
  }

  @Override
  public Duration extra() {
    return log.untimed();
  }

  private void measure(int position, Arm arm) throws IOException, InterruptedException {
    Map<String, String> state = new TreeMap<>(run.site.enter(arm, run.load.label(), log.number()));
    try (Station station = run.twin(arm)) {
      station.activate(0);
      run.rehearseProfile(station);
      state.putAll(station.readBack());
      check(position, state);
      if (run.design.metric().equals(Metrics.CAPACITY)) {
        log.begin(position, 0, state)
            .add(
                Capacity.measure(
                    run, station, (long) log.number() * run.resolved.arms().size() + position));
      } else {
        measurePhases(position, station, state);
      }
      // Threads and backends that started meanwhile must have the settings too.
      station.readBack();
    }
    log.measurePrimitives(position);
  }

  private void measurePhases(int position, Station station, Map<String, String> state)
      throws IOException, InterruptedException {
    List<Plan.Phase> phases = run.load.plan().phases();
    for (int phase = 0; phase < phases.size(); phase++) {
      if (!run.open(station, phase)) {
        continue;
      }
      if (phase > 0) {
        station.settle();
      }
      Duration warmed = Duration.ZERO;
      if (phases.get(phase).count() == 0) {
        warmed = WarmUp.run(run, phase, station);
        run.stagger(station, phase);
      }
      RoundLog.Entry entry = log.begin(position, phase, state);
      Sample sample = entry.measure(station, run.wholeTurn(phase, run.measuredAfter(warmed)), true);
      if (phases.get(phase).count() == 0) {
        log.profile(List.of(position), arm -> station, run.wholeTurn(phase, run.design.duration()));
      } else {
        // With no warm-up, only the turn itself shows which side is the limit.
        run.pilot.redesigns(phase, new Usage(sample, state));
        if (run.resolved.description().profiled()) {
          run.warnings.add(
              "Phase "
                  + phases.get(phase).name()
                  + " of "
                  + run.load.label()
                  + " has no profile: it cannot be run a second time.");
        }
      }
      entry.countSyscalls(station);
    }
  }

  /** Compares with the baseline as soon as both have been read back. */
  private void check(int position, Map<String, String> state) {
    List<Arm> arms = run.resolved.arms();
    IntFunction<Optional<Map<String, String>>> known =
        arm -> arm == position ? Optional.of(state) : log.readBack(arm);
    for (int arm = 1; arm < arms.size(); arm++) {
      if (known.apply(0).isPresent() && known.apply(arm).isPresent()) {
        run.warnings.addAll(
            ArmCheck.against(
                arms.get(0), known.apply(0).get(), arms.get(arm), known.apply(arm).get()));
      }
    }
  }
}
