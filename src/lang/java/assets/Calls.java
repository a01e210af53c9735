package bareme_runtime;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Writes on the channel that src/lang/calls/mod.rs describes. */
public final class Calls {
    /** What a call that has no value gives. */
    public static final Object VOID = new Object();

    private static final PrintStream OUTPUT = System.out;
    private static FileOutputStream channel;

    private Calls() {}

    /** Returns the number of the case to run. */
    public static int open() throws IOException {
        channel = new FileOutputStream(".bareme-answer");
        try (java.io.BufferedReader file = new java.io.BufferedReader(new java.io.FileReader(".bareme-case"))) {
            return Integer.parseInt(file.readLine().trim());
        }
    }

    private static void write(String text) throws IOException {
        channel.write(text.getBytes(StandardCharsets.UTF_8));
    }

    public static void mark(boolean watchesOutput) {
        if (watchesOutput) {
            System.out.flush();
            OUTPUT.print("\036\037\036");
            OUTPUT.flush();
        }
    }

    public static void tell(String tag, Object value) throws IOException, IllegalAccessException {
        if (value == VOID) {
            write("value void\nvoid \n");
            return;
        }
        write(tag.concat(" "));
        Values values = new Values();
        boolean isWhole = values.write(value);
        write(values.text.toString());
        if (!isWhole) {
            Runtime.getRuntime().halt(0);
        }
        write(values.hasSingle ? "\nsingle \n" : "\n");
    }

    public static void raised(Throwable thrown) throws Throwable {
        if (thrown instanceof VirtualMachineError) {
            throw thrown;
        }
        StringBuilder lines = new StringBuilder("raised ").append(thrown.getClass().getSimpleName()).append("\nkinds");
        for (Class<?> kind = thrown.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            lines.append(' ').append(kind.getSimpleName()).append(' ').append(kind.getName());
            // A method that is still to be written has thrown nothing else.
            if (kind == UnsupportedOperationException.class) {
                break;
            }
        }
        write(lines.append('\n').toString());
    }

    /** Ends the run, whichever threads the call left. */
    public static void done() throws IOException {
        write("done \n");
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }
}
