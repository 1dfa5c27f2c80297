package io.kerneltoll.internal.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.stats.Precision;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a run's rounds one at a time, and puts them before the {@link Judge}. */
public final class Analysis {
  private Design design;
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Set<String> roundWarnings = new LinkedHashSet<>();
  private final Map<String, Map<String, Double>> primitives = new LinkedHashMap<>();
  private final ProfileJudge profiles = new ProfileJudge();
  private Summary.@Nullable Times times;

  /** One workload's series, by phase and then by arm. */
  private static final class Part {
    private final Map<Optional<String>, Map<String, Series>> phases = new LinkedHashMap<>();

    /** In how many rounds each doubt arose. */
    private final Map<String, Integer> doubts = new LinkedHashMap<>();

    private final DeferredWork deferred = new DeferredWork();
    private int rounds;
    private double loadSeconds;
  }

  public Analysis(Design design) {
    this.design = design;
  }

  /** Takes up a choice that was made after it began. */
  public void redesign(Design changed) {
    design = changed;
  }

  /** Adds the next round of its workload. */
  public void add(Round round) {
    Part part = part(round.workload());
    Design.Load load = design.workloads().get(design.indexOf(round.workload()));
    for (Measurement each :
        design.schedule().equals(Schedule.CROSSOVER.toString())
            ? part.deferred.charged(round.measurements(), Objects.equals(load.rate(), 0.0))
            : round.measurements()) {
      boolean emulated = design.emulatedMachine() || design.emulatedArms().contains(each.arm());
      part.phases
          .computeIfAbsent(Optional.ofNullable(each.phase()), phase -> new HashMap<>())
          .computeIfAbsent(each.arm(), arm -> new Series(round.workload(), each, emulated))
          .add(each, part.loadSeconds);
    }
    profiles.add(round);
    part.rounds++;
    round.doubts().forEach(doubt -> part.doubts.merge(doubt, 1, Integer::sum));
    part.loadSeconds += round.loadSeconds();
    roundWarnings.addAll(round.warnings());
    round.primitiveNanos().forEach(primitives::putIfAbsent);
    Summary.Times own =
        new Summary.Times(
            Instant.ofEpochMilli(round.startedMillis()),
            round.loadSeconds(),
            round.elapsedSeconds());
    times = times == null ? own : times.then(own);
  }

  private Part part(String workload) {
    return parts.computeIfAbsent(workload, name -> new Part());
  }

  /** A metric's value in each round of one arm, for a workload with one phase. */
  public double[] values(String workload, String arm, String metric) {
    Series series = part(workload).phases.getOrDefault(Optional.<String>empty(), Map.of()).get(arm);
    return series == null ? new double[0] : series.values(metric);
  }

  /** Half the width of a workload's widest primary interval; empty while one of them is missing. */
  public OptionalDouble halfWidth(String workload) {
    List<Summary.Ratio> ratios =
        result(Map.of(), new ProfileJudge()).summary().comparisons().stream()
            .filter(each -> each.workload().equals(workload))
            .toList();
    return ratios.stream().anyMatch(each -> each.low() == null)
        ? OptionalDouble.empty()
        : ratios.stream()
            .mapToDouble(
                each -> Math.log(requireNonNull(each.high()) / requireNonNull(each.low())) / 2)
            .max();
  }

  /**
   * How many rounds a workload takes in all to reach the precision; without one, no end of them.
   */
  public int roundsNeeded(String workload, int done) {
    return design
        .description()
        .find(Options.PRECISION)
        .map(wanted -> new Precision(wanted).rounds(done, halfWidth(workload).orElse(0)))
        .orElse(Integer.MAX_VALUE);
  }

  /** Judges the rounds so far. The hosts are fingerprints by role. */
  public JudgedResult result(Map<String, JsonNode> hosts) {
    return result(hosts, profiles);
  }

