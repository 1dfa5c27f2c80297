package io.kerneltoll.driver.internal.tune;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.coalescer.Transport;
import io.kerneltoll.driver.internal.cql.CqlPlans;
import io.kerneltoll.driver.internal.cql.DriverFile;
import io.kerneltoll.internal.base.stats.Better;
import io.kerneltoll.internal.base.text.Json;
import io.kerneltoll.internal.result.Judge;
import io.kerneltoll.internal.result.JudgedResult;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The search and its answer, on made-up figures. */
class SearchTest {
  private static final List<Candidate> FIELD =
      Stream.of(
              List.of(Candidate.UNCHANGED),
              Candidate.coalescers(
                  64, List.of(Transport.values()), Optional.of(Duration.ofNanos(150_000))),
              List.of(new Candidate(Knob.PAGE_SIZE, "1000", Transport.NIO)),
              Candidate.options(Knob.POOL, DriverFile.of(Map.of())))
          .flatMap(List::stream)
          .toList();
  private static final Candidate GOOD = new Candidate(Knob.COALESCER, "adaptive", Transport.EPOLL);
  private static final Candidate OTHER = new Candidate(Knob.COALESCER, "off", Transport.NIO);
  private static final Candidate PAGES = new Candidate(Knob.PAGE_SIZE, "1000", Transport.NIO);
  private static final Candidate POOL = new Candidate(Knob.POOL, "2", Transport.NIO);

  private static Summary.Arm sample(
      long ok, long errors, double cpuMicrosEach, long latencyMicros) {
    return sample("", ok, errors, cpuMicrosEach, latencyMicros);
  }

  private static Summary.Arm sample(
      String name, long ok, long errors, double cpuMicrosEach, long latencyMicros) {
    Map<String, Double> metrics =
        Map.of(
            Metrics.THROUGHPUT,
            (double) ok,
            Goal.CPU.metric(),
            cpuMicrosEach,
            Metrics.P50,
            (double) latencyMicros,
            Metrics.P99,
            (double) latencyMicros);
    return new Summary.Arm(
        name,
        "",
        null,
        ok + errors,
        ok,
        errors,
        0,
        0,
        0,
        errors == 0,
        errors == 0,
        false,
        metrics,
        Map.of(),
        List.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of());
  }

  private static Search search(Goal goal, Function<Candidate, Summary.Arm> script) {
    return search(goal, Optional.empty(), script);
  }

  private static Search search(
      Goal goal, Optional<Duration> allowance, Function<Candidate, Summary.Arm> script) {
    return Search.of(
        FIELD,
        new Judge(0.02, 1)
            .summary(
                "crossover",
                true,
                null,
                FIELD.stream().map(script).toList(),
                List.of("overloaded"),
                List.of()),
        goal,
        allowance);
  }

  @Test
  void eachGoalFindsItsOwnBest() throws Exception {
    Function<Candidate, Summary.Arm> script =
        each ->
            each.equals(GOOD)
                ? sample(9000, 0, 2, 900)
                : each.equals(OTHER) ? sample(20_000, 0, 9, 100) : sample(10_000, 0, 5, 1000);
    assertThat(search(Goal.CPU, script).nominees().get(0)).isEqualTo(GOOD);
    assertThat(search(Goal.THROUGHPUT, script).nominees().get(0)).isEqualTo(OTHER);
    Search result = search(Goal.P99, script);
    assertThat(result.nominees().get(0)).isEqualTo(OTHER);
    assertThat(Trial.frontier(result.trials()))
        .extracting(Trial::candidate)
        .containsExactly(GOOD, OTHER);
    assertThat(FrontierChart.render(result))
        .contains("1. adaptive on epoll", "2. off on nio (best)", "3. stock on nio (unchanged)")
        .doesNotContain("NaN");
  }

  @Test
  void theCandidateThatIsConfirmedHeadsTheList() {
    Search search =
        search(Goal.THROUGHPUT, each -> sample(each.equals(GOOD) ? 11_000 : 10_000, 0, 5, 500));
    String text = confirm(search, Optional.empty(), new double[] {1.1}, 0).text();
    assertThat(search.nominees().get(0)).isEqualTo(GOOD);
    assertThat(
            text.lines()
                .dropWhile(line -> !line.contains("Ops/s"))
                .skip(1)
                .findFirst()
                .orElseThrow())
        .contains(GOOD.toString());
  }

