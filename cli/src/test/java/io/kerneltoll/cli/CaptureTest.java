package io.kerneltoll.cli;

import static io.kerneltoll.cli.DrivenWorkload.OK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.internal.base.input.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code capture} and {@code import}, on traffic that a real server has counted. */
@Tag("extended")
@EnabledOnOs(OS.LINUX)
class CaptureTest {
  private static final String SCHEMA =
      """
      CREATE EXTENSION pg_stat_statements;
      CREATE TABLE customers (id int PRIMARY KEY, email varchar(40) UNIQUE, name text, token uuid);
      CREATE TABLE orders (id bigserial PRIMARY KEY, customer_id int REFERENCES customers, qty int,
        status text, created timestamptz);
      CREATE TABLE log (customer_id int REFERENCES customers, at timestamp, note varchar(5));
      CREATE SCHEMA "Shop"; CREATE TABLE "Shop"."Items" AS SELECT generate_series(1, 50) "Code";
      CREATE SCHEMA app; CREATE TABLE app.stock AS SELECT generate_series(1, 50) item;
      INSERT INTO customers SELECT g, 'Secret' || g || '@example.org', 'secret' || g, gen_random_uuid()
        FROM generate_series(7001, 7500) g;
      INSERT INTO orders (customer_id, qty, status, created)
        SELECT 7001 + g % 500, g % 5, 'secret', timestamptz '2020-01-01' + g * interval '1 min'
        FROM generate_series(1, 2000) g;
      CREATE FUNCTION note() RETURNS int LANGUAGE sql AS 'UPDATE public.orders SET qty = 9 WHERE id = 1; SELECT 1';
      CREATE VIEW noting AS SELECT note();
      CREATE VIEW wrapped AS TABLE noting;
      """;

  /** Each with the rows that a call finds, both in the traffic and in its capture. */
  private static final Map<String, Integer> READS =
      Map.ofEntries(
          Map.entry("SELECT name FROM customers WHERE id = 7001 /* for secret7001 */", 1),
          Map.entry("SELECT id FROM customers WHERE lower(email) = 'secret7001@example.org'", 1),
          Map.entry(
              "SELECT 1 FROM public.customers c WHERE 7001 = c.id AND name = 'secret7001'::text",
              1),
          Map.entry(
              "SELECT qty FROM orders WHERE customer_id = 7001 ORDER BY created DESC LIMIT 3", 3),
          Map.entry(
              "SELECT o.id FROM orders o JOIN customers c ON c.id = customer_id WHERE email = 'Secret7002@example.org'",
              4),
          Map.entry("SELECT status FROM orders WHERE id IN (1, 2, 3)", 3),
          Map.entry("SELECT created FROM orders WHERE id = ANY ('{1,2}')", 2),
          Map.entry("SELECT id FROM orders WHERE id BETWEEN 11 AND 30", 20),
          Map.entry(
              "SELECT id, qty FROM orders WHERE created > timestamptz '2020-01-01'::timestamptz + interval '1990 min' OR false",
              0),
          Map.entry("SELECT id, status FROM orders WHERE id > 1990", 10),
          Map.entry(
              "SELECT qty, coalesce(sum(id), 0) FROM orders GROUP BY 1 ORDER BY 2 LIMIT 2", 2),
          Map.entry(
              "SELECT name FROM customers WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id AND id = 5)",
              1),
          Map.entry("SELECT * FROM \"Shop\".\"Items\" WHERE \"Code\" = 4", 1),
          Map.entry("SELECT * FROM stock WHERE item = 4", 1));

  private static final List<String> WRITES =
      List.of(
          "SELECT note()",
          "SELECT * FROM wrapped",
          "SELECT id FROM orders WHERE id = 4 FOR UPDATE",
          "UPDATE orders SET qty = qty + 1, status = 'secret' WHERE id = 4",
          "INSERT INTO orders (customer_id, qty, created) VALUES (7001, 1, now()), (7002, 2, now())",
          "INSERT INTO customers VALUES (9001, 'secret@example.org', 'secret', NULL)",
          "INSERT INTO log VALUES (7001, '2020-01-01', 'x')",
          "DELETE FROM log WHERE customer_id = 7001",
          "COMMENT ON TABLE log IS 'secret'");

  private static final String CONTENTS =
      "SELECT md5(string_agg(o::text, '' ORDER BY id)) || (SELECT count(*) FROM pg_namespace) FROM orders o";

  private static TestNodes postgres;
  private static Invocation reads;
  private static Invocation all;
  private static String export;

  @TempDir private Path folder;

