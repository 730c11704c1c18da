package perftest.device;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import perftest.spec.SkipException;
import perftest.text.Text;

/** An OpenCL device. Initializing this class loads the system's OpenCL library. */
public record OpenClDevice(
        int index,
        long platform,
        long id,
        String name,
        String kind,
        String driver,
        long maxBufferBytes,
        long memoryBytes) {
    private static final int MAX_COUNT = 64;

    static {
        // Only development packages install the unversioned name.
        Configuration.OPENCL_LIBRARY_NAME.set("libOpenCL.so.1");
    }

    /** @throws SkipException when there is no library or no driver */
    public static List<OpenClDevice> listDevices() {
        if (!Lwjgl.isLoaded()) {
            throw new SkipException(
                    "the OpenCL binding could not be loaded from " + System.getProperty("java.io.tmpdir"));
        }
        List<OpenClDevice> devices = new ArrayList<>();
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer platforms = stack.mallocPointer(MAX_COUNT);
            PointerBuffer ids = stack.mallocPointer(MAX_COUNT);
            IntBuffer count = stack.callocInt(1);
            int platformCount = CL10.clGetPlatformIDs(platforms, count) == CL10.CL_SUCCESS ? count.get(0) : 0;
            for (int p = 0; p < Math.min(MAX_COUNT, platformCount); p++) {
                boolean hasDevices =
                        CL10.clGetDeviceIDs(platforms.get(p), CL10.CL_DEVICE_TYPE_ALL, ids, count) == CL10.CL_SUCCESS;
                for (int d = 0; hasDevices && d < Math.min(MAX_COUNT, count.get(0)); d++) {
                    devices.add(describe(devices.size(), platforms.get(p), ids.get(d)));
                }
            }
        } catch (LinkageError e) {
            throw new SkipException("no OpenCL library could be loaded; install an OpenCL driver");
        }
        if (devices.isEmpty()) {
            throw new SkipException("no OpenCL driver offers a device; install one");
        }
        return devices;
    }

    /** Selects by index or by a substring of the name. The default is the first GPU, or else the first device. */
    static OpenClDevice select(@Nullable String selector) {
        List<OpenClDevice> devices = listDevices();
        if (selector == null) {
            return devices.stream()
                    .filter(device -> device.kind.equals("GPU"))
                    .findFirst()
                    .orElse(devices.get(0));
        }
        boolean byIndex = selector.matches("\\d{1,2}");
        return devices.stream()
                .filter(device -> byIndex
                        ? device.index == Integer.parseInt(selector)
                        : device.name.toLowerCase(Locale.ROOT).contains(selector.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new SkipException(
                        "no OpenCL device matches " + Text.quote(selector) + "; perftest devices lists them"));
    }

    private static OpenClDevice describe(int index, long platform, long id) {
        long type = readLong(id, CL10.CL_DEVICE_TYPE);
        String kind = (type & CL10.CL_DEVICE_TYPE_GPU) != 0
                ? "GPU"
                : (type & CL10.CL_DEVICE_TYPE_CPU) != 0 ? "CPU" : "accelerator";
        return new OpenClDevice(
                index,
                platform,
                id,
                readString(id, CL10.CL_DEVICE_NAME),
                kind,
                readString(id, CL10.CL_DRIVER_VERSION),
                readLong(id, CL10.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                readLong(id, CL10.CL_DEVICE_GLOBAL_MEM_SIZE));
    }

    private static long readLong(long id, int parameter) {
        long[] value = new long[1];
        CommandQueue.checkStatus(CL10.clGetDeviceInfo(id, parameter, value, null), "describe a device");
        return value[0];
    }

    private static String readString(long id, int parameter) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            ByteBuffer value = stack.calloc(4096);
            CommandQueue.checkStatus(CL10.clGetDeviceInfo(id, parameter, value, null), "describe a device");
            return Text.toPrintable(MemoryUtil.memUTF8(MemoryUtil.memAddress(value)))
                    .strip();
        }
    }
}