  @Test
  void aCandidateThatFailsCannotWin() throws Exception {
    assertThat(
            search(
                    Goal.CPU,
                    each ->
                        each.equals(OTHER)
                            ? sample(10_000, 500, 1, 1)
                            : sample(10_000, 0, each.equals(GOOD) ? 4 : 5, 500))
                .nominees()
                .get(0))
        .isEqualTo(GOOD);
    assertThatThrownBy(() -> search(Goal.CPU, each -> sample(10, 10, 1, 1)))
        .isInstanceOf(RunFailedException.class)
        .hasMessageContaining("overloaded");
  }

  /** Judges six rounds in which each step multiplies throughput so, with 1% of scatter. */
  private static Tuning confirm(
      Search search, Optional<Duration> allowance, double[] gains, double addedMicros) {
    Map<String, Map<String, double[]>> values = new HashMap<>();
    Judge judge = new Judge(0.02, gains.length);
    List<Judge.Contender> arms = new ArrayList<>();
    double level = 1000;
    for (int arm = 0; arm <= gains.length; arm++) {
      level *= arm == 0 ? 1 : gains[arm - 1];
      Map<String, double[]> own =
          Map.of(
              Metrics.THROUGHPUT,
              scattered(level, arm),
              Metrics.P50,
              scattered(arm == 0 ? 500 : 500 + addedMicros, arm));
      String name = arm == 0 ? Summary.BASELINE : "step " + arm;
      values.put(name, own);
      arms.add(
          new Judge.Contender(
              sample(name, 1, 0, 1, 1),
              (operation, metric) -> own.getOrDefault(metric, new double[0]),
              6));
      if (arm > 0) {
        judge.compare(
            arms.get(0),
            arms.get(arm),
            new Judge.Question(
                Metrics.THROUGHPUT, Better.HIGHER, Judge.Estimator.PAIRED, List.of()));
      }
    }
    Summary summary =
        judge.summary(
            "crossover",
            true,
            null,
            arms.stream().map(Judge.Contender::arm).toList(),
            List.of(),
            List.of());
    return new Tuning(
        Goal.THROUGHPUT,
        search,
        new JudgedResult("", "", "", "", summary, List.of(), Map.of(), Map.of(), List.of()),
        Step.of(
            search.nominees(),
            summary.comparisons(),
            (arm, metric) -> requireNonNull(requireNonNull(values.get(arm)).get(metric))),
        allowance,
        false);
  }

  private static double[] scattered(double level, int arm) {
    return IntStream.range(0, 6)
        .mapToDouble(round -> level * ((round + arm) % 2 == 0 ? 1.01 : 0.99))
        .toArray();
  }