  private JudgedResult result(Map<String, JsonNode> hosts, ProfileJudge sampled) {
    int phases =
        design.workloads().stream()
            .mapToInt(load -> Math.max(1, part(load.name()).phases.size()))
            .sum();
    // The A/A control is outside the family.
    long compared = design.arms().stream().filter(arm -> !arm.equals(Settings.NONE)).count();
    int family = (int) Math.max(1, compared) * phases;
    Judge judge = new Judge(design.description().margin(), family);
    List<Sizing> sizing = new ArrayList<>();
    Census census = null;
    List<Summary.Arm> arms = new ArrayList<>();
    List<JudgedResult.Trace> traces = new ArrayList<>();
    Set<String> warnings = new LinkedHashSet<>();
    Set<String> notes = new LinkedHashSet<>(design.notes());
    for (Design.Load whole : design.workloads()) {
      List<Doubt> doubts = doubts(whole, warnings);
      for (Map.Entry<Optional<String>, Map<String, Series>> phase :
          part(whole.name()).phases.entrySet()) {
        Design.Load load = whole.in(phase.getKey().orElse(null));
        Map<String, Series> byArm = phase.getValue();
        List<Series> all =
            Stream.concat(Stream.of(Summary.BASELINE), design.arms().stream())
                .flatMap(arm -> Stream.ofNullable(byArm.get(arm)))
                .toList();
        List<Judge.Contender> contenders = all.stream().map(Series::contender).toList();
        for (int arm = 1; arm < all.size(); arm++) {
          Judge.Question question = question(load, doubts, all.get(0), all.get(arm));
          sizing(load, doubts, all.get(0), all.get(arm), family).ifPresent(sizing::add);
          Summary.Arm own = contenders.get(arm).arm();
          if (judge.compare(contenders.get(0), contenders.get(arm), question).ratio() == null
              && own.valid()
              && contenders.get(0).arm().valid()) {
            warnings.add(
                all.get(arm).label()
                    + " has no ratio, because "
                    + load.metric()
                    + " is missing or zero in some round ("
                    + own.absent().getOrDefault(load.metric(), "too few operations")
                    + "). Raise --duration, or choose another --metric.");
          }
        }
        if (design.arms().isEmpty() && all.get(0).timed().watched()) {
          census = Census.of(all.get(0), hosts.values().stream().map(Host::fromJson).findFirst());
        }
        contenders.forEach(each -> arms.add(each.arm()));
        all.forEach(each -> traces.add(each.trace()));
        warnings.addAll(Warnings.of(load, all));
        if (Objects.equals(load.rate(), 0.0)
            && all.size() > 1
            && contenders.get(0).arm().operations().size() > 1
            && !List.of(Metrics.GEOMETRIC_MEAN, Metrics.CAPACITY).contains(load.metric())) {
          notes.add(
              "In a closed loop a statement also waits for the others, and a faster arm gets more load. --rate shows each statement at the same load.");
        }
      }
    }
    warnings.addAll(roundWarnings);
    warnings.addAll(Warnings.of(design, hosts));
    notes.addAll(sampled.notes());
    List<ProfileDifference> differences = sampled.differences(arms);
    return new JudgedResult(
        design.title(),
        design.target(),
        design.baseline(),
        design.command(),
        judge
            .summary(
                design.schedule(),
                design.workloads().stream().allMatch(this::complete),
                times,
                arms,
                warnings,
                Stream.of(notes.stream(), TaxNotes.of(design, arms), Software.notes(arms))
                    .flatMap(each -> each)
                    .toList())
            .with(
                design.namedArms(),
                sizing,
                differences.stream()
                    .flatMap(each -> each.functions().stream())
                    .sorted(FunctionChange.LARGEST_FIRST)
                    .toList(),
                census),
        traces,
        hosts,
        primitives,
        design.description().find(Options.PUBLISHED).orElse(List.of()),
        differences);
  }

  private Judge.Question question(
      Design.Load load, List<Doubt> doubts, Series baseline, Series arm) {
    List<Doubt> found = new ArrayList<>(doubts);
    found.addAll(Doubts.of(design, load, baseline, arm));
    return new Judge.Question(
        load.metric(),
        Metrics.better(load.metric(), arm.usage().state()),
        Judge.Estimator.PAIRED,
        found);
  }

  /**
   * A doubt that lets a cost stand still leaves its size open, so under our load none spares
   * anything.
   */
  private Optional<Sizing> sizing(
      Design.Load load, List<Doubt> doubts, Series baseline, Series arm, int family) {
    return design
        .description()
        .find(Options.FLEET)
        .map(
            fleet -> {
              Judge.Question asked =
                  question(
                      load.withMetric(
                          baseline.timed().watched()
                              ? Metrics.CPU_PER_SECOND
                              : Metrics.cpu(Assignment.Side.SERVER)),
                      doubts,
                      baseline,
                      arm);
              Judge.Question strict =
                  new Judge.Question(
                      asked.metric(),
                      asked.better(),
                      asked.estimator(),
                      baseline.timed().watched()
                          ? asked.doubts()
                          : asked.doubts().stream()
                              .map(doubt -> Doubt.of(doubt.reason()))
                              .toList());
              return Sizing.of(
                  fleet,
                  new Judge(design.description().margin(), family)
                      .compare(baseline.contender(), arm.contender(), strict),
                  baseline,
                  arm);
            });
  }

  private boolean complete(Design.Load load) {
    return load.rounds() != null && part(load.name()).rounds >= load.rounds();
  }

  private List<Doubt> doubts(Design.Load load, Set<String> warnings) {
    List<Doubt> doubts = new ArrayList<>();
    int done = part(load.name()).rounds;
    if (!complete(load)) {
      doubts.add(Doubt.of("the run is incomplete"));
      warnings.add(
          "The run of "
              + load.name()
              + " is incomplete, with "
              + done
              + (load.rounds() == null ? "" : " of " + load.rounds())
              + " rounds, and has no verdict: an interval from a run that was stopped early can mislead."
              + (design.description().has(Options.TARGET) && design.resumable()
                  ? " --resume completes it."
                  : ""));
    }
    // What befalls a few rounds shows in the interval as scatter. What befalls many is a bias.
    part(load.name()).doubts.entrySet().stream()
        .filter(each -> 2 * each.getValue() >= done)
        .forEach(each -> doubts.add(Doubt.of(each.getKey())));
    if (design.emulatedMachine()) {
      doubts.add(Doubt.of("the machine was emulated"));
    }
    return doubts;
  }
}
