package bareme_runtime;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the request and writes the events that src/lang/frameworks/channel.rs describes. */
final class Report implements Runnable {
    /** The kernel counts processor time in these. */
    private static final long TICK_MICROSECONDS = 10_000;
    /** What a test may spend on loading the framework's classes. */
    private static final long LOADING_TICKS = 100;

    final boolean isListing;
    /** The tests that are asked for and have not started. */
    final Set<String> pending = new LinkedHashSet<>();
    final List<Class<?>> classes = new ArrayList<>();

    private final String secret;
    private final long allowedTicks;
    private final FileOutputStream events;
    private final String testFile;
    /** By the name that a stack frame gives. */
    private final Map<String, String> teachersFiles = new HashMap<>();
    private final Map<String, String> studentsFiles = new HashMap<>();
    private long deadline = Long.MAX_VALUE;
    private boolean isInTest;

    /** The words are the file of tests, then classes to run, and files as `teacher:NAME:PATH` or `student:NAME:PATH`. */
    Report(String[] words) throws IOException, ClassNotFoundException {
        String[] request = read(".bareme-request").split("\0");
        if (!new File(".bareme-request").delete()) {
            throw new IOException("the request stays readable");
        }
        secret = request[0];
        allowedTicks = Long.parseLong(request[1]) / TICK_MICROSECONDS + LOADING_TICKS;
        isListing = request[2].equals("list");
        pending.addAll(Arrays.asList(request).subList(3, request.length));
        events = new FileOutputStream(".bareme-report");
        testFile = words[0];
        for (String word : Arrays.asList(words).subList(1, words.length)) {
            String[] parts = word.split(":", 3);
            if (parts.length == 1) {
                classes.add(Class.forName(word, false, Report.class.getClassLoader()));
            } else {
                (parts[0].equals("teacher") ? teachersFiles : studentsFiles).put(parts[1], parts[2]);
            }
        }
        Thread watchdog = new Thread(this);
        watchdog.setDaemon(true);
        watchdog.start();
    }

    private static String read(String path) {
        try (FileInputStream file = new FileInputStream(path)) {
            java.io.ByteArrayOutputStream all = new java.io.ByteArrayOutputStream();
            byte[] chunk = new byte[4096];
            for (int count = file.read(chunk); count > 0; count = file.read(chunk)) {
                all.write(chunk, 0, count);
            }
            return all.toString("UTF-8");
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** From the kernel, since the clocks of a run are not the real ones. */
    private static long ticks() {
        String status = read("/proc/self/stat");
        String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ");
        return Long.parseLong(fields[11]) + Long.parseLong(fields[12]);
    }

    /** Ends the process when a test has had its time, since nothing can stop a thread. */
    @Override
    public void run() {
        while (true) {
            try {
                Thread.sleep(200);
            } catch (InterruptedException ignored) {
                continue;
            }
            synchronized (this) {
                if (ticks() > deadline) {
                    tell("problem", "time", "", "");
                    exit();
                }
            }
        }
    }

    /** A class's name without its package, and with dots. */
    static String shortName(String className) {
        return className.substring(className.lastIndexOf('.') + 1).replace('$', '.');
    }

    synchronized void tell(String... fields) {
        StringBuilder event = new StringBuilder(secret);
        for (String field : fields) {
            event.append('\037').append(field.replace('\0', ' ').replace('\037', ' '));
        }
        try {
            events.write(event.append('\0').toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    synchronized void start(String test) {
        pending.remove(test);
        isInTest = true;
        tell("start", test);
        deadline = ticks() + allowedTicks;
    }

    synchronized void end() {
        isInTest = false;
        deadline = Long.MAX_VALUE;
        tell("end");
    }

    /** The tests of a class or of a method that have not started. */
    List<String> pendingUnder(String name) {
        List<String> tests = new ArrayList<>(pending);
        tests.removeIf(test -> !test.equals(name) && !test.startsWith(name + ".") && !test.startsWith(name + "["));
        return tests;
    }

    /** Tells the outcome of the test that runs. Between tests, it is that of each pending one under the name. */
    void conclude(String name, Runnable outcome) {
        if (isInTest) {
            outcome.run();
            return;
        }
        for (String test : pendingUnder(name)) {
            start(test);
            outcome.run();
            end();
        }
    }

    /** The innermost frame in one of the course's files, as its path and its line. */
    private String[] place(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String name = frame.getClassName().matches("(java|jdk|org\\.(junit|assertj|hamcrest))\\..*") ? "" : frame.getFileName();
            String path = teachersFiles.getOrDefault(name, studentsFiles.get(name));
            if (path != null) {
                return new String[] {path, Integer.toString(frame.getLineNumber())};
            }
        }
        return new String[] {"", ""};
    }

    void fail(Throwable failure) {
        Throwable thrown = failure instanceof ExceptionInInitializerError && failure.getCause() != null ? failure.getCause() : failure;
        String[] place = place(thrown);
        String message = thrown.getMessage();
        if (thrown instanceof AssertionError) {
            tell("problem", "failed", place[0], place[1], message == null ? "AssertionError" : message);
        } else {
            String name = thrown.getClass().getName().replaceFirst("^java\\.lang\\.", "");
            tell("problem", "raised", place[0], place[1], message == null ? name : name + ": " + message);
        }
    }

    /** By an annotation, which only the teacher can write, or else by what was thrown. */
    void skip(Throwable thrown) {
        tell("skip", thrown == null ? testFile : place(thrown)[0], "");
    }

    /** Whichever threads the tests left. */
    void exit() {
        if (isListing) {
            tell("listed");
        }
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }
}
