package io.kerneltoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.internal.result.Profile;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.setting.Cpus;
import io.kerneltoll.server.EmbeddedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A user's benchmark against real servers. */
@Tag("extended")
@EnabledOnOs(OS.LINUX)
class JmhTest {
  private static final String REQUESTS = " --metric clientRequestsPerOp ";

  @TempDir Path folder;

  @Test
  void aDoubledQueryFailsTheGateAndAnIdenticalBuildIsProvenNoWorse() throws Exception {
    ShopBuilds builds = new ShopBuilds(folder);

    JsonNode summary =
        builds
            .trial(
                "--baseline "
                    + builds.unchanged("main")
                    + " --setting "
                    + builds.queryingTwice()
                    + " --setting "
                    + builds.unchanged("same")
                    + REQUESTS
                    + "--fail-if-worse 0% ShopBenchmark.cql")
            .json(1);

    assertThat(summary.path("schedule").asText()).isEqualTo("interleaved");
    assertThat(summary.path("comparisons").findValuesAsText("verdict"))
        .containsExactly("costs", "negligible");
    assertThat(summary.at("/comparisons/0/low").asDouble()).isCloseTo(2, within(1e-9));
    assertThat(summary.at("/comparisons/1/high").asDouble()).isEqualTo(1);
    assertThat(summary.path("details").findValuesAsText("metric"))
        .contains(
            "throughput",
            "gc.alloc.rate.norm",
            "clientBytesSentPerOp",
            "clientNetworkBytesPerOp",
            "clientCpuMicrosPerOp",
            "serverCpuMicrosPerOp");
    assertThat(summary.path("notes").toString()).contains("same has the same contents");
  }

  @Test
  void eachSideGetsItsOwnSettingsAndEachForkItsOwnRows() throws Exception {
    Path configured = Files.createDirectories(folder.resolve("configured"));
    Files.writeString(
        configured.resolve("application.conf"), "datastax-java-driver.basic.request.page-size = 3");

    JsonNode summary =
        new ShopBuilds(folder)
            .trial(
                "--target embedded --setting param.rows=10+driver.basic.request.page-size=4+coalescer=off+client:thp=off"
                    + " --setting param.rows=11+classpath="
                    + configured
                    + " --rounds 1"
                    + REQUESTS
                    + "ShopBenchmark.cql")
            .json(0);

    assertThat(summary.path("arms").findValuesAsText("clientRequestsPerOp"))
        .containsExactly("1.0", "3.0", "4.0");
    assertThat(summary.path("arms").findValuesAsText("client:driver.basic.request.page-size"))
        .containsExactly("5000", "4", "3");
    assertThat(summary.at("/arms/1/readBack/client:coalescer").asText()).isEqualTo("off");
    assertThat(summary.at("/arms/1/readBack/client:thp"))
        .isNotEqualTo(summary.at("/arms/0/readBack/client:thp"));
    assertThat(summary.at("/arms/1/readBack/thp").asText())
        .isNotEmpty()
        .isEqualTo(summary.at("/arms/0/readBack/thp").asText());
  }

