package io.kerneltoll.internal.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.text.Quantities;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Brings the files of earlier formats to today's as they are read. The files stay as they are. */
final class Migration {
  /** The version of {@code experiment.json}, of the rounds, and of {@code comparison.json}. */
  static final int FORMAT = 2;

  private static final Map<String, String> RENAMED =
      Map.of(
          "arms", "settings",
          "context", "published",
          "operations", "ops",
          "targetOptions", "target-options");
  private static final Set<String> TIMES =
      Set.of("budget", "objective", "warmup", "duration", "slice");

  private Migration() {}

  /** The format of a file, unless it is a later release's. */
  static int formatOf(JsonNode tree, Path folder) {
    int format = tree.path("format").asInt();
    if (format < 1 || format > FORMAT) {
      throw new BadInputException(
          folder
              + " has format "
              + format
              + ", and this Kerneltoll reads up to format "
              + FORMAT
              + ". Use a newer release.");
    }
    return format;
  }

  /** Format 1 kept the request under names of its own, and the choices beside it. */
  static ObjectNode design(ObjectNode tree, int format) {
    if (format == 1) {
      ObjectNode options = tree.putObject("options");
      for (Map.Entry<String, JsonNode> field : tree.required("request").properties()) {
        JsonNode value = field.getValue();
        String name = RENAMED.getOrDefault(field.getKey(), field.getKey());
        if (name.equals("placement")) {
          value.properties().forEach(each -> options.set(each.getKey(), each.getValue()));
        } else if (TIMES.contains(name)) {
          options.put(name, Quantities.format(Duration.parse(value.asText())));
        } else if (name.equals("margin")) {
          options.put(name, Quantities.formatPercentage(value.asDouble()));
        } else if (!name.equals("source") && !(value.isContainerNode() && value.isEmpty())) {
          options.set(name, value);
        }
      }
      options.set("seed", tree.required("seed"));
      tree.remove(List.of("request", "seed", "margin", "context"));
    }
    tree.path("workloads")
        .forEach(load -> ((ObjectNode) load).putIfAbsent("phases", tree.arrayNode()));
    return tree;
  }

  /** A resumed folder has rounds of several formats, so each says by its fields what it lacks. */
  static ObjectNode round(ObjectNode tree) {
    tree.putIfAbsent("elapsedSeconds", tree.numberNode(0));
    tree.putIfAbsent("doubts", tree.arrayNode());
    return tree;
  }

  /** Format 1 had the whole result under one field, and no times or reasons in its summary. */
  static ObjectNode comparison(ObjectNode tree, int format) {
    if (format == 1) {
      tree.required("findings")
          .properties()
          .forEach(each -> tree.set(each.getKey(), each.getValue()));
      tree.remove(List.of("findings", "baseline", "primitiveNanos", "context"));
      ObjectNode summary = tree.withObjectProperty("summary");
      List.of("started", "measuredSeconds", "elapsedSeconds").forEach(summary::putNull);
      summary.put("complete", true);
      for (String list : List.of("comparisons", "details")) {
        summary.path(list).forEach(ratio -> ((ObjectNode) ratio).putNull("withheld"));
      }
      tree.path("traces")
          .forEach(trace -> ((ObjectNode) trace).remove(List.of("phase", "throughput", "server")));
    }
    tree.withObjectProperty("summary").putIfAbsent("statements", tree.arrayNode());
    tree.withObjectProperty("summary").putIfAbsent("named", tree.objectNode());
    tree.withObjectProperty("summary").putIfAbsent("sizing", tree.arrayNode());
    tree.withObjectProperty("summary").putIfAbsent("profile", tree.arrayNode());
    tree.withObjectProperty("summary").putIfAbsent("census", tree.nullNode());
    return tree;
  }
}