  private static JsonNode stored(
      List<Candidate> nominees, Optional<Duration> allowance, double addedMicros, double... gains)
      throws IOException {
    return Json.parse(
        confirm(new Search(List.of(), nominees), allowance, gains, addedMicros).json(),
        JsonNode.class);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.8, 1, 1.015})
  void aCandidateThatIsNotConfirmedIsNotRecommended(double gain) throws IOException {
    JsonNode stored = stored(List.of(GOOD), Optional.empty(), 0, gain);
    assertThat(stored.path("winner").isNull()).isTrue();
    assertThat(stored.path("changes")).isEmpty();
    assertThat(stored.path("answer").asText()).startsWith("Keep the defaults");
  }

  @Test
  void eachLineHasItsOwnGainAndOneThatAddsNothingIsLeftOut() throws IOException {
    JsonNode stored = stored(List.of(GOOD, PAGES, POOL), Optional.empty(), 0, 1.2, 3, 1);
    assertThat(stored.path("winner").asText())
        .isEqualTo("coalescer=adaptive+client:transport=epoll+driver.basic.request.page-size=1000");
    assertThat(stored.path("changes").findValuesAsText("option"))
        .containsExactly("page-size", "coalescer");
    assertThat(stored.at("/confirmation/ratio").asDouble()).isCloseTo(3.6, within(0.01));
    assertThat(stored.path("answer").asText())
        .contains(
            "The largest gain is page-size 1000",
            "datastax-java-driver.basic.request.page-size = 1000  // 3.00× the throughput",
            "kerneltoll-coalescer",
            "Coalescer.adaptive().sessionBuilder(Transport.EPOLL)  // 1.20×")
        .doesNotContain("pool");
  }

  @Test
  void nothingIsBuiltOnAChangeThatCosts() throws IOException {
    assertThat(
            stored(List.of(PAGES, GOOD, POOL), Optional.empty(), 0, 3, 0.7, 1.2)
                .path("winner")
                .asText())
        .isEqualTo(PAGES.arm());
  }

  @Test
  void theBestOfEachKnobIsNominatedWithinTheLatencyLimit() {
    Map<Candidate, Summary.Arm> script =
        Map.of(
            GOOD,
            sample(1, 0, 2, 900),
            OTHER,
            sample(1, 0, 4, 600),
            PAGES,
            sample(1, 0, 3, 400),
            POOL,
            sample(1, 0, 4.99, 500));
    Function<Candidate, Summary.Arm> seen = each -> script.getOrDefault(each, sample(1, 0, 5, 500));
    assertThat(search(Goal.CPU, seen).nominees()).containsExactly(GOOD, PAGES);
    assertThat(search(Goal.CPU, Optional.of(Duration.ofNanos(250_000)), seen).nominees())
        .containsExactly(PAGES, OTHER);
  }

  @Test
  void theWholeIntervalOfTheAddedLatencyMustBeWithinTheLimit() throws IOException {
    Optional<Duration> limit = Optional.of(Duration.ofNanos(250_000));
    JsonNode within = stored(List.of(GOOD), limit, 200, 1.2);
    assertThat(within.path("winner").asText()).isEqualTo(GOOD.arm());
    assertThat(within.at("/addedLatency/micros").asDouble()).isCloseTo(200, within(1.0));
    assertThat(stored(List.of(GOOD), limit, 245, 1.2).path("answer").asText())
        .startsWith("Keep the defaults")
        .contains("not shown to add at most 250us", "+245 µs");
  }

  @Test
  void theDriversOwnKnobNeedsNoClassOfOurs() {
    Candidate interval = new Candidate(Knob.COALESCER, "stock:200us", Transport.NIO);
    assertThat(interval.place()).isEqualTo("In application.conf");
    assertThat(interval.line())
        .endsWith("advanced.coalescer.reschedule-interval = 200000 nanoseconds");
  }

  @Test
  void everyCandidateIsAValidArmThatCanFillItsBatch() {
    for (Candidate candidate : FIELD.subList(1, FIELD.size())) {
      Settings.parse(candidate.arm())
          .values(Assignment.Side.CLIENT, Setting.Applier.PROGRAM)
          .forEach(CqlPlans::checkSetting);
    }
    assertThat(Candidate.coalescers(1, List.of(Transport.NIO), Optional.empty()))
        .extracting(Candidate::coalescer)
        .containsExactly("stock:200us", "off", "adaptive");
  }

  @ParameterizedTest
  @CsvSource({"10, 100 1000 5000", "1000, 5000", "5000, ''", "0, ''", "-1, ''"})
  void onlyALargerPageIsTried(String size, String tried, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("application.conf"),
            "datastax-java-driver.basic.request.page-size = " + size);

    assertThat(
            Candidate.options(
                    Knob.PAGE_SIZE, DriverFile.of(Map.of("driver-config", file.toString())))
                .stream()
                .map(Candidate::value)
                .collect(Collectors.joining(" ")))
        .isEqualTo(tried);
  }

  @Test
  void anIntervalThatTheFileHasIsNoCandidate(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("application.conf"),
            "datastax-java-driver.advanced.coalescer.reschedule-interval = 200 microseconds");
    DriverFile start = DriverFile.of(Map.of("driver-config", file.toString()));

    assertThat(FIELD)
        .filteredOn(each -> each.repeats(start))
        .extracting(Candidate::value)
        .containsExactly("stock:200us");
  }

  @Test
  void aGoalThatTheLoadCannotShowIsRefused() {
    assertThatThrownBy(() -> Goal.of("p99", false)).hasMessageContaining("needs a --rate");
    assertThatThrownBy(() -> Goal.of("throughput", true)).hasMessageContaining("same throughput");
    assertThatThrownBy(() -> Goal.of("cup", true)).hasMessageContaining("Did you mean 'cpu'");
  }
}
