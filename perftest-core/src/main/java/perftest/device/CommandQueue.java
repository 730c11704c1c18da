package perftest.device;

import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.agrona.BitUtil;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.spec.MemoryType;

/** An in-order, profiled queue on a device, with two buffers and the kernel that copies one to the other. */
final class CommandQueue implements AutoCloseable {
    private static final int VECTOR_BYTES = 16;
    /** Drivers select inefficient work-group sizes for an item count that has no small factors. */
    private static final int ITEM_MULTIPLE = 256;

    private static final String KERNEL = """
            kernel void copy(global const uint4 *from, global uint4 *to, ulong bytes) {
                ulong i = get_global_id(0);
                if (i < bytes / 16) {
                    to[i] = from[i];
                } else if (i == bytes / 16) {
                    for (ulong b = i * 16; b < bytes; b++) {
                        ((global uchar *) to)[b] = ((global const uchar *) from)[b];
                    }
                }
            }
            """;

    private final Deque<Runnable> releaseActions = new ArrayDeque<>();
    private final Deque<Long> events = new ArrayDeque<>();
    private final PointerBuffer event = PointerBuffer.allocateDirect(1);
    private final PointerBuffer items = PointerBuffer.allocateDirect(1);
    private final IntBuffer status = BufferUtils.createIntBuffer(1);
    private final long[] timestamp = new long[1];
    private final long bytes;
    private long context;
    private long queue;
    private long source;
    private long target;
    private long kernel;

    /** When a command started and ended, on the device's timer. */
    record Timing(long startNs, long endNs) {
        /** Some drivers leave a marker's times at 0. */
        boolean isSet() {
            return startNs != 0 && endNs != 0 && endNs >= startNs;
        }
    }

    CommandQueue(OpenClDevice device, long bytes) {
        this.bytes = bytes;
        items.put(0, BitUtil.align(bytes / VECTOR_BYTES + 1, ITEM_MULTIPLE));
        try (MemoryStack stack = MemoryStack.stackPush()) {

            PointerBuffer properties = stack.pointers(CL10.CL_CONTEXT_PLATFORM, device.platform(), 0);
            context = registerHandle(
                    CL10.clCreateContext(properties, device.id(), null, 0, status),
                    "create a context",
                    CL10::clReleaseContext);
            queue = registerHandle(
                    CL10.clCreateCommandQueue(context, device.id(), CL10.CL_QUEUE_PROFILING_ENABLE, status),
                    "create a queue",
                    CL10::clReleaseCommandQueue);
            source = createBuffer(0);
            target = createBuffer(0);
            long program = registerHandle(
                    CL10.clCreateProgramWithSource(context, stack.pointers(stack.UTF8(KERNEL)), null, status),
                    "load the kernel",
                    CL10::clReleaseProgram);
            checkStatus(CL10.clBuildProgram(program, device.id(), "", null, 0), "build the kernel");
            kernel = registerHandle(
                    CL10.clCreateKernel(program, "copy", status), "create the kernel", CL10::clReleaseKernel);
            checkStatus(CL10.clSetKernelArg1p(kernel, 0, source), "set a kernel argument");
            checkStatus(CL10.clSetKernelArg1p(kernel, 1, target), "set a kernel argument");
            checkStatus(CL10.clSetKernelArg1l(kernel, 2, bytes), "set a kernel argument");
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    static void checkStatus(int status, String operation) {
        if (status != CL10.CL_SUCCESS) {
            throw new Failure("OpenCL cannot " + operation + ": error " + status);
        }
    }

    private long registerHandle(long handle, String operation, LongConsumer release) {
        checkStatus(status.get(0), operation);
        releaseActions.push(() -> release.accept(handle));
        return handle;
    }

    private long createBuffer(long flags) {
        return registerHandle(
                CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE | flags, bytes, status),
                "allocate " + bytes + " bytes",
                CL10::clReleaseMemObject);
    }

    /** The address of a zeroed host buffer that lives as long as this queue. */
    long allocateHostBuffer(MemoryType memory) {
        if (!memory.equals(MemoryType.PINNED)) {
            // A CPU driver's buffers start near a page's start, and a copy between equal offsets is slower.
            int offset = NativeMemory.PAGE_BYTES / 2;
            NativeMemory pageable = NativeMemory.allocateZeroed(offset + bytes);
            releaseActions.push(pageable::close);
            return pageable.address() + offset;
        }
        long buffer = createBuffer(CL10.CL_MEM_ALLOC_HOST_PTR);
        long address = CL10.nclEnqueueMapBuffer(
                queue,
                buffer,
                CL10.CL_TRUE,
                CL10.CL_MAP_READ | CL10.CL_MAP_WRITE,
                0,
                bytes,
                0,
                0,
                0,
                MemoryUtil.memAddress(status));
        checkStatus(status.get(0), "map pinned memory");
        releaseActions.push(() -> {
            CL10.nclEnqueueUnmapMemObject(queue, buffer, address, 0, 0, 0);
            CL10.clFinish(queue);
        });
        NativeMemory.zero(address, bytes);
        return address;
    }

    /** Queues a write, the kernel and a read: three events. */
    void enqueueIteration(long from, long to) {
        addEvent(
                CL10.nclEnqueueWriteBuffer(queue, source, CL10.CL_FALSE, 0, bytes, from, 0, 0, event.address()),
                "write a buffer");
        addEvent(CL10.clEnqueueNDRangeKernel(queue, kernel, 1, null, items, null, null, event), "run the kernel");
        addEvent(
                CL10.nclEnqueueReadBuffer(queue, target, CL10.CL_FALSE, 0, bytes, to, 0, 0, event.address()),
                "read a buffer");
    }

    /** Runs a marker on an idle queue. Empty where the driver does not time markers. */
    Optional<Timing> runMarker() {
        addEvent(CL12.clEnqueueMarkerWithWaitList(queue, null, event), "queue a marker");
        finish();
        try {
            return Optional.of(takeEvent()).filter(Timing::isSet);
        } catch (Failure unsupported) {
            return Optional.empty();
        }
    }

    private void addEvent(int status, String operation) {
        checkStatus(status, operation);
        events.add(event.get(0));
    }

    void finish() {
        checkStatus(CL10.clFinish(queue), "finish the queue");
    }

    /** Releases the oldest finished event and returns its times. */
    Timing takeEvent() {
        long oldest = events.remove();
        try {
            return new Timing(
                    readTimestamp(oldest, CL10.CL_PROFILING_COMMAND_START),
                    readTimestamp(oldest, CL10.CL_PROFILING_COMMAND_END));
        } finally {
            CL10.clReleaseEvent(oldest);
        }
    }

    private long readTimestamp(long eventHandle, int parameter) {
        checkStatus(CL10.clGetEventProfilingInfo(eventHandle, parameter, timestamp, null), "read an event's time");
        return timestamp[0];
    }

    @Override
    public void close() {
        if (queue != 0) {
            CL10.clFinish(queue);
        }
        events.forEach(CL10::clReleaseEvent);

        releaseActions.forEach(Runnable::run);
    }
}
