import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The body of scripts/plant-faults. Its arguments are the folder with the compiled classes, and text to pick by. */
final class PlantFaults {
    private static final Pattern ENTRY = Pattern.compile("(.+)\nin ([\\w/]+), try (\\w+)\n- (.+)\n\\+(.*)");
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final int LONGEST_RUN_MINUTES = 15;

    private record Plant(String fault, String file, String firstPackage, String before, String after) {}

    private record Failure(String testClass, String method, String message) {
        @Override
        public String toString() {
            return testClass.replaceFirst("^dev\\.windlass\\.(reliability\\.)?", "") + "." + method + "\n    "
                    + message.substring(0, Math.min(message.length(), 200));
        }
    }

    public static void main(String[] args) throws Exception {
        Path work = Path.of(args[0]);
        List<Plant> plants = readPlants(args[1]);
        Set<String> catchers = new TreeSet<>();
        int caught = 0;
        for (Plant plant : plants) {
            System.out.println(plant.fault());
            try {
                Failure failure = run(plant(plant, work), testClasses(work, plant.firstPackage()));
                System.out.println(failure == null ? "  SURVIVED" : "  caught by " + failure);
                if (failure != null) {
                    catchers.add(failure.testClass());
                    caught++;
                }
            } catch (IllegalStateException e) {
                System.out.println("  NO VERDICT: " + e.getMessage());
            }
        }
        // A failure proves something only if the same tests pass without the fault.
        Failure control = run(Files.createTempDirectory(work, "control"), catchers);
        if (control != null) {
            System.out.println("FAILS WITH NO FAULT PLANTED: " + control);
            System.exit(1);
        }
        System.out.println(caught + " of " + plants.size() + " faults caught, by tests that pass without them");
        System.exit(caught == plants.size() ? 0 : 1);
    }

    private static List<Plant> readPlants(String wanted) throws IOException {
        String text = Files.readString(Path.of("scripts/faults/plants.txt")).replaceAll("(?m)^#.*\n", "");
        List<Plant> plants = new ArrayList<>();
        for (String entry : text.strip().split("\n\n+")) {
            Matcher parts = ENTRY.matcher(entry);
            if (!parts.matches()) {
                refuse("plants.txt has a malformed entry:\n" + entry);
            } else if (parts.group(1).contains(wanted)) {
                plants.add(new Plant(parts.group(1), parts.group(2), parts.group(3), parts.group(4), parts.group(5)));
            }
        }
        if (plants.isEmpty()) {
            refuse("no fault in plants.txt has \"" + wanted + "\" in its description");
        }
        return plants;
    }

    /** Returns a folder with the classes of a faulty copy of one file. */
    private static Path plant(Plant plant, Path work) throws IOException {
        List<Path> files = find(work.resolve("src"), File.separator + Path.of(plant.file() + ".java"));
        if (files.size() != 1) {
            throw new IllegalStateException(files.size() + " files are named " + plant.file() + ".java");
        }
        String source = Files.readString(files.get(0));
        Matcher place = Pattern.compile(Stream.of(plant.before().replace(" ", "").split(""))
                        .map(Pattern::quote)
                        .collect(Collectors.joining("\\s*")))
                .matcher(source);
        long count = place.results().count();
        if (count != 1) {
            throw new IllegalStateException(plant.file() + " has `" + plant.before() + "` " + count + " times");
        }
        Path folder = Files.createTempDirectory(work, "plant");
        Path copy = folder.resolve(files.get(0).getFileName());
        Files.writeString(copy, place.replaceFirst(Matcher.quoteReplacement(plant.after())));
        String[] options = {"-proc:none", "-encoding", "UTF-8", "-cp", CLASS_PATH, "-d", "" + folder, "" + copy};
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) {
            throw new IllegalStateException("the faulty copy does not compile");
        }
        return folder;
    }

    private static List<String> testClasses(Path work, String firstPackage) throws IOException {
        Path root = work.resolve("test");
        return find(root, "Test.class").stream()
                .map(file -> root.relativize(file).toString())
                .map(name -> name.replace(File.separatorChar, '.').replaceFirst("\\.class$", ""))
                .sorted(Comparator.comparing(name -> !name.contains("." + firstPackage + ".")))
                .toList();
    }

    /** Runs tests in a new JVM, with this folder ahead of the sound classes. Returns null if they all pass. */
    private static Failure run(Path folder, Collection<String> tests) throws IOException, InterruptedException {
        Path verdict = folder.resolve("verdict");
        Path log = Path.of("target/faults/plant-faults.log");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", folder + File.pathSeparator + CLASS_PATH, "FirstFailure", verdict.toString()));
        command.addAll(tests);
        Process process = new ProcessBuilder(command)
                .directory(new File("reliability"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        if (!process.waitFor(LONGEST_RUN_MINUTES, TimeUnit.MINUTES)) {
            process.destroyForcibly();
            throw new IllegalStateException("the tests did not end in " + LONGEST_RUN_MINUTES + " minutes");
        }
        if (Files.exists(verdict)) {
            List<String> lines = Files.readAllLines(verdict);
            return new Failure(lines.get(0), lines.get(1), lines.get(2));
        }
        if (process.exitValue() != 0) {
            throw new IllegalStateException("the tests' JVM ended with status " + process.exitValue() + "; see " + log);
        }
        return null;
    }

    private static List<Path> find(Path root, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
        }
    }

    private static void refuse(String reason) {
        System.err.println("scripts/plant-faults: " + reason);
        System.exit(2);
    }
}
