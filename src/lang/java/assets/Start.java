package bareme_runtime;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** Starts the class that its first argument names, with seeded generators. The spec's flags apply to this file too. */
public final class Start {
    /** Gives the status 1, and tells src/run/preload/endings.c that it is not the program's own. */
    private static final int CRASH_STATUS = 0x6ba2e001;

    private static Random seeds;

    private Start() {}

    /** The sandbox makes the system's entropy a function of the run's seed. */
    public static synchronized long seed() {
        if (seeds == null) {
            try (DataInputStream entropy = new DataInputStream(new FileInputStream("/dev/urandom"))) {
                seeds = new Random(entropy.readLong());
            } catch (IOException error) {
                throw new IllegalStateException(error);
            }
        }
        return seeds.nextLong() >>> 1;
    }

    private static Field field(String type, String name) throws ReflectiveOperationException {
        Field field = Class.forName(type).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static void seedTheLibrary() throws ReflectiveOperationException {
        Field math = field("java.lang.Math$RandomNumberGeneratorHolder", "randomNumberGenerator");
        ((Random) math.get(null)).setSeed(seed());
        field("java.util.Collections", "r").set(null, new Random(seed()));
        ((AtomicLong) field("java.util.concurrent.ThreadLocalRandom", "seeder").get(null)).set(seed());
    }

    /** From Java 25, main may take no argument and need not be static. */
    private static Method mainOf(Class<?> type) throws NoSuchMethodException {
        try {
            return type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            return type.getDeclaredMethod("main");
        }
    }

    private static void call(Class<?> type, String[] arguments) throws ReflectiveOperationException {
        Method main = mainOf(type);
        main.setAccessible(true);
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    /** Reports as the virtual machine would, but whatever the program made of its streams and handlers. */
    private static void crash(Throwable thrown, PrintStream errors) {
        StackTraceElement[] frames = thrown.getStackTrace();
        int kept = 0;
        while (kept < frames.length && kept < 100 && !frames[kept].getClassName().contains("internal.reflect.")) {
            kept++;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, kept));
        System.out.flush();
        errors.print("Exception in thread \"main\" ");
        thrown.printStackTrace(errors);
        errors.flush();
        Runtime.getRuntime().halt(CRASH_STATUS);
    }

    public static void main(String[] words) throws ReflectiveOperationException {
        if (Boolean.getBoolean("bareme.seeds")) {
            seedTheLibrary();
        }
        PrintStream errors = new PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.err));
        try {
            call(Class.forName(words[0]), Arrays.copyOfRange(words, 1, words.length));
        } catch (InvocationTargetException wrapper) {
            crash(wrapper.getCause(), errors);
        } catch (Error error) {
            crash(error, errors);
        }
    }
}
