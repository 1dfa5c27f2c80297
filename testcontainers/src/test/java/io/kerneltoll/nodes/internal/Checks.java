package io.kerneltoll.nodes.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.spi.Endpoint;
import io.kerneltoll.spi.Node;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Ordinary clients, with which tests look at a node from outside. */
public final class Checks {
  /** Makes a JVM quick to start. */
  public static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch";

  private Checks() {}

  public static CqlSession cql(Node node) {
    CqlSessionBuilder builder =
        CqlSession.builder()
            .withLocalDatacenter(node.endpoint().property(Endpoint.DATACENTER).orElseThrow())
            .withConfigLoader(
                DriverConfigLoader.programmaticBuilder()
                    .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                    .withDuration(
                        DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, Duration.ofMinutes(1))
                    .withString(
                        DefaultDriverOption.REQUEST_CONSISTENCY,
                        node.endpoint().property(Endpoint.CONSISTENCY).orElse("ONE"))
                    .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(5))
                    .withDuration(
                        DefaultDriverOption.CONTROL_CONNECTION_AGREEMENT_TIMEOUT,
                        Duration.ofMinutes(1))
                    .withDuration(
                        DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, Duration.ofMinutes(1))
                    .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                    .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                    .build());
    node.endpoint()
        .addresses()
        .forEach(
            address ->
                builder.addContactPoint(new InetSocketAddress(address.host(), address.port())));
    return builder.build();
  }

  /**
   * Creates kerneltoll_test.rows and writes that many rows, each of which the server must count.
   */
  public static void writeRows(Node node, int rows) throws IOException {
    try (CqlSession session = cql(node)) {
      String keyspace =
          "CREATE KEYSPACE kerneltoll_test WITH replication = {'class': 'SimpleStrategy', 'replication_factor': "
              + node.endpoint().property(Endpoint.REPLICATION).orElseThrow()
              + "}";
      // Another member of a ring might not have heard of the keyspace yet.
      var member = session.getMetadata().getNodes().values().iterator().next();
      session.execute(SimpleStatement.newInstance(keyspace).setNode(member));
      session.execute(
          SimpleStatement.newInstance("CREATE TABLE kerneltoll_test.rows (id int PRIMARY KEY)")
              .setNode(member));
      awaitTable(session);
      double before = node.statistics().get("writes");
      for (int i = 0; i < rows; i++) {
        session.execute("INSERT INTO kerneltoll_test.rows (id) VALUES (?)", i);
      }
      assertThat(node.statistics().get("writes") - before).isEqualTo(rows);
    }
  }

  /** A busy member of a ring can get a new table later than the driver sees the schemas agree. */
  private static void awaitTable(CqlSession session) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    for (var member : session.getMetadata().getNodes().values()) {
      while (true) {
        try {
          session.execute(
              SimpleStatement.newInstance("SELECT id FROM kerneltoll_test.rows WHERE id = 0")
                  .setConsistencyLevel(ConsistencyLevel.ONE)
                  .setNode(member));
          break;
        } catch (DriverException e) {
          if (System.nanoTime() - deadline > 0) {
            throw e;
          }
          LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
      }
    }
  }

  /** Reads the rows back, each of which the server must count. */
  public static void readRows(Node node, int rows) throws IOException {
    double before = node.statistics().get("reads");
    try (CqlSession session = cql(node)) {
      for (int i = 0; i < rows; i++) {
        assertThat(session.execute("SELECT id FROM kerneltoll_test.rows WHERE id = ?", i).all())
            .hasSize(1);
      }
    }
    assertThat(node.statistics().get("reads") - before).isEqualTo(rows);
  }

  public static Connection sql(Node node) throws SQLException {
    Map<String, String> properties = node.endpoint().properties();
    return DriverManager.getConnection(
        "jdbc:postgresql://"
            + node.endpoint().addresses().get(0)
            + "/"
            + properties.get(Endpoint.DATABASE),
        properties.get(Endpoint.USER),
        properties.get(Endpoint.PASSWORD));
  }

  /** Runs a statement, and returns the first value of its answer if it has one. */
  public static String ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      try (ResultSet row = statement.getResultSet()) {
        return row.next() ? row.getString(1) : "";
      }
    }
  }

  /**
   * Those of the processes that still run. One that has ended but is not yet collected does not.
   */
  public static List<Long> running(List<Long> processes) {
    return processes.stream()
        .filter(
            pid ->
                LocalMachine.THIS
                    .read("/proc/" + pid + "/stat")
                    .filter(stat -> !stat.contains(") Z "))
                    .isPresent())
        .toList();
  }
}
