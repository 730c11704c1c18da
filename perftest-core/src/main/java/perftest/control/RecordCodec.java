package perftest.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.measure.HistogramCodec;
import perftest.measure.Interval;
import perftest.measure.IntervalSamples;
import perftest.measure.RateSeries;
import perftest.measure.Samples;
import perftest.measure.SparseHistogram;
import perftest.platform.cpu.CpuList;
import perftest.spec.Failure;
import perftest.text.Text;

/**
 * Encodes a record as its components in order. The reader's declared types determine what is decoded: the input can
 * only select among the records of a sealed interface, by simple name, and no length in it causes an allocation.
 */
public final class RecordCodec {
    /** Encodes a {@code T} as its wire type {@code W}. */
    private record Adapter<T, W>(Class<T> type, Class<W> wire, Function<T, W> toWire, Function<W, T> fromWire) {
        Object write(Object value) {
            return toWire.apply(type.cast(value));
        }

        Object read(Object value) {
            return fromWire.apply(wire.cast(value));
        }
    }

    record SavedSamples(int unitsPerNs, IntervalSamples whole) {}

    record SavedRates(List<Interval> steps) {}

    private static final class Input extends DataInputStream {
        private final UnaryOperator<String> textFilter;

        Input(InputStream in, UnaryOperator<String> textFilter) {
            super(in);
            this.textFilter = textFilter;
        }

        int readLength() throws IOException {
            int length = readInt();
            Protocol.requireRange("length", length, 0, Integer.MAX_VALUE);
            return length;
        }

        String readText() throws IOException {
            int length = readLength();
            byte[] bytes = readNBytes(length);
            if (bytes.length < length) {
                throw new EOFException("expected " + length + " bytes, got " + bytes.length);
            }
            return textFilter.apply(new String(bytes, UTF_8));
        }
    }

    private RecordCodec() {}

    private static @Nullable Adapter<?, ?> findAdapter(Class<?> type) {
        if (type == CpuList.class) {
            return new Adapter<>(
                    CpuList.class,
                    String.class,
                    CpuList::toString,
                    text -> text.isEmpty() ? CpuList.ANY : CpuList.parse(text));
        } else if (type == SessionId.class) {
            return new Adapter<>(SessionId.class, String.class, SessionId::toString, SessionId::parse);
        } else if (type == ByteBuffer.class) {
            return new Adapter<>(
                    ByteBuffer.class,
                    String.class,
                    bytes -> ISO_8859_1
                            .decode(Base64.getEncoder().encode(bytes.duplicate()))
                            .toString(),
                    text -> ByteBuffer.wrap(Base64.getDecoder().decode(text)));
        } else if (type == SparseHistogram.class) {
            return new Adapter<>(SparseHistogram.class, String.class, HistogramCodec::encode, HistogramCodec::decode);
        } else if (type == Samples.class) {
            return new Adapter<>(
                    Samples.class,
                    SavedSamples.class,
                    samples -> new SavedSamples(
                            samples.getUnitsPerNs(), samples.asPart().toSparse()),
                    saved -> {
                        Samples samples = new Samples(saved.unitsPerNs);
                        samples.add(saved.whole);
                        return samples;
                    });
        } else if (type == RateSeries.class) {
            return new Adapter<>(
                    RateSeries.class, SavedRates.class, rates -> new SavedRates(rates.getSteps()), saved -> {
                        RateSeries rates = new RateSeries();
                        saved.steps.forEach(rates::add);
                        return rates;
                    });
        }
        return null;
    }

    /** @param value a record, or an object whose state is its public, non-transient fields; nothing in it may be null */
    public static byte[] encode(Object value) {
        return encode(value.getClass(), value);
    }

    static byte[] encode(Class<?> type, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(type, value, new DataOutputStream(bytes));
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return bytes.toByteArray();
    }

    /** Reads no byte past the value. */
    public static <T> T decode(Class<T> type, InputStream in) {
        return decode(type, in, UnaryOperator.identity());
    }

    static <T> T decode(Class<T> type, InputStream in, UnaryOperator<String> textFilter) {
        try {
            return type.cast(read(type, new Input(in, textFilter)));
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            Throwable cause = e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
            throw new PeerLostException(
                    "invalid " + type.getSimpleName() + ": " + Text.toPrintable(Failure.describe(cause)));
        }
    }

