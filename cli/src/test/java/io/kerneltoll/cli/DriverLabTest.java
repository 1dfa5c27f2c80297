package io.kerneltoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverLabTest {
  private static final String BRIEF =
      "-- CoalescerBenchmark.alone -jvmArgsPrepend -XX:TieredStopAtLevel=1 -p transport=nio -p payload=100 -wi 0 -i 2 -r 100ms";

  @TempDir Path out;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run --setting coalescer=adaptiv | Did you mean 'adaptive'",
        "run --setting driver.basic.request.timeot=1s | Did you mean 'driver.basic.request.timeout'",
        "run --workload node-write --setting driver.coalescingTreshold=1 | coalescingThreshold",
        "load --workload command --ops 1 | -p run=",
        "tune --goal p99 | needs a --rate",
        "tune --rate 50% --rounds 1 --under engine=pol | Did you mean 'pool'",
        "tune --under coalescer=off | chooses client:coalescer itself",
        "tune --vary pool,consistency | never varies consistency",
        "tune --vary pagesiz | Did you mean 'page-size'",
        "tune --added-latency 1ms | --added-latency needs a --rate",
        "tune --driver-config missing.conf | is not a file",
        "run --setting driver.advanced.protocol.compression=snappy | Snappy",
        "run --setting client:jvm=-Ddatastax-java-driver.basic.request.page-siz=1 | cannot be read back from the driver",
        "tune --workload load-then-mixed | has phases",
        "tune --workload python-write | does not use the Cassandra Java driver",
        "jmh --setting engine=pool Any | does not apply to a JMH fork",
        "jmh --setting coalescer=off CoalescerBenchmark.alone | --baseline coalescer=stock",
        "jmh --setting driver.basic.request.page-siz=1 Any | Did you mean 'driver.basic.request.page-size'",
        "jmh --setting driver.prepareTreshold=1 Any | Did you mean 'prepareThreshold'",
        "jmh --setting jvm=-Ddatastax-java-driver.basic.request.page-siz=1 Any | cannot be read back from the driver",
        "jmh --setting param.paylod=1 CoalescerBenchmark.alone | Did you mean 'payload'",
        "jmh --setting classpath=missing.jar | does not exist",
        "jmh --setting classpath=pom.xml | neither a jar nor a folder",
        "jmh --setting none --class-path src | JMH's annotation processor",
        "jmh --setting none | Name the benchmarks",
        "jmh --setting none Any | No benchmark of baseline matches",
        "jmh --setting none --schedule crossover Any | interleaved or sequential",
        "jmh --setting none --better higher Any | needs a --metric",
        "jmh --setting none -- Any -wii 3 | JMH cannot read its arguments",
        "jmh --target postgres:local --setting coalescer=off Any | the target speaks SQL",
        "jmh --target cql://127.0.0.1:1 --setting thp=off Any | put client: before it",
        "run --setting classpath=pr.jar | does not take the setting classpath",
        "tune --vary page-size | nothing to try",
        "jmh --baseline coalescer=stock --setting coalescer=of Any | Did you mean 'off'",
        "jmh --setting none -- Any -f 3 | --rounds sets the forks",
        "jmh --setting none --class-path missing.jar Any | does not exist"
      })
  void aMistakeIsRefusedBeforeAnythingStarts(String command, String advice) {
    DriverCommands result = DriverCommands.run(command);
    assertThat(result.err()).contains(advice);
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  @Tag("extended")
  @EnabledOnOs(OS.LINUX)
  void tuneMeasuresEveryCandidateAndRecommendsNoneWithoutAnInterval() throws Exception {
    Path file =
        Files.writeString(
            out.resolve("application.conf"), "datastax-java-driver.basic.request.page-size = 1000");
    JsonNode tuning =
        DriverCommands.run(
                "tune --goal cpu --concurrency 16 --budget 8s --rounds 1 --warmup 0s --duration 0.1s --under client:syscall-tax=1us --json --vary coalescer --out",
                out.resolve("new").toString(),
                "--driver-config",
                file.toString())
            .json();
    assertThat(tuning.path("winner").isNull()).isTrue();
    assertThat(tuning.path("answer").asText()).startsWith("Keep your configuration");
    assertThat(tuning.path("confirmation").path("setting").asText())
        .isEqualTo("client:syscall-tax=1us+" + tuning.path("challenger").asText());
    assertThat(tuning.path("candidates"))
        .filteredOn(each -> each.path("coalescer").asText().equals("off"))
        .singleElement()
        .satisfies(
            off ->
                assertThat(off.at("/metrics/clientFlushesPerOp").asDouble())
                    .isCloseTo(1, within(0.1)));
    assertThat(out.resolve("new/frontier.svg")).content().startsWith("<svg");
    assertThat(out.resolve("new/report.html")).exists();
  }

  @Test
  @Tag("extended")
  @EnabledOnOs(OS.LINUX)
  void aBenchmarkRunsInAForkThatHasTheSettingAndIsProfiled() throws Exception {
    JsonNode summary =
        DriverCommands.run(
                "jmh --baseline coalescer=stock --setting coalescer=adaptive+cpus=0+jvm=-Xss2m --rounds 1 --json --out="
                    + out,
                (BRIEF + " -prof io.kerneltoll.jmh.KernelProfiler").split(" "))
            .json();
    assertThat(summary.at("/arms/1/readBack/cpus").asText()).isEqualTo("0");
    assertThat(summary.at("/arms/1/readBack/coalescer").asText()).isEqualTo("adaptive");
    assertThat(summary.at("/arms/1/metrics/p50Micros").asDouble()).isPositive();
    assertThat(summary.at("/arms/1/readBack/jvm").asText()).isEqualTo("-Xss2m");
    assertThat(summary.at("/arms/1/metrics/clientNetworkBytesPerOp").asDouble()).isGreaterThan(100);
    assertThat(summary.at("/comparisons/0/ratio").asDouble())
        .isCloseTo(
            summary.at("/arms/1/metrics/meanMicros").asDouble()
                / summary.at("/arms/0/metrics/meanMicros").asDouble(),
            withinPercentage(0.001));
    assertThat(summary.at("/comparisons/0/low").isNull()).isTrue();
  }
}
