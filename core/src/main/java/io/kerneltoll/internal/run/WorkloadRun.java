package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.counter.Meter;
import io.kerneltoll.internal.base.linux.Linux;
import io.kerneltoll.internal.base.profile.Sampled;
import io.kerneltoll.internal.load.Problem;
import io.kerneltoll.internal.load.Turn;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.result.Usage;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.site.Site;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.spi.Plan;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The work on one workload: starts stations on its prepared data, and gathers what they warn of.
 */
final class WorkloadRun implements AutoCloseable {
  /** The part of a slice's length that is run first and discarded. */
  private static final int LEAD_IN_DIVISOR = 8;

  /** The greatest part of a round's duration by which its start is put off. */
  private static final int STAGGER_DIVISOR = 4;

  final ResolvedDescription resolved;
  final ResolvedDescription.Load load;
  final Site site;
  final Progress progress;
  final Equipment equipment;
  final Set<String> warnings = new LinkedHashSet<>();

  /** Why the figures of the stations that now run could be wrong. */
  final Set<String> doubts = new LinkedHashSet<>();

  /** Changes as its rate and its rounds become known. */
  Design.Load design;

  private final Set<String> shown = new HashSet<>();
  private final Optional<CpuSplit> split;
  private final SplittableRandom chance;

  /** Loaders that stay warm from one fresh server to the next. */
  private @Nullable ClientSide kept;

  private final ArmData data = new ArmData(this);

  /** Hears of each phase's first closed loop, and says whether it changed the design. */
  Pilot pilot = (phase, usage) -> false;

  /** Whether the load runs on while the arms are switched. */
  boolean gapless;

  /** The kernel settings that go by {@link PoolFilters}. */
  Set<String> pooled = Set.of();

  /** A turn in which neither side's system calls could be counted, which need not be repeated. */
  @Nullable Sample uncountable;

  interface Pilot {
    boolean redesigns(int phase, Usage usage) throws IOException;
  }

  WorkloadRun(
      ResolvedDescription resolved,
      ResolvedDescription.Load load,
      Design.Load design,
      Site site,
      Progress progress,
      Equipment equipment) {
    this.equipment = equipment;
    this.resolved = resolved;
    this.load = load;
    this.design = design;
    this.site = site;
    this.progress = progress;
    chance = new SplittableRandom(resolved.seed());
    split = CpuSplit.of(resolved, site, equipment.machine());
  }

  /** Gives the user the words of each kind of problem once, since no result holds them. */
  void show(Problem problem) {
    if (!problem.words().isEmpty() && shown.add(problem.summary())) {
      progress.say(load.label() + ": " + problem.forTerminal());
    }
  }

  void markCold() {
    warnings.add("The figures of " + load.label() + " are cold: there was no warm-up.");
    doubts.add("it was measured cold, so leave out --warmup 0s");
  }

  /**
   * A short turn after its lead-in. That grows with the turn only where queues must fill for a
   * latency: it follows the drain, so it holds too few stalls, and what is left of the turn too
   * many.
   */
  Turn slice(int phase, Duration length, Meter.Kind kind) {
    Duration leadIn =
        rate(phase) > 0 && Metrics.isLatency(design.metric())
            ? length.dividedBy(LEAD_IN_DIVISOR)
            : Collections.min(List.of(length, design.slice()))
                .dividedBy(gapless || rate(phase) > 0 ? 2 * LEAD_IN_DIVISOR : LEAD_IN_DIVISOR);
    return flows()
        ? Turn.flowing(phase, leadIn, length, kind)
        : Turn.timed(phase, leadIn, length, rate(phase), kind);
  }

  /** At a rate each slice drains, so that no arm's backlog is carried into the next. */
  boolean flows() {
    return gapless && rate(0) == 0;
  }

  /** How long a server that was warmed for so long is measured. */
  Duration measuredAfter(Duration warmed) {
    return resolved.description().has(Options.DURATION)
        ? design.duration()
        : Collections.max(List.of(design.duration(), warmed));
  }

  /** The kernel settings with which one side of an arm starts. */
  Map<String, String> atLaunch(Arm arm, Assignment.Side side) {
    return split.map(cpus -> cpus.over(side, arm.perThread(side))).orElse(arm.perThread(side));
  }

  /** Loaders for an arm. They are kept, unless how they are launched is among the differences. */
  ClientSide clientSide(Arm arm) throws IOException, InterruptedException {
    if (Arm.varied(resolved.arms()).stream()
        .anyMatch(
            each ->
                each.side() == Assignment.Side.CLIENT
                    ? each.applier() == Setting.Applier.THREADS || each.key().equals(Settings.JVM)
                    : each.applier().wholeMachine() && !site.remote())) {
      return new ClientSide(this, arm);
    }
    if (kept == null) {
      kept = new ClientSide(this, arm);
    }
    return kept;
  }

