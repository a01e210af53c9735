package bareme_runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.BaseStream;

/** Writes a value whole, from what it holds and not from what its class says of it. No depth overflows a stack. */
final class Values {
    private static final int MAX_VALUE = 4 << 20;

    final StringBuilder text = new StringBuilder();
    boolean hasSingle;

    /** Text that goes between values. */
    private static final class Lead {
        final String text;

        Lead(String text) {
            this.text = text;
        }
    }

    private static final Lead COMMA = new Lead(", ");

    /** An object whose parts are being written. */
    private static final class Group {
        final Object whole;
        final Iterator<Object> parts;

        Group(Object whole, List<Object> parts) {
            this.whole = whole;
            this.parts = parts.iterator();
        }
    }

    /** Returns false if the value is too large. */
    boolean write(Object value) throws IllegalAccessException {
        ArrayDeque<Group> open = new ArrayDeque<>();
        IdentityHashMap<Object, Integer> depths = new IdentityHashMap<>();
        Object next = value;
        while (text.length() <= MAX_VALUE) {
            String plain = depths.containsKey(next) ? "<cycle " + (open.size() - depths.get(next)) + ">" : plain(next);
            if (plain == null) {
                depths.put(next, open.size());
                open.push(new Group(next, parts(next)));
            } else {
                text.append(plain);
            }
            while (!open.isEmpty() && !open.peek().parts.hasNext()) {
                depths.remove(open.pop().whole);
            }
            if (open.isEmpty()) {
                return text.length() <= MAX_VALUE;
            }
            next = open.peek().parts.next();
        }
        return false;
    }

    private static boolean isLibrarys(Class<?> type) {
        return type.getName().startsWith("java.") || type.getClassLoader() == null;
    }

    private static String quoted(CharSequence value, char quote) {
        StringBuilder text = new StringBuilder().append(quote);
        for (int at = 0; at < value.length(); ) {
            int letter = Character.codePointAt(value, at);
            at += Character.charCount(letter);
            if (letter == quote || letter == '\\') {
                text.append('\\').appendCodePoint(letter);
            } else if (letter == '\n' || letter == '\t') {
                text.append(letter == '\n' ? "\\n" : "\\t");
            } else if (Character.isISOControl(letter) || Character.getType(letter) == Character.SURROGATE) {
                text.append(String.format("\\u%04x", letter));
            } else {
                text.appendCodePoint(letter);
            }
        }
        return text.append(quote).toString();
    }

    /** Null for a value that has parts. */
    private String plain(Object value) {
        if (value == null) {
            return "null";
        } else if (value instanceof Lead) {
            return ((Lead) value).text;
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        } else if (!isLibrarys(value.getClass())) {
            return null;
        } else if (value instanceof CharSequence) {
            return quoted((CharSequence) value, '"');
        } else if (value instanceof Character) {
            return quoted(value.toString(), '\'');
        } else if (value instanceof BigDecimal) {
            return "BigDecimal(\"" + ((BigDecimal) value).stripTrailingZeros().toPlainString() + "\")";
        } else if (value instanceof Number || value instanceof Boolean) {
            hasSingle |= value instanceof Float;
            return value.toString().replace("Infinity", "inf");
        }
        String name = value.getClass().getName();
        boolean isShown = name.startsWith("java.time.") || name.matches("java.util.(Optional[A-Z].*|UUID|BitSet)");
        return isShown ? value.getClass().getSimpleName() + "(" + quoted(value.toString(), '"') + ")" : null;
    }

    private static List<Object> listed(String opening, Iterator<?> items, String closing) {
        List<Object> parts = new ArrayList<>();
        parts.add(new Lead(opening));
        while (items.hasNext() && parts.size() < MAX_VALUE) {
            if (parts.size() > 1) {
                parts.add(COMMA);
            }
            Object item = items.next();
            if (opening.equals("unordered{") && item instanceof Map.Entry) {
                parts.add(((Map.Entry<?, ?>) item).getKey());
                parts.add(new Lead(": "));
                item = ((Map.Entry<?, ?>) item).getValue();
            }
            parts.add(item);
        }
        parts.add(new Lead(closing));
        return parts;
    }

    private static List<Object> parts(Object value) throws IllegalAccessException {
        List<Object> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int at = 0; at < Math.min(Array.getLength(value), MAX_VALUE / 2); at++) {
                items.add(Array.get(value, at));
            }
            return listed("[", items.iterator(), "]");
        } else if (value instanceof Map) {
            return listed("unordered{", ((Map<?, ?>) value).entrySet().iterator(), "}");
        } else if (value instanceof Set || value instanceof java.util.PriorityQueue) {
            return listed("unordered{", ((Iterable<?>) value).iterator(), "}");
        } else if (value instanceof java.util.Collection) {
            return listed("[", ((Iterable<?>) value).iterator(), "]");
        } else if (value instanceof BaseStream) {
            return listed("[", ((BaseStream<?, ?>) value).iterator(), "]");
        } else if (value instanceof Optional) {
            if (((Optional<?>) value).isPresent()) {
                items.add(((Optional<?>) value).get());
            }
            return listed("Optional(", items.iterator(), ")");
        } else if (value instanceof Map.Entry) {
            items.add(((Map.Entry<?, ?>) value).getKey());
            items.add(((Map.Entry<?, ?>) value).getValue());
            return listed("(", items.iterator(), ")");
        }
        return fields(value);
    }

    private static List<Object> fields(Object value) throws IllegalAccessException {
        List<Object> parts = new ArrayList<>();
        Class<?> type = value.getClass();
        for (; !isLibrarys(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    parts.add(new Lead((parts.isEmpty() ? "" : ", ") + field.getName().replace('$', '_') + "="));
                    parts.add(field.get(value));
                }
            }
        }
        String name = value.getClass().getSimpleName();
        // What the library's own classes hold is closed to us, and a function has no value to show.
        boolean isOpen = type == Object.class || type.getName().equals("java.lang.Record");
        if (!isOpen || type == value.getClass() || name.isEmpty() || value.getClass().isSynthetic()) {
            parts.clear();
            parts.add(new Lead("<object>"));
            return parts;
        }
        parts.add(0, new Lead(name + (parts.isEmpty() ? "(<empty>" : "(")));
        parts.add(new Lead(")"));
        return parts;
    }
}
