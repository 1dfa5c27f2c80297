package io.kerneltoll.driver.internal.tune;

import io.kerneltoll.internal.result.Metrics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * CPU against p99 latency, as a standalone SVG. Both axes are logarithmic, so equal ratios look
 * equal.
 */
final class FrontierChart {
  private static final int WIDTH = 860;
  private static final int HEIGHT = 460;
  private static final int LEFT = 80;
  private static final int RIGHT = 560;
  private static final int TOP = 50;
  private static final int BOTTOM = 400;
  private static final int TICKS = 4;
  private static final int LINE_HEIGHT = 20;
  private static final String FRONTIER = "#0b62c4";
  private static final String UNCHANGED = "#b3430a";
  private static final String OTHER = "#8a8f98";

  private final StringBuilder svg = new StringBuilder();
  private final Scale across;
  private final Scale up;

  private FrontierChart(List<Trial> trials) {
    across = Scale.of(trials, Trial.cpu(trials).metric(), LEFT, RIGHT);
    up = Scale.of(trials, Metrics.P99, BOTTOM, TOP);
  }

  static String render(Search search) {
    List<Trial> trials = Trial.plottable(search.trials());
    FrontierChart chart = new FrontierChart(trials);
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13' role='img'>",
        WIDTH, HEIGHT);
    chart.add(
        "<title>CPU against p99 latency</title><rect width='100%%' height='100%%' fill='white'/>");
    chart.add(
        "<text x='%d' y='26' font-size='16'>%s</text>",
        LEFT,
        trials.isEmpty()
            ? "No candidate has both a CPU time and a p99"
            : "Short trials of each candidate: lower left is better");
    if (!trials.isEmpty()) {
      chart.axes(Trial.cpu(trials));
      chart.points(trials, search.nominees().get(0));
    }
    return chart.svg + "</svg>\n";
  }

  private void axes(Goal cpu) {
    for (int tick = 0; tick <= TICKS; tick++) {
      double share = (double) tick / TICKS;
      double x = LEFT + share * (RIGHT - LEFT);
      double y = BOTTOM - share * (BOTTOM - TOP);
      add("<path d='M%.1f %dV%dM%d %.1fH%d' stroke='#e3e5e8'/>", x, TOP, BOTTOM, LEFT, y, RIGHT);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%.1f</text>",
          x, BOTTOM + LINE_HEIGHT, across.valueAt(share));
      add(
          "<text x='%d' y='%.1f' text-anchor='end' dy='4'>%.0f</text>",
          LEFT - 8, y, up.valueAt(share));
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>%s (µs an operation)</text>",
        (LEFT + RIGHT) / 2, HEIGHT - 14, cpu.words());
    add(
        "<text transform='translate(18 %d) rotate(-90)' text-anchor='middle'>p99 latency (µs)</text>",
        (TOP + BOTTOM) / 2);
  }

  private void points(List<Trial> trials, Candidate challenger) {
    List<Trial> frontier = Trial.frontier(trials);
    add(
        "<polyline fill='none' stroke='%s' points='%s'/>",
        FRONTIER,
        frontier.stream()
            .map(trial -> Math.round(across.place(trial)) + "," + Math.round(up.place(trial)))
            .collect(Collectors.joining(" ")));
    List<Trial> named =
        Stream.concat(
                frontier.stream(),
                trials.stream()
                    .filter(
                        trial ->
                            List.of(Candidate.UNCHANGED, challenger).contains(trial.candidate())))
            .distinct()
            .toList();
    trials.stream().filter(trial -> !named.contains(trial)).forEach(trial -> dot(trial, 4, OTHER));
    int number = 0;
    for (Trial trial : named) {
      boolean unchanged = trial.candidate().equals(Candidate.UNCHANGED);
      String colour = unchanged ? UNCHANGED : frontier.contains(trial) ? FRONTIER : "#44484f";
      dot(trial, 9, colour);
      add(
          "<text x='%.1f' y='%.1f' dy='4' text-anchor='middle' fill='white' font-size='11' pointer-events='none'>%d</text>",
          across.place(trial), up.place(trial), ++number);
      add(
          "<text x='%d' y='%d' fill='%s'>%d. %s%s</text>",
          RIGHT + 20,
          TOP + number * LINE_HEIGHT,
          colour,
          number,
          trial.candidate(),
          unchanged ? " (unchanged)" : trial.candidate().equals(challenger) ? " (best)" : "");
    }
  }

  private void dot(Trial trial, int radius, String colour) {
    add(
        "<circle cx='%.1f' cy='%.1f' r='%d' fill='%s'><title>%s</title></circle>",
        across.place(trial), up.place(trial), radius, colour, trial.candidate());
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private record Scale(String metric, double leastLog, double mostLog, int from, int to) {
    static Scale of(List<Trial> trials, String metric, int from, int to) {
      double[] logs =
          trials.stream().mapToDouble(trial -> Math.log(trial.value(metric))).sorted().toArray();
      double least = logs.length == 0 ? 0 : logs[0];
      double most = logs.length == 0 ? 0 : logs[logs.length - 1];
      double room = 0.05 * Math.max(1, most - least);
      return new Scale(metric, least - room, most + room, from, to);
    }

    double place(Trial trial) {
      return from + (to - from) * (Math.log(trial.value(metric)) - leastLog) / (mostLog - leastLog);
    }

    double valueAt(double share) {
      return Math.exp(leastLog + share * (mostLog - leastLog));
    }
  }
}