  boolean keeps(@Nullable ClientSide client) {
    return client != null && client.equals(kept);
  }

  /** Takes loaders back from a node. Kept ones that do not answer are replaced when next needed. */
  void release(ClientSide client, int node) throws InterruptedException {
    boolean well = false;
    try {
      if (keeps(client) && !Thread.currentThread().isInterrupted() && client.answers()) {
        client.of(node, () -> {}).disconnect();
        well = true;
      }
    } catch (IOException | RuntimeException e) {
      // The station has met the same failure, and reports it.
    } finally {
      if (!well) {
        kept = keeps(client) ? null : kept;
        client.close();
      }
    }
  }

  @Override
  public void close() {
    if (kept != null) {
      kept.close();
      kept = null;
    }
  }

  /** Operations a second, or 0 in a closed loop. */
  double rate(int phase) {
    return Objects.requireNonNullElse(design.in(phaseName(phase)).rate(), 0.0);
  }

  /** As results show it: a workload's only phase has none. */
  @Nullable String phaseName(int phase) {
    List<Plan.Phase> phases = load.plan().phases();
    return phases.size() > 1 ? phases.get(phase).name() : null;
  }

  /** A station that runs one arm for all its life, on a copy of data that was prepared once. */
  Station twin(Arm arm) throws IOException, InterruptedException {
    return data.twin(arm);
  }

  /** A station with the workload's data, which can be switched among these arms. */
  Station station(List<Arm> arms) throws IOException, InterruptedException {
    return data.station(arms);
  }

  /**
   * Loads a fresh, warm server for a random time, uncounted. Otherwise every round could begin at
   * the same point of its cycle of flushes, and agree on a figure that holds only from there.
   */
  void stagger(Station station, int phase) throws IOException, InterruptedException {
    if (!design.warmup().isZero() && !load.plan().has(Plan.Trait.SLOW_OPERATIONS)) {
      Duration length =
          Duration.ofNanos(1 + chance.nextLong(1 + design.duration().toNanos() / STAGGER_DIVISOR));
      station.run(
          Turn.timed(phase, Duration.ZERO, length, rate(phase), Meter.Kind.NOTHING), () -> {});
    }
  }

  /** Readies a new station for {@code --profile}. */
  void rehearseProfile(Station station) throws IOException, InterruptedException {
    if (resolved.description().profiled()) {
      for (Sampled side : station.sides().values()) {
        Profiling.rehearse(side);
      }
    }
  }

  /** Opens a phase on a station; false, with a warning, if its server cannot run it. */
  boolean open(Station station, int phase) throws IOException, InterruptedException {
    Optional<String> obstacle = station.open(phase);
    if (obstacle.isPresent() && load.plan().phases().size() == 1) {
      throw new BadInputException(
          load.label() + " cannot run on " + resolved.targetName() + ": " + obstacle.get());
    }
    obstacle.ifPresent(
        why ->
            warnings.add(
                "Phase "
                    + load.plan().phases().get(phase).name()
                    + " of "
                    + load.label()
                    + " was skipped: "
                    + why));
    return obstacle.isEmpty();
  }

  /** The measured turn of a phase that is not sliced. */
  Turn wholeTurn(int phase, Duration length) {
    long count = load.plan().phases().get(phase).count();
    Duration leadIn =
        load.plan().has(Plan.Trait.SLOW_OPERATIONS)
            ? Duration.ZERO
            : Collections.min(List.of(design.duration().dividedBy(10), Duration.ofSeconds(1)));
    return count > 0
        ? Turn.counted(phase, count, rate(phase))
        : Turn.timed(phase, leadIn, length, rate(phase), Meter.Kind.TIMED);
  }

  /**
   * The untimed turn in which system calls are counted; empty where a short one would not be
   * typical.
   */
  Optional<Turn> syscallTurn(int phase) {
    if (!Linux.AVAILABLE
        || load.plan().phases().get(phase).count() > 0
        || load.plan().has(Plan.Trait.GEOMETRIC_MEAN)) {
      return Optional.empty();
    }
    Duration length =
        load.plan().has(Plan.Trait.SLOW_OPERATIONS)
            ? Duration.ofSeconds(2)
            : Duration.ofMillis(300);
    return Optional.of(Turn.timed(phase, Duration.ZERO, length, rate(phase), Meter.Kind.SYSCALLS));
  }
}