    private static void write(Type type, Object value, DataOutputStream out)
            throws IOException, ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] typeArguments = generic.getActualTypeArguments();
            Collection<?> items = value instanceof Map<?, ?> map
                    ? map.entrySet()
                    : value instanceof Optional<?> optional ? optional.stream().toList() : (List<?>) value;
            out.writeInt(items.size());
            for (Object item : items) {
                if (item instanceof Map.Entry<?, ?> entry) {
                    write(typeArguments[0], entry.getKey(), out);
                }
                write(
                        typeArguments[typeArguments.length - 1],
                        item instanceof Map.Entry<?, ?> entry ? entry.getValue() : item,
                        out);
            }
        } else if (value instanceof String || value instanceof Enum) {
            byte[] text = value.toString().getBytes(UTF_8);
            out.writeInt(text.length);
            out.write(text);
        } else if (value instanceof Number number) {
            out.writeLong(value instanceof Double ? Double.doubleToLongBits(number.doubleValue()) : number.longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else {
            writeObject((Class<?>) type, value, out);
        }
    }

    private static void writeObject(Class<?> type, Object value, DataOutputStream out)
            throws IOException, ReflectiveOperationException {
        Adapter<?, ?> adapter = findAdapter(type);
        if (adapter != null) {
            write(adapter.wire, adapter.write(value), out);
            return;
        } else if (type.isInterface()) {
            write(String.class, value.getClass().getSimpleName(), out);
            writeObject(value.getClass(), value, out);
            return;
        }
        for (Field field : listFields(type)) {
            write(field.getGenericType(), requireNonNull(field.get(value), field.getName()), out);
        }
    }

    private static Object read(Type type, Input in) throws IOException, ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] typeArguments = generic.getActualTypeArguments();
            Map<Object, Object> map = new LinkedHashMap<>();
            List<Object> items = new ArrayList<>();
            for (int remainingCount = in.readLength(); remainingCount > 0; remainingCount--) {
                if (typeArguments.length == 2) {
                    map.put(read(typeArguments[0], in), read(typeArguments[1], in));
                } else {
                    items.add(read(typeArguments[0], in));
                }
            }
            return typeArguments.length == 2
                    ? map
                    : generic.getRawType().equals(Optional.class)
                            ? items.stream().findFirst()
                            : items;
        }
        Class<?> rawType = (Class<?>) type;
        if (rawType == String.class) {
            return in.readText();
        } else if (rawType.isEnum()) {
            Object name = read(String.class, in);
            return Stream.of(rawType.getEnumConstants())
                    .filter(constant -> constant.toString().equals(name))
                    .findFirst()
                    .orElseThrow();
        } else if (rawType == long.class || rawType == Long.class) {
            return in.readLong();
        } else if (rawType == int.class || rawType == Integer.class) {
            return Math.toIntExact(in.readLong());
        } else if (rawType == double.class || rawType == Double.class) {
            return Double.longBitsToDouble(in.readLong());
        }
        return rawType == boolean.class ? in.readBoolean() : readObject(rawType, in);
    }

    private static Object readObject(Class<?> type, Input in) throws IOException, ReflectiveOperationException {
        Adapter<?, ?> adapter = findAdapter(type);
        if (adapter != null) {
            return adapter.read(read(adapter.wire, in));
        } else if (type.isInterface()) {
            String name = in.readText();
            Class<?> subtype = findRecord(type, name);
            if (subtype == null) {
                throw new ProtocolException("unknown type " + Text.quote(name));
            }
            return readObject(subtype, in);
        }
        List<Field> fields = listFields(type);
        Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(fields.get(i).getGenericType(), in);
        }
        if (type.isRecord()) {
            Constructor<?> canonical = type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(values);
        }
        Object object = type.getConstructor().newInstance();
        for (int i = 0; i < values.length; i++) {
            fields.get(i).set(object, values[i]);
        }
        return object;
    }

    private static @Nullable Class<?> findRecord(Class<?> type, String name) {
        if (!type.isSealed()) {
            return type.isRecord() && type.getSimpleName().equals(name) ? type : null;
        }
        for (Class<?> subtype : type.getPermittedSubclasses()) {
            Class<?> found = findRecord(subtype, name);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static List<Field> listFields(Class<?> type) throws NoSuchFieldException {
        if (!type.isRecord()) {
            return Stream.of(type.getFields())
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .sorted(Comparator.comparing(Field::getName))
                    .toList();
        }
        List<Field> fields = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Field field = type.getDeclaredField(component.getName());
            field.setAccessible(true);
            fields.add(field);
        }
        return List.copyOf(fields);
    }
}