  @Test
  void aForkThatIsJudgedByItsCpuTimeSharesNoCpuWithItsServer() throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);

    JsonNode summary =
        new ShopBuilds(folder)
            .trial(
                "--target embedded --setting none --rounds 1 --warmup 0s --metric clientCpuMicrosPerOp"
                    + " ShopBenchmark.cql -- -wi 1 -w 100ms -i 2")
            .json(0);

    for (JsonNode state : summary.path("arms").findValues("readBack")) {
      BitSet ofServer = Cpus.parse(state.path("cpus").asText());
      assertThat(ofServer.intersects(Cpus.parse(state.path("client:cpus").asText()))).isFalse();
    }
    assertThat(summary.path("arms")).hasSize(2);
  }

  @Test
  void forksThatNameTheirOwnKeyspaceRunOneAfterAnotherAndEachStartsEmpty() throws Exception {
    JsonNode summary =
        new ShopBuilds(folder)
            .trial(
                "--setting param.rows=2 --rounds 1"
                    + REQUESTS
                    + "-- ShopBenchmark.cql -p table=shop.items")
            .json(0);

    assertThat(summary.path("schedule").asText()).isEqualTo("sequential");
    assertThat(summary.path("notes").toString()).contains("would share shop");
  }

  /** Ten rows, four at a time, and the commit. */
  @Test
  void roundTripsToPostgresAreCountedOnAServerForEachArm() throws Exception {
    JsonNode summary =
        new ShopBuilds(folder)
            .trial(
                "--target postgres:local --setting driver.defaultRowFetchSize=4+server.work_mem=9MB --rounds 1"
                    + REQUESTS
                    + "ShopBenchmark.sql")
            .json(0);

    assertThat(summary.path("arms").findValuesAsText("clientRequestsPerOp"))
        .containsExactly("2.0", "4.0");
    assertThat(summary.at("/arms/1/readBack/server.work_mem").asText()).isEqualTo("9MB");
    assertThat(summary.at("/arms/1/readBack/client:driver.defaultRowFetchSize").asText())
        .isEqualTo("4");
  }

  @Test
  void aServerOfTheUsersIsLeftAsItWas() throws Exception {
    try (EmbeddedServer server = EmbeddedServer.start(folder.resolve("data"));
        CqlSession session =
            CqlSession.builder()
                .addContactPoint(server.address())
                .withLocalDatacenter(server.datacenter())
                .build()) {
      session.execute(
          "CREATE KEYSPACE theirs WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");

      JsonNode summary =
          new ShopBuilds(folder)
              .trial(
                  "--target cql://127.0.0.1:"
                      + server.address().getPort()
                      + " --setting consistency=QUORUM --rounds 1"
                      + REQUESTS
                      + "ShopBenchmark.cql")
              .json(0);

      assertThat(summary.path("schedule").asText()).isEqualTo("sequential");
      assertThat(summary.at("/arms/1/readBack/client:consistency").asText()).isEqualTo("QUORUM");
      assertThat(
              session
                  .execute("SELECT keyspace_name FROM system_schema.keyspaces")
                  .map(row -> row.getString(0)))
          .contains("theirs")
          .noneMatch(name -> name.startsWith("kerneltoll"));
    }
  }

  @Test
  void aTargetOfTheOtherProtocolIsRefused() throws Exception {
    Invocation trial =
        new ShopBuilds(folder).trial("--target embedded --setting none ShopBenchmark.sql");

    assertThat(trial.status()).isEqualTo(2);
    assertThat(trial.err()).contains("dataSource() needs a target that speaks SQL");
  }

  @Test
  void aProfileTakesForksOfItsOwnAndCoversBothSides() throws Exception {
    JsonNode summary =
        new ShopBuilds(folder)
            .trial(
                "--setting none --profile --rounds 1 --warmup 0s ShopBenchmark.cql -- -wi 1 -w 200ms -i 2 -r 200ms")
            .json(0);

    assertThat(summary.path("notes").toString())
        .contains("A profile of the difference takes 3 rounds")
        .doesNotContain("has no profile");
    try (Stream<Path> files = Files.walk(folder)) {
      Path out =
          files
              .filter(file -> file.endsWith("experiment.json"))
              .findFirst()
              .orElseThrow()
              .getParent();
      List<Profile> profiles =
          ResultFolder.open(out).rounds().iterator().next().profiles().stream()
              .filter(each -> each.note() == null)
              .toList();
      assertThat(profiles)
          .extracting(each -> each.arm() + " " + each.side())
          .containsExactlyInAnyOrder(
              "baseline client", "baseline server", "none client", "none server");
      assertThat(profiles)
          .allSatisfy(
              each ->
                  assertThat(each.stacks().toString())
                      .contains(
                          each.side().equals("client") ? "shop.Lookup" : "io.kerneltoll.server."));
    }
  }
}
