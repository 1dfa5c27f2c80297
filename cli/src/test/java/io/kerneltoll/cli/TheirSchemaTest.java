package io.kerneltoll.cli;

import static io.kerneltoll.cli.DrivenWorkload.OK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kerneltoll.spi.Endpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The user's tables: read where they are, or dumped by Debian's pg_dump and restored on ours. */
@Tag("extended")
@EnabledOnOs(OS.LINUX)
class TheirSchemaTest {
  private static final Path HOME = Path.of("/usr/lib/postgresql/15");
  private static final String DIGEST =
      "SELECT md5(string_agg(u::text, '' ORDER BY id)) FROM app.users u";

  private static TestNodes theirs;
  private static TestNodes ours;

  @TempDir private Path folder;

  @BeforeAll
  static void start() throws Exception {
    assumeTrue(Files.isExecutable(HOME.resolve("bin/pg_dump")), "PostgreSQL 15 is not installed");
    theirs =
        TestNodes.start(
            "postgres:local",
            Map.of("server-home", HOME.toString()),
            Map.of("server.fsync", "off"));
    ours = TestNodes.start("postgres:local", Map.of(), Map.of("server.fsync", "off"));
    Sql.run(
        theirs.endpoint(),
        """
        CREATE ROLE shop; CREATE SCHEMA app AUTHORIZATION shop; CREATE EXTENSION pg_stat_statements;
        CREATE TYPE app.mood AS ENUM ('a;b', 'c');
        CREATE TABLE app.users (id serial PRIMARY KEY, name text, mood app.mood DEFAULT 'c');
        INSERT INTO app.users (name) SELECT E'Zoë;\\n\\\\.\\n-- ''\\t' || repeat('x', 500) FROM generate_series(1, 2500);
        CREATE FUNCTION app.twice(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$BEGIN
          RETURN n * 2;
        END$$;
        CREATE TABLE public.plans AS SELECT 1 id;
        ALTER TABLE app.users OWNER TO shop; GRANT SELECT ON plans TO shop;
        """);
    Sql.run(
        theirs.endpoint(),
        "CREATE FUNCTION app.sign(n int) RETURNS int IMMUTABLE BEGIN ATOMIC SELECT CASE WHEN n > 0 THEN 1 END; END;");
  }

  @AfterAll
  static void stop() {
    Stream.of(theirs, ours).filter(Objects::nonNull).forEach(TestNodes::close);
  }

  private String dump(String flags) throws Exception {
    Path file = folder.resolve("dump");
    List<String> command =
        Invocation.words(HOME + "/bin/pg_dump " + flags + " -f", file, theirs.url());
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
    return "setup=" + file;
  }

  private Set<String> run(Endpoint endpoint, String script, String... parameters) throws Exception {
    return DrivenFile.run(
        endpoint, Files.writeString(folder.resolve("script.sql"), script), 3, parameters);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-w",
        "--rows-per-insert=50",
        "--clean --create",
        "-Z1",
        "-E LATIN1",
        "--quote-all-identifiers"
      })
  void aDumpGivesTheSameRowsUnderTheSameNames(String flags) throws Exception {
    assertThat(
            run(
                ours.endpoint(),
                "SELECT twice(id) AS n FROM users JOIN plans USING (id) \\gset",
                dump(flags)))
        .containsExactly(OK);
    assertThat(Sql.run(ours.endpoint(), DIGEST)).isEqualTo(Sql.run(theirs.endpoint(), DIGEST));
  }

  @Test
  void aSchemaAloneIsFilledByTheLoad() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("w.yaml"),
            """
            load: {count: 20, statement: "INSERT INTO users (name) VALUES ('x')"}
            values:
              id: sample('users', 'id')
            operations: {read: "SELECT * FROM app.users WHERE id = :id"}
            """);
    assertThat(DrivenFile.run(ours.endpoint(), file, 50, dump("--schema-only")))
        .containsExactly(OK);
  }

  @Test
  void aDumpThatCannotBeHonouredIsRefusedWithTheCause() throws Exception {
    String script = "TABLE users;";
    assertThatThrownBy(() -> run(ours.endpoint(), script, dump("-Fc")))
        .hasMessageContaining("pg_restore");
    String setup = dump("--clean");
    assertThatThrownBy(() -> run(DrivenFile.asUsers(theirs.endpoint()), script, setup))
        .hasMessageContaining("only on a server that Kerneltoll starts");
    List<String> lines = Files.readAllLines(folder.resolve("dump"));
    Files.write(
        folder.resolve("dump"),
        lines.stream().map(line -> line.equals("\\.") ? line + " " : line).toList());
    assertThatThrownBy(() -> run(ours.endpoint(), script, setup))
        .hasMessageContaining("Spaces were added");
    Files.write(folder.resolve("dump"), lines.subList(0, 1000));
    assertThatThrownBy(() -> run(ours.endpoint(), script, setup))
        .hasMessageContaining("ends before the dump does");
  }

  @Test
  void oneFlagReadsTheirTablesAndGrantsNoWrite() throws Exception {
    Endpoint server = DrivenFile.asUsers(theirs.endpoint());
    List<String> before = Sql.run(server, DIGEST);
    assertThat(run(server, "TABLE users;")).singleElement().asString().contains("-p read-schema=");
    assertThat(run(server, "SELECT twice(id) FROM users;", "read-schema=app")).containsExactly(OK);
    for (String write :
        List.of("DELETE FROM users;", "UPDATE app.users SET name = '';", "TRUNCATE users;")) {
      assertThatThrownBy(() -> run(server, write, "read-schema=app"))
          .hasMessageContaining("writable=app");
    }
    assertThat(run(server, "DELETE FROM :t;", "read-schema=app", "t=users")).doesNotContain(OK);
    assertThatThrownBy(() -> run(server, "TABLE users;", "read-schema=ap"))
        .hasMessageContaining("Did you mean 'app'");
    assertThat(Sql.run(server, DIGEST)).isEqualTo(before);
    assertThat(Sql.run(server, "SELECT 1 FROM pg_namespace WHERE nspname ~ 'kerneltoll'"))
        .isEmpty();
  }
}