  @BeforeAll
  static void start() throws Exception {
    postgres =
        TestNodes.start(
            "postgres:local",
            Map.of(),
            Map.of("server.fsync", "off", "server.shared_preload_libraries", "pg_stat_statements"));
    assertThat(Invocation.of("capture --target", postgres.url()).err())
        .contains("CREATE EXTENSION pg_stat_statements");
    sql(SCHEMA + "SELECT pg_stat_statements_reset()");
    for (String read : READS.keySet()) {
      sql("SET search_path = public, app;" + (read + ";").repeat(read.contains("/*") ? 30 : 10));
    }
    sql(String.join(";", WRITES));
    export =
        "query,calls,total_exec_time,rows\n"
            + String.join(
                "\n",
                sql(
                    "SELECT format('\"%s\",%s,%s,%s', replace(query, '\"', '\"\"'), calls, total_exec_time, rows) FROM pg_stat_statements"));
    reads = Invocation.of("capture --target", postgres.url());
    all = Invocation.of("capture --allow-writes --target", postgres.url());
  }

  @AfterAll
  static void stop() {
    postgres.close();
  }

  private static List<String> sql(String text) throws SQLException {
    return Sql.run(postgres.endpoint(), text);
  }

  private Set<String> run(Invocation capture, String... parameters) throws Exception {
    assertThat(capture.status()).as(capture.err()).isZero();
    Path file = Files.writeString(folder.resolve("shop.yaml"), capture.out());
    return DrivenFile.run(DrivenFile.asUsers(postgres.endpoint()), file, 1500, parameters);
  }

  private static Map<String, Yaml> operations(Invocation capture) {
    return Yaml.parse("capture", capture.out()).entries().get("operations").entries();
  }

  @Test
  void aCaptureRunsAsPrintedFindsAsManyRowsAndChangesNothing() throws Exception {
    sql(
        "DELETE FROM orders WHERE id > 2000; DELETE FROM log; DELETE FROM customers WHERE id > 7500");
    List<String> before = sql(CONTENTS);
    sql("SELECT pg_stat_statements_reset()");
    assertThat(run(reads)).containsExactly(OK);
    List<String> rows =
        sql(
            "SELECT round(rows::numeric / calls) FROM pg_stat_statements WHERE calls > 40 AND query ~ '^SELECT' AND query !~ 'pg_' ORDER BY 1");
    assertThat(rows)
        .containsExactlyElementsOf(
            READS.values().stream()
                .filter(each -> each > 0)
                .sorted()
                .map(Object::toString)
                .toList());
    assertThat(sql(CONTENTS)).isEqualTo(before);
  }

  @Test
  void theFileHasTheWeightsSaysWhatItLacksAndHoldsNoValue() {
    // Operations are numbered by their share of the calls or of the time, so a name is no key.
    assertThat(operations(reads).values())
        .hasSize(13)
        .extracting(Yaml::entries)
        .allSatisfy(
            step ->
                assertThat(step.get("weight").text())
                    .isEqualTo(
                        step.get("statement").text().contains("name FROM customers WHERE id")
                            ? "30"
                            : "10"));
    assertThat(reads.out())
        .contains(
            "it could write, through note: add --allow-writes",
            "it could write, through wrapped",
            "it writes or locks rows",
            "nothing tells what :p",
            "it is no query");
    assertThat(reads.err())
        .containsPattern(
            "has 13 of \\d+ captured statements, with [\\d.]+% of the calls and [\\d.]+% of the time");
    assertThat(reads.out() + all.out() + all.err())
        .doesNotContainIgnoringCase("secret")
        .doesNotContain("7001");
  }

  @Test
  void capturedWritesStillNeedLeaveAndThenKeepTheKeys() throws Exception {
    assertThat(operations(all).keySet())
        .contains("insert_orders", "insert_customers", "insert_log", "update_orders");
    assertThatThrownBy(() -> run(all)).hasMessageContaining("-p writable=public");
    for (int again = 0; again < 2; again++) {
      assertThat(run(all, "writable=public")).containsExactly(OK);
    }
    assertThat(sql("SELECT count(*) > 503 AND EXISTS (TABLE log) FROM customers"))
        .containsExactly("t");
  }

  @Test
  void anExportGivesTheSameWithAServerAndMostOfItWithout() throws Exception {
    Path file = Files.writeString(folder.resolve("export.csv"), export);
    assertThat(operations(Invocation.of("import --target", postgres.url(), file)))
        .hasSameSizeAs(operations(reads));
    Invocation alone = Invocation.of("import -p read-schema=public,app", file);
    assertThat(alone.out())
        .contains(
            "only the server knows which table has the column email",
            "it could write, through note");
  }

  @Test
  void anExportWithValuesInItLosesThemAndStillRuns() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("export.csv"),
            """
            Monday's statements

            Calls;Query;Total exec time
            1.500;"select name from customers
              where email = 'secret' -- secret";7,5
            500;select name from customers where email = 'secret too';7,5
            2.000;select 7001.5 * qty from orders;85
            1;alter role secret password 'secret';0
            (4 rows)
            """);
    Invocation imported = Invocation.of("import", file);
    assertThat(imported.out())
        .contains("weight: 2000", "50.0% of the calls and 15.0% of the time")
        .doesNotContain("secret", "7001");
    assertThat(run(imported)).containsExactly(OK);
  }

  @Test
  void whatIsNoRunningPostgresIsRefused() {
    for (String line : List.of("capture", "capture --target postgres:local")) {
      assertThat(Invocation.of(line).err()).contains("postgresql://user@host");
    }
  }
}
