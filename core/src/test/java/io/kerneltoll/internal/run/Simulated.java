package io.kerneltoll.internal.run;

import com.google.auto.service.AutoService;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.spi.Client;
import io.kerneltoll.spi.Node;
import io.kerneltoll.spi.Parameters;
import io.kerneltoll.spi.Plan;
import io.kerneltoll.spi.Protocol;
import io.kerneltoll.spi.Target;
import io.kerneltoll.spi.Target.Capability;
import io.kerneltoll.spi.Workload;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The target and the workload of a {@link SimulatedMachine}, which does all their work. */
@AutoService({Target.class, Workload.class})
public class Simulated implements Target, Workload {
  static final String NAME = "simulated";

  @Override
  public List<String> names() {
    return List.of(NAME);
  }

  /** The option {@code can} lists its capabilities. */
  @Override
  public Description describe(String name, Parameters options) {
    return new Description(
        Protocol.SQL,
        named(options.text("can").orElse("FRESH_SERVER,ATTACHABLE"))
            .map(Capability::valueOf)
            .collect(Collectors.toSet()),
        Set.of("server."));
  }

  /**
   * The parameter {@code traits} lists its traits, {@code operations} its operation types, and
   * {@code phases} the count of each phase.
   */
  @Override
  public Plan plan(Workload.Request request) {
    List<String> operations =
        named(request.parameters().text("operations").orElse("request")).toList();
    List<String> counts = named(request.parameters().text("phases").orElse("0")).toList();
    return Plan.of(
            4,
            IntStream.range(0, counts.size())
                .mapToObj(
                    i -> new Plan.Phase("part-" + i, operations, Long.parseLong(counts.get(i))))
                .toList())
        .withOptionSettings(Set.of("transport"))
        .withTraits(
            named(request.parameters().text("traits").orElse(""))
                .map(Plan.Trait::valueOf)
                .toArray(Plan.Trait[]::new));
  }

  private static Stream<String> named(String list) {
    return Stream.of(list.split(",", -1)).filter(word -> !word.isEmpty());
  }

  @Override
  public Node start(Target.Request request) {
    throw new UnsupportedOperationException("only a simulated machine runs it");
  }

  @Override
  public Client connect(Workload.Request request, Connection connection) {
    throw new UnsupportedOperationException("only a simulated machine runs it");
  }
}
