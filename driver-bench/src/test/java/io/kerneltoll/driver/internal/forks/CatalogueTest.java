package io.kerneltoll.driver.internal.forks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogueTest {
  @TempDir Path folder;

  private static Catalogue catalogue(String baseline, String arm, String... options)
      throws IOException {
    return new Catalogue(
        new ForkArms(
            Description.EMPTY.with(Options.BASELINE, baseline).with(Options.SETTINGS, List.of(arm)),
            ClassPath.NONE),
        JmhOptions.parse(List.of(options)));
  }

  /** A build whose list has those of our benchmarks that match. */
  private String build(String name, String pattern) throws IOException {
    Path list =
        Files.createDirectories(folder.resolve(name).resolve("META-INF")).resolve("BenchmarkList");
    Files.write(
        list,
        ClassPath.ours()
            .read("META-INF/BenchmarkList")
            .lines()
            .filter(Pattern.compile(pattern).asPredicate())
            .toList());
    return "classpath=" + folder.resolve(name);
  }

  @Test
  void eachModeAndEachValueThatNoArmSetsIsAWorkload() throws IOException {
    List<Subject> subjects =
        catalogue("none", "param.times=2", "Napping.naps", "-bm", "thrpt,ss").subjects();

    assertThat(subjects)
        .extracting(subject -> subject.name().replaceFirst(".*Napping.", ""))
        .containsExactly(
            "naps thrpt millis=20",
            "naps thrpt millis=60",
            "naps ss millis=20",
            "naps ss millis=60");
    assertThat(subjects.get(1).variants())
        .extracting(Subject.Variant::parameters)
        .containsExactly(
            Map.of("millis", "60", "times", "1"), Map.of("millis", "60", "times", "2"));
  }

  @Test
  void anArmThatNamesNoValueNeedsTheBenchmarkToHaveJustOne() throws IOException {
    assertThatThrownBy(() -> catalogue("none", "param.millis=5", "Napping.naps").subjects())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--baseline param.millis=20");
    assertThat(
            catalogue("none", "param.millis=5", "Napping.naps", "-p", "millis=7")
                .subjects()
                .get(0)
                .variants())
        .extracting(variant -> variant.parameters().get("millis"))
        .containsExactly("7", "5");
  }

  @Test
  void aBenchmarkThatAChangeAddsIsNotedAndOneThatItRemovesIsRefused() throws IOException {
    String fewer = build("fewer", " naps ");
    String more = build("more", " (naps|appends) ");

    assertThat(catalogue(fewer, more, "Napping").uncompared())
        .get()
        .asString()
        .contains("Napping.appends");
    assertThatThrownBy(() -> catalogue(more, fewer, "Napping").subjects())
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("lacks the benchmark", "Napping.appends");
  }

  @Test
  void aBuildIsKnownByItsContentsWhetherPackedOrNot() throws IOException {
    Path classes = Files.createDirectories(folder.resolve("classes/shop"));
    Files.writeString(classes.resolve("Dao.class"), "one");
    Path jar = Files.createDirectories(folder.resolve("lib")).resolve("shop.jar");
    try (java.util.zip.ZipOutputStream zip =
        new java.util.zip.ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("shop/Dao.class"));
      zip.write("one".getBytes(UTF_8));
    }
    String packed = Build.read(folder.resolve("lib/*").toString()).fingerprint();

    assertThat(Build.read(folder.resolve("classes").toString()).fingerprint()).isEqualTo(packed);
    Files.writeString(classes.resolve("Dao.class"), "two");
    assertThat(Build.read(folder.resolve("classes").toString()).fingerprint()).isNotEqualTo(packed);
  }

  @Test
  void aWarmUpGrowsToTakeInTheTimeThatWasStillColdAndStopsAtItsLimit() {
    Iterations start = new Iterations(5, Duration.ofSeconds(1), 30, Duration.ofMillis(100));

    assertThat(start.warmer(Duration.ofMinutes(1)).warmups()).isEqualTo(8);
    assertThat(start.warmer(Duration.ofSeconds(6)).warmups()).isEqualTo(6);
    assertThat(start.warmer(Duration.ofSeconds(1))).isEqualTo(start);
  }

  @Test
  void spareTimeAddsPairsOfIterationsUntilAForkIsMeasuredForAsLongAsItWasWarmed() {
    Iterations start = new Iterations(9, Duration.ofSeconds(1), 30, Duration.ofMillis(100));
    Iterations shots = new Iterations(9, Duration.ZERO, 1, Duration.ZERO);
    // Each of the 39 iterations took 100 ms more than its time.
    Duration took = Duration.ofMillis(15_900);
    Duration hour = Duration.ofHours(1);

    assertThat(start.extended(took, took.plusMillis(2300)).measured()).isEqualTo(40);
    assertThat(start.extended(took, hour).measured()).isEqualTo(90);
    assertThat(start.extended(took, Duration.ofSeconds(10))).isEqualTo(start);
    assertThat(Iterations.BRIEF.extended(took, hour)).isEqualTo(Iterations.BRIEF);
    assertThat(shots.extended(took, hour)).isEqualTo(shots);
  }
}
