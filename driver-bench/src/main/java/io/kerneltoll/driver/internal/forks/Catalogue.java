package io.kerneltoll.driver.internal.forks;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Finds the benchmarks that a trial compares, in the lists that JMH left in each arm's build. */
final class Catalogue {
  private static final String OURS = "^io\\.kerneltoll\\.(\\w+\\.)?internal\\.";

  private final ForkArms arms;
  private final CommandLineOptions given;
  private final List<SortedSet<BenchmarkListEntry>> lists = new ArrayList<>();

  Catalogue(ForkArms arms, JmhOptions options) throws IOException {
    this.arms = arms;
    given = options.parsed();
    List<String> excludes = new ArrayList<>(given.getExcludes());
    if (given.getIncludes().isEmpty()) {
      excludes.add(OURS);
    }
    for (int arm = 0; arm < arms.size(); arm++) {
      ClassPath path = arms.classPath(arm);
      if (path.entries().isEmpty() && given.getIncludes().isEmpty()) {
        throw new BadInputException(
            "Name the benchmarks: yours with --class-path or with classpath= in every arm, or Kerneltoll's by a pattern.");
      }
      String list =
          (path.entries().isEmpty() ? ClassPath.ours() : path).read("META-INF/BenchmarkList");
      lists.add(
          BenchmarkList.fromString(list)
              .find(
                  OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT),
                  given.getIncludes(),
                  excludes));
      if (lists.get(arm).isEmpty()) {
        throw new BadInputException(
            list.isBlank()
                ? "The class path of "
                    + arms.nameOf(arm)
                    + " has no META-INF/BenchmarkList. Compile the benchmarks with JMH's annotation processor, and name them in --class-path or classpath=."
                : "No benchmark of "
                    + arms.nameOf(arm)
                    + " matches. Check the pattern, and name your own with --class-path or classpath=.");
      }
    }
  }

  /** A sentence for the benchmarks that the baseline lacks, such as those that a change adds. */
  Optional<String> uncompared() {
    Set<String> names =
        lists.stream()
            .flatMap(Set::stream)
            .map(BenchmarkListEntry::getUsername)
            .collect(Collectors.toCollection(TreeSet::new));
    lists.get(0).forEach(entry -> names.remove(entry.getUsername()));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of("Not run, since the baseline lacks it: " + String.join(", ", names) + ".");
  }

  List<Subject> subjects() {
    Map<String, Subject> subjects = new LinkedHashMap<>();
    for (BenchmarkListEntry entry : lists.get(0)) {
      Set<String> ofArms = setByArms(entry);
      for (Mode mode : modes(entry)) {
        for (Map<String, String> values : combinations(entry, ofArms)) {
          Subject subject = subject(entry.cloneWith(mode), values);
          subjects.putIfAbsent(subject.name(), subject);
        }
      }
    }
    return List.copyOf(subjects.values());
  }

  private List<Mode> modes(BenchmarkListEntry entry) {
    Collection<Mode> asked =
        given.getBenchModes().isEmpty() ? List.of(entry.getMode()) : given.getBenchModes();
    return Stream.of(Mode.values())
        .filter(mode -> mode != Mode.All && (asked.contains(mode) || asked.contains(Mode.All)))
        .toList();
  }

  private Set<String> setByArms(BenchmarkListEntry entry) {
    Set<String> names = new TreeSet<>();
    for (int arm = 0; arm < arms.size(); arm++) {
      names.addAll(
          arms.parameters(arm, declared(in(arm, entry)).keySet(), entry.getUsername()).keySet());
    }
    return names;
  }

  private List<Map<String, String>> combinations(BenchmarkListEntry entry, Set<String> ofArms) {
    List<Map<String, String>> all = List.of(Map.of());
    for (String name : declared(entry).keySet()) {
      if (!ofArms.contains(name)) {
        List<Map<String, String>> longer = new ArrayList<>();
        for (Map<String, String> shorter : all) {
          for (String value : values(entry, name)) {
            Map<String, String> one = new TreeMap<>(shorter);
            one.put(name, value);
            longer.add(one);
          }
        }
        all = longer;
      }
    }
    return all;
  }

  private Subject subject(BenchmarkListEntry entry, Map<String, String> values) {
    return new Subject(
        entry.getUsername()
            + " "
            + entry.getMode().shortLabel()
            + values.entrySet().stream().map(each -> " " + each).collect(Collectors.joining()),
        entry.getUsername(),
        entry.getMode(),
        Iterations.of(given, entry),
        new Subject.Shape(
            given.getThreads().orElse(entry.getThreads().orElse(Defaults.THREADS)),
            IntStream.of(given.getThreadGroups().orElse(entry.getThreadGroups())).sum(),
            given
                .getWarmupBatchSize()
                .orElse(entry.getWarmupBatchSize().orElse(Defaults.WARMUP_BATCHSIZE)),
            given
                .getMeasurementBatchSize()
                .orElse(entry.getMeasurementBatchSize().orElse(Defaults.MEASUREMENT_BATCHSIZE))),
        IntStream.range(0, arms.size())
            .mapToObj(arm -> variant(arm, in(arm, entry), values))
            .toList());
  }

  private Subject.Variant variant(int arm, BenchmarkListEntry entry, Map<String, String> shared) {
    Set<String> names = declared(entry).keySet();
    Map<String, String> parameters = new TreeMap<>(shared);
    parameters.putAll(arms.parameters(arm, names, entry.getUsername()));
    parameters.keySet().retainAll(names);
    for (String name : names) {
      parameters.computeIfAbsent(name, unset -> onlyValue(arm, entry, name));
    }
    return new Subject.Variant(
        parameters, List.copyOf(given.getJvmArgs().orElse(entry.getJvmArgs().orElse(List.of()))));
  }

  private String onlyValue(int arm, BenchmarkListEntry entry, String name) {
    List<String> values = values(entry, name);
    if (values.size() > 1) {
      throw new BadInputException(
          entry.getUsername()
              + " has several values of "
              + name
              + ", and "
              + arms.nameOf(arm)
              + " names none. Give it one, as in "
              + (arm == 0 ? "--baseline " : "")
              + ForkArms.settingFor(name)
              + "="
              + values.get(0)
              + ".");
    }
    return values.get(0);
  }

  private List<String> values(BenchmarkListEntry entry, String name) {
    List<String> values =
        List.copyOf(
            given.getParameter(name).orElse(List.of(requireNonNull(declared(entry).get(name)))));
    if (values.isEmpty()) {
      throw new BadInputException(
          entry.getUsername() + " has no value of " + name + ". Give one after --, with -p.");
    }
    return values;
  }

  private static Map<String, String[]> declared(BenchmarkListEntry entry) {
    return new TreeMap<>(entry.getParams().orElse(Map.of()));
  }

  /** A gate must not pass over a benchmark that a change has removed. */
  private BenchmarkListEntry in(int arm, BenchmarkListEntry entry) {
    return lists.get(arm).stream()
        .filter(own -> own.getUsername().equals(entry.getUsername()))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    arms.nameOf(arm)
                        + " lacks the benchmark "
                        + entry.getUsername()
                        + ". Leave it out of the pattern, or exclude it after --, with -e."));
  }
}
