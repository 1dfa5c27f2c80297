package io.kerneltoll.driver.internal.forks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.BadInputException;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealForksTest {
  @TempDir Path folder;

  private static ForkArms arms(String... flags) throws IOException {
    return new ForkArms(
        Description.EMPTY.with(
            Options.SETTINGS,
            Stream.of(flags).map(each -> ("jvm=-XX:TieredStopAtLevel=1 " + each).strip()).toList()),
        ClassPath.NONE);
  }

  private ForkResult run(ForkArms arms, int arm, String benchmark) throws Exception {
    JmhOptions options =
        JmhOptions.parse(List.of("Napping." + benchmark + "$", "-bm", "ss", "-wi", "0", "-i", "1"));
    try (Databases databases =
        new Databases(Description.EMPTY, arms, /* apart= */ false, line -> {})) {
      return new Forks(arms, options, databases, folder)
          .run(new Catalogue(arms, options).subjects().get(0), arm, benchmark);
    }
  }

  @Test
  void aFlagThatTheBenchmarkOverridesIsRefused() {
    assertThatThrownBy(() -> run(arms("-Dms=20"), 1, "appends"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("-Dms=20 is not in force", "which has -Dms=2.", "jvmArgsAppend");
  }

  @Test
  void aFlagThatTheJvmDidNotHonourIsRefused() {
    assertThatThrownBy(() -> run(arms("-XX:+UseSerialGC -Xmx64m -Xmn1g"), 1, "prepends"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("-Xmn1g is not in force", "-XX:MaxNewSize=");
  }

  @Test
  void forksAreComparedByTheFlagsInForce() throws Exception {
    ForkArms arms = arms("-Xmx101m -Xss2m", "-Xmx101m -Xss2m -Dms=20", "-Xmx101m -Xss2m -Dms=2");
    ForkResult usual = run(arms, 1, "prepends");
    ForkResult longer = run(arms, 2, "prepends");

    assertThat(longer.figures().metrics().get("meanMicros")).isGreaterThan(19_000);
    assertThat(longer.readBack()).isNotEqualTo(usual.readBack());
    assertThat(run(arms, 3, "prepends").readBack()).isEqualTo(usual.readBack());
  }

  @Test
  void aFailedForkShowsItsCause() {
    assertThatThrownBy(() -> run(arms(""), 1, "fails"))
        .isInstanceOf(RunFailedException.class)
        .hasMessageContainingAll(
            "IllegalStateException: no table",
            "Napping.fails(",
            "ArithmeticException: the root of it")
        .hasMessageNotContaining("Method.invoke");
    assertThat(folder.resolve("fails.log")).content().contains("no table");
  }

  @Test
  @Tag("extended")
  void aSettingOrABuildThatTheBenchmarkNeverMeetsIsRefused() throws Exception {
    Path unused = Files.createDirectories(folder.resolve("target/classes/shop"));
    Files.writeString(unused.resolve("Dao.class"), "");
    ForkArms arms =
        new ForkArms(
            Description.EMPTY.with(
                Options.SETTINGS,
                List.of(
                    "coalescer=off",
                    "classpath=" + folder.resolve("target"),
                    "jvm=-XX:+NoSuchFlag")),
            ClassPath.ours());

    assertThatThrownBy(() -> run(arms, 1, "prepends"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("coalescer did not reach", "Database.session()");
    assertThatThrownBy(() -> run(arms, 2, "prepends"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("loaded nothing from classpath=");
    assertThatThrownBy(() -> run(arms, 3, "prepends"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("NoSuchFlag");
  }
}
